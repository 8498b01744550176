import json
import os
import subprocess
import sys

from tests.support.conditions import check_conditions
from tests.support.forking import run_forked


def gputriage(*arguments, stdin=None, env=None, most_mib=None):
    env = os.environ | (env or {})
    if most_mib:
        # A fresh interpreter, so that the limit covers the imports too.
        limited = ["sh", "-c", f'ulimit -d {most_mib * 1024} && exec "$@"', "sh"]
        command = [*limited, sys.executable, "-m", "gputriage", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, env=env)
    else:
        done = run_forked(arguments, env, stdin)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    if "json" in arguments and done.stdout:
        _check_requests_in(json.loads(done.stdout))
    return done


def _check_requests_in(printed):
    if "status" in printed:
        check_conditions(printed)
    for each in (*printed.get("items", ()), *printed.get("children", ())):
        _check_requests_in(each)

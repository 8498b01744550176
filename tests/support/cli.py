import os
import subprocess
import sys


def gputriage(*arguments, stdin=None, env=None, most_mib=None):
    command = [sys.executable, "-m", "gputriage", *map(str, arguments)]
    if most_mib:
        command = ["sh", "-c", f'ulimit -d {most_mib * 1024} && exec "$@"', "sh", *command]
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | (env or {}))
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done

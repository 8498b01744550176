import os
import subprocess
import sys


def gputriage(*arguments, stdin=None, env=None):
    command = [sys.executable, "-m", "gputriage", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | (env or {}))
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done

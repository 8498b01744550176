"""gputriage as a process of its own, forked from a server that has already imported it.

A fresh interpreter spends a second or two on imports, and the tests start hundreds. What Python
settles when it starts, such as the locale and the system's certificates, is the same in every fork.
"""

import contextlib
import multiprocessing
import multiprocessing.connection
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from gputriage.cli.main import main

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["tests.support.preloaded"])
# multiprocessing reads an exit code from a pipe, and gives 255 to the second of two threads that try.
_ONE_THREAD = threading.Lock()


def _become(entry, arguments, env, stdin, stdout, stderr):
    # So that Ctrl-C reaches only the tests, which stop their children in order.
    os.setsid()
    os.environ.clear()
    os.environ.update(env)
    appending = os.O_WRONLY | os.O_CREAT | os.O_APPEND
    os.dup2(os.open(stdin, os.O_RDONLY), 0)
    os.dup2(os.open(stdout, appending), 1)
    os.dup2(os.open(stderr, appending), 2)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    sys.argv = ["gputriage", *arguments]
    entry()


class Fork:
    """As much of a `subprocess.Popen` as the tests use. The three streams are paths."""

    def __init__(self, arguments, env, stdin, stdout, stderr, entry=main):
        self.args = list(map(str, arguments))
        self._process = _SERVER.Process(
            target=_become, args=(entry, self.args, dict(env), stdin, stdout, stderr)
        )
        with _ONE_THREAD:
            self._process.start()
        self.terminate, self.kill = self._process.terminate, self._process.kill

    @property
    def returncode(self):
        with _ONE_THREAD:
            return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        if self.returncode is None:
            multiprocessing.connection.wait([self._process.sentinel], timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode


def run_forked(arguments, env, stdin=None, entry=main):
    """As `subprocess.run` does with `capture_output`. The input comes through a pipe."""
    with tempfile.TemporaryDirectory() as folder:
        pipe, stdout, stderr = (Path(folder, name) for name in ("stdin", "stdout", "stderr"))
        os.mkfifo(pipe)
        fork = Fork(arguments, env, pipe, stdout, stderr, entry)
        try:
            with contextlib.suppress(BrokenPipeError):
                pipe.write_bytes(stdin or b"")
            code = fork.wait()
        finally:
            fork.kill()
        return subprocess.CompletedProcess(
            fork.args, code, stdout.read_bytes(), stderr.read_bytes()
        )

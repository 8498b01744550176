"""Child processes that log to a file, and waiting for things."""

import os
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

T = TypeVar("T")

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    """A port that the kernel gives to nobody else for a minute, so a child has time to bind it.

    The side of a connection that closes first stays in TIME_WAIT. Only a server that asks for that
    port with SO_REUSEADDR can then have it, and Go's and asyncio's servers do.
    """
    with socket.create_server((LOOPBACK, 0)) as listener:
        port: int = listener.getsockname()[1]
        with socket.create_connection((LOOPBACK, port)):
            listener.accept()[0].close()
        return port


def eventually(check: Callable[[], T | None], seconds: float = 30, what: str = "") -> T:
    """The first true result of `check`. A failed assertion or connection counts as false."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := check():
                return result
            last: Exception | None = None
        except (AssertionError, OSError, LookupError) as error:
            last = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g}s for {what or check}") from last
        time.sleep(0.1)


def fetch_text(url: str) -> str:
    """Never through a proxy: these addresses are all on loopback."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, timeout=10) as response:
        text: str = response.read().decode()
        return text


class Process:
    def __init__(
        self, command: Sequence[str | Path], log: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self.log = log
        # The children must not take this for a pod, even when the tests run in one.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("KUBERNETES_")}
        self.popen = self._launch(command, inherited | dict(env or {}))

    def _launch(
        self, command: Sequence[str | Path], env: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as output:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=env,
                # So that Ctrl-C reaches only us, and we stop the children in order.
                start_new_session=True,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def wait_until(self, check: Callable[[], object], seconds: float = 120) -> None:
        try:
            eventually(lambda: self.popen.poll() is not None or check(), seconds)
            if self.popen.poll() is not None:
                raise ChildProcessError(f"it exited with {self.popen.returncode}")
        except OSError as error:
            self.kill()
            raise RuntimeError(f"{self.log.stem}: {error}\n{self.output()[-3000:]}") from error

    def terminate(self) -> int:
        self.popen.terminate()
        return self.popen.wait(30)

    def kill(self) -> None:
        self.popen.kill()
        self.popen.wait()

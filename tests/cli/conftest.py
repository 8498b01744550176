import contextlib

import pytest

from gputriage.simulator.server import in_thread
from tests.support.api_server import ApiServer


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """Starts an API server in memory with the given objects, and points KUBECONFIG at it."""
    with contextlib.ExitStack() as stack:

        def start(*objects):
            server = stack.enter_context(in_thread(ApiServer(objects)))
            monkeypatch.setenv("KUBECONFIG", str(server.write_kubeconfig(tmp_path / "config")))
            return server

        yield start

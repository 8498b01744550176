"""A real API server and scheduler with three teams' jobs, and nothing installed."""

import contextlib

from tests.manual.terminal import Terminal
from tests.support.showcase import showcase

PAGES = ("README.md",)


@contextlib.contextmanager
def stage(folder):
    with showcase() as cluster:
        yield Terminal(folder, cluster.kubeconfig)

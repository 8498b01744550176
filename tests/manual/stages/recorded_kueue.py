"""The objects that a real Kueue left behind, served by the API in memory."""

import contextlib

from gputriage.simulator.server import in_thread
from tests.manual.terminal import Terminal
from tests.support.scene_server import SceneServer
from tests.support.scenes import as_stored, scene_named

PAGES = ("docs/kueue.md",)


@contextlib.contextmanager
def stage(folder):
    scene = scene_named("kueue/kueue-quota-held-by-two")
    with in_thread(SceneServer(as_stored(scene["objects"]), {})) as server:
        yield Terminal(folder, server.write_kubeconfig(folder / "kubeconfig"))

import secrets

import pytest

from gputriage.simulator.server import in_thread
from tests.support.kubernetes import BACKEND, Kubelet, Objects


@pytest.fixture
def kubelet(cluster):
    with in_thread(Kubelet(cluster.authority)) as serving:
        yield serving


@pytest.fixture
def objects(stage, kubelet):
    """A namespace of its own, and this cluster as the backend named default."""
    namespace = stage.namespace(f"team-{secrets.token_hex(3)}")
    made = Objects(stage.cluster, namespace, int(kubelet.url.rpartition(":")[2]))
    stage.apply(BACKEND)
    yield made
    made.clear()

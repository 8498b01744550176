import gc
import os

import hypothesis
import pytest

from gputriage.cli.main import collect_garbage_less_often
from tests.support import conditions

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")
conditions.check_every_status_made()
collect_garbage_less_often()


def pytest_collection_modifyitems(items):
    """Tests that wait run while the other workers keep the cores busy, and not alone at the end."""
    items.sort(key=lambda item: item.get_closest_marker("waits") is None)


def pytest_collection_finish():
    """The modules and the tests' tables live to the end, so no collection need scan them again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _no_condition_invariant_was_broken():
    yield
    found, conditions.breaches[:] = conditions.breaches[:], []
    assert not found


@pytest.fixture(autouse=True, scope="session")
def _no_ambient_credentials(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("RUNAI_", "ALIBABA_CLOUD_", "KUBERNETES_")):
                patch.delenv(name)
        patch.setenv("KUBECONFIG", str(tmp_path_factory.mktemp("kube") / "none"))
        patch.setenv("ALIBABA_CLOUD_ECS_METADATA_DISABLED", "true")
        yield

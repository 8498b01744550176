import pytest

from gputriage.registry import PLATFORMS
from tests.support.platforms import BENCHES


@pytest.fixture(scope="module", params=[each.key for each in PLATFORMS])
def platform(request):
    assert request.param in BENCHES, "every platform needs a bench in tests/support/platforms.py"
    return BENCHES[request.param]

"""Our model of placement, against the real kube-scheduler, on seeded random clusters."""

import pytest

from gputriage.rules.waiting.placement import Hindrance
from tests.support.differential import FITS, NEVER, NOT_NOW, compare

pytestmark = pytest.mark.loopback


@pytest.fixture(scope="module")
def tally():
    return compare(range(10))


def test_the_scheduler_does_with_each_pod_what_we_said(tally):
    assert not tally.disagreements, "\n".join(tally.disagreements)


def test_every_outcome_and_every_hindrance_is_well_represented(tally):
    assert min(tally.outcomes[each] for each in (FITS, NOT_NOW, NEVER)) >= 60, tally.outcomes
    assert tally.hindrances.keys() == {each.name for each in Hindrance}

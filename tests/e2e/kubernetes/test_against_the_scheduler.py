"""Our model of placement, against the real kube-scheduler, on seeded random clusters."""

import pytest

from gputriage.evidence.placement import Relation
from gputriage.rules.waiting.placement import Hindrance
from tests.support.differential import FITS, NEVER, NOT_NOW, compare

pytestmark = pytest.mark.loopback


@pytest.fixture(scope="module")
def tally():
    return compare(range(8))


def test_the_scheduler_does_with_each_pod_what_we_said(tally):
    assert not tally.disagreements, "\n".join(tally.disagreements)


def test_every_outcome_and_every_hindrance_is_well_represented(tally):
    assert min(tally.outcomes[each] for each in (FITS, NOT_NOW, NEVER)) >= 50, tally.outcomes
    assert tally.hindrances.keys() == {each.name for each in Hindrance}
    assert tally.relations.keys() == set(Relation)
    assert tally.gangs.keys() == {FITS, NOT_NOW, NEVER}

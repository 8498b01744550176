"""Dry runs against the real scheduler, controllers and admission, on seeded random clusters."""

import itertools

import pytest

from gputriage.evidence.placement import Relation
from gputriage.rules.waiting.placement import Hindrance
from tests.support.differential import NEVER, NOW, WAIT, compare
from tests.support.random_manifests import GANG, POD, SERVER, SWEEP

pytestmark = pytest.mark.loopback


@pytest.fixture(scope="module")
def tally():
    return compare(range(6))


def test_each_manifest_fares_as_its_dry_run_said(tally):
    assert not tally.disagreements, "\n".join(tally.disagreements)


def test_every_outcome_and_every_hindrance_is_well_represented(tally):
    outcomes = (NOW, WAIT, NEVER)
    assert min(tally.outcomes[each] for each in outcomes) >= 50, tally.outcomes
    assert tally.kinds.keys() == set(itertools.product((POD, GANG, SWEEP, SERVER), outcomes))
    assert tally.hindrances.keys() == {each.name for each in Hindrance}
    assert tally.relations.keys() == set(Relation)
    assert tally.refusals.keys() >= {"LimitRange", "ResourceQuota", "RuntimeClass", "PriorityClass"}
    assert tally.preemptions >= 5

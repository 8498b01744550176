"""Dry runs of thousands of random manifests, against what a real control plane does with them."""

import sys
from collections.abc import Iterator

from benchmarks.rig import Row
from tests.support.differential import NEVER, NOW, WAIT, compare

# None of the seeds that the tests use.
_SEEDS = range(1000, 1060)


def run() -> Iterator[Row]:
    tally = compare(_SEEDS)
    for each in tally.disagreements:
        print(each, file=sys.stderr)
    counts = ", ".join(f"{each} {tally.outcomes[each]:,}" for each in (NOW, WAIT, NEVER))
    yield Row(
        f"Dry runs of {tally.outcomes.total():,} random manifests, which are then submitted",
        f"{len(tally.disagreements)} disagreements ({counts}; {tally.preemptions} preempt, and "
        f"{tally.left_to_chance} depend on the scheduler's choice)",
        "0 disagreements",
        not tally.disagreements,
    )

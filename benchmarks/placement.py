"""Our model of placement against the real kube-scheduler, on thousands of random pods."""

import sys
from collections.abc import Iterator

from benchmarks.rig import Row
from tests.support.differential import FITS, NEVER, NOT_NOW, compare

# None of the seeds that the tests use.
_SEEDS = range(1000, 1075)


def run() -> Iterator[Row]:
    tally = compare(_SEEDS)
    for each in tally.disagreements:
        print(each, file=sys.stderr)
    counts = ", ".join(f"{each} {tally.outcomes[each]:,}" for each in (FITS, NOT_NOW, NEVER))
    yield Row(
        f"Placement of {tally.outcomes.total():,} random pods and gangs, against kube-scheduler",
        f"{len(tally.disagreements)} disagreements ({counts})",
        "0 disagreements",
        not tally.disagreements,
    )

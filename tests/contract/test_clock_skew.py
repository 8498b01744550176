from datetime import UTC, datetime, timedelta

import pytest

from tests.support.platforms import Wait, World


@pytest.mark.parametrize(("ahead", "waited"), [(20, 1), (-20, 18)])
async def test_a_wrong_clock_is_noticed_and_changes_no_verdict(
    platform, monkeypatch, ahead, waited
):
    def wrong():
        return datetime.now(UTC) + timedelta(minutes=ahead)

    world = World(waits=(Wait("forgotten", gpus=2, minutes=waited),))
    async with platform.of_world(world) as bench:
        right = await bench.diagnose()
    monkeypatch.setattr("gputriage.backends.clock.utc_now", wrong)
    async with platform.of_world(world) as bench:
        bench.engine._clock = wrong
        skewed = await bench.diagnose()
    assert skewed.verdict == right.verdict == ("HEALTHY" if waited < 15 else "STUCK")
    (gap,) = (each for each in skewed.gaps if each not in right.gaps)
    assert f"20m {'ahead of' if ahead > 0 else 'behind'} the platform's" in gap.message

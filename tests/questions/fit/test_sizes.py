"""A dry run by size, and with no size, on every platform."""

import pytest

from gputriage.model.grant import Grant
from tests.support.cluster import bench
from tests.support.objects import node, stored
from tests.support.platforms import BENCHES, GPU_LIMIT, Wait, World

on_every_platform = pytest.mark.parametrize("platform", BENCHES.values(), ids=list(BENCHES))
WORLD = World(held=(8, 4, 4), waits=())


async def ask(platform, world=WORLD, grant=None, **fit):
    async with platform.of_world(world) as made:
        return await made.diagnose(*filter(None, [grant]), fit={"project": platform.project, **fit})


@on_every_platform
@pytest.mark.parametrize(
    ("pods", "gpus", "outcome", "verdict", "reason"),
    [
        (1, 4, "Now", "HEALTHY", "WouldStart"),
        (2, 4, "Now", "HEALTHY", "WouldStart"),
        (1, 8, "Wait", "QUEUED", "Fragmented"),
        (3, 4, "Wait", "QUEUED", "PoolFull"),
        (1, 9, "Never", "FAILED", "RequestTooLarge"),
        (4, 8, "Never", "FAILED", "RequestTooLarge"),
    ],
)
async def test_a_size_starts_now_waits_or_never_starts(
    platform, pods, gpus, outcome, verdict, reason
):
    answer = await ask(platform, pods=pods, gpus=gpus)
    assert (answer.fit.outcome, answer.verdict, answer.reason) == (outcome, verdict, reason)
    assert (answer.fit.pool is None) == (outcome == "Never")


@on_every_platform
async def test_more_than_the_quota_allows_never_starts_on_an_empty_pool(platform):
    answer = await ask(platform, World((0,) * 20, ()), pods=GPU_LIMIT // 8 + 1, gpus=8)
    assert (answer.fit.outcome, answer.reason) == ("Never", "OverQuota")
    assert f"at most {GPU_LIMIT}" in answer.summary


@on_every_platform
async def test_a_wait_names_what_is_in_the_way(platform):
    answer = await ask(platform, gpus=8)
    assert [each.gpus for each in answer.fit.queue.in_the_way] == [4]


@on_every_platform
async def test_with_no_size_each_pool_says_what_would_start(platform):
    answer = await ask(platform, grant=Grant(projects=frozenset({platform.project})))
    (pool,) = answer.fit.pools
    assert (pool.gpus, pool.free_gpus, pool.largest_pod, pool.waiting) == (24, 8, 4, 0)
    assert pool.quota_left == GPU_LIMIT - 16
    assert "up to 4 GPUs" in answer.summary
    full = await ask(platform, World((8, 8)))
    assert (full.verdict, full.reason, full.fit.pools[0].waiting) == ("QUEUED", "NoRoomNow", 1)


@on_every_platform
async def test_a_tenant_may_not_try_another_project(platform):
    answer = await ask(platform, grant=Grant(projects=frozenset({"other"})), gpus=1)
    assert answer.reason == "AccessDenied"


async def test_a_size_prefers_a_pool_that_is_not_reserved_and_says_when_one_is():
    taints = [{"key": "dedicated", "value": "vision", "effect": "NoSchedule"}]
    team = stored("v1", "Namespace", "team", namespace=None)
    async with bench(team, node("n1", "kept", taints=taints), node("n2", "open", gpus=4)) as made:
        small, large, typo = [
            await made.diagnose(fit={"project": "team", **fit})
            for fit in ({"gpus": 4}, {"gpus": 8}, {"gpus": 1, "pool": "opne"})
        ]
    assert small.summary == "a pod of 4 GPUs would start now in open"
    assert large.summary == "a pod of 8 GPUs would start now in kept, if it tolerates dedicated"
    assert typo.reason == "PoolNotFound"


@pytest.mark.parametrize("platform", ["runai", "kubernetes"])
async def test_a_project_that_does_not_exist_gets_no_yes(platform):
    answer = await ask(BENCHES[platform], gpus=1, project="typo")
    assert answer.verdict != "HEALTHY"
    assert "typo does not exist" in answer.summary


@on_every_platform
async def test_free_gpus_in_a_stuck_pool_are_no_yes(platform):
    answer = await ask(platform, World(waits=(Wait("forgotten", gpus=2),)), gpus=1)
    assert (answer.fit.outcome, answer.reason) == ("Wait", "FreeGpusNotScheduled")
    young = await ask(platform, World(waits=(Wait("new", gpus=2, minutes=0),)), gpus=1)
    assert young.reason != "FreeGpusNotScheduled"


async def test_on_dlc_the_jobs_in_a_quotas_queue_may_go_first():
    answer = await ask(BENCHES["dlc"], World(waits=(Wait("large", gpus=8),)), gpus=1)
    assert (answer.fit.outcome, answer.reason) == ("Wait", "BehindInQueue")

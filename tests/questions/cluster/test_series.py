from datetime import UTC, datetime

import pytest

from gputriage.model.request import DiagnosisRequest
from gputriage.questions.cluster.series import cluster_series
from tests.support.runai import diagnose


def samples(answer, name):
    """From the status as it is stored."""
    stored = {"metadata": {"name": "pools"}, "spec": {}, "status": answer.to_json()}
    gauges = cluster_series([DiagnosisRequest.model_validate(stored)], datetime.now(UTC))
    (gauge,) = (each for each in gauges if each.name == name)
    return {tuple(labels[1:]): value for labels, value in gauge.samples}


async def test_a_young_queue_has_a_length_and_no_blocker():
    scenario = {"nodes": [{"name": "n", "allocated": 8}], "workloads": [{"name": "a"}]}
    answer = await diagnose(scenario, cluster={"pendingThreshold": "999h"})
    assert samples(answer, "pool_queue_length") == {("default",): 1}
    assert samples(answer, "pool_blocker_info") == {}


async def test_each_troubled_pool_of_the_lab_names_up_to_three_subjects():
    answer = await diagnose()
    named = samples(answer, "pool_blocker_info")
    for pool in answer.cluster.pools:
        own = [(reason, subject) for name, reason, subject in named if name == pool.name]
        assert len(own) <= 3
        assert [reason for reason, _ in own[:1]] == [pool.reason] * (pool.verdict != "HEALTHY")
        assert not any(subject.startswith("pool/") for _, subject in own)


@pytest.mark.parametrize("length", [10, 240])
async def test_names_push_none_of_400_pools_out_of_a_status(length):
    pools = [f"pool-{index}" for index in range(400)]
    nodes = [
        {"name": f"{pool}-{index}-".ljust(length, "x"), "pool": pool, "status": "NotReady"}
        for pool in pools
        for index in range(3)
    ]
    answer = await diagnose({"pools": [{"name": pool} for pool in pools], "nodes": nodes})
    assert len(answer.model_dump_json(exclude_none=True).encode()) < 240 * 1024
    assert answer.cluster.pools[0].blockers[0].subject.startswith("node/")
    assert {pool for pool, _, _ in samples(answer, "pool_blocker_info")} == set(pools)

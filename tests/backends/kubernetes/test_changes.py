"""Which changes set off an early check."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from gputriage.backends.kubernetes.accelerators import WELL_KNOWN
from gputriage.backends.kubernetes.control_plane.components import LEASES, Lease
from gputriage.backends.kubernetes.nodes.changes import Changes
from gputriage.backends.kubernetes.nodes.node import NODES
from gputriage.backends.kubernetes.pods.pod import PODS
from gputriage.rules.waiting.liveness import QUIET
from tests.support.items import kept

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def node(ready="True", beat="1", gpus="8", more=(), **spec):
    conditions = [{"type": "Ready", "status": ready, "lastHeartbeatTime": beat}, *more]
    return {"spec": spec, "status": {"conditions": conditions, "allocatable": {"nvidia.com/gpu": gpus}}}  # fmt: skip


def pod(gpus=1, namespace="team", phase="Running", node="n", **metadata):
    container = {"resources": {"limits": {"nvidia.com/gpu": str(gpus)}}}
    return kept(
        PODS,
        {
            "metadata": {"name": "kube-scheduler", "namespace": namespace, **metadata},
            "spec": {"containers": [container], "nodeName": node},
            "status": {"phase": phase},
        },
    )


def lease(seconds):
    ends = NOW + timedelta(seconds=seconds)
    return Lease("kube-system/kube-scheduler", ends - timedelta(seconds=15), ends)


@pytest.mark.parametrize(
    ("view", "before", "after", "matters"),
    [
        (NODES, node(), node(beat="2"), False),
        (NODES, node(), node(ready="False"), True),
        (NODES, node(), node(unschedulable=True), True),
        (NODES, node(), node(gpus="7"), True),
        (NODES, node(), node(more=[{"type": "GpuMemWatch", "status": "True"}]), True),
        (NODES, node(), None, True),
        (PODS, None, pod(node=""), True),
        (PODS, pod(node=""), pod(), True),
        (PODS, pod(), None, True),
        (PODS, pod(), pod(labels={"app": "x"}), False),
        (PODS, None, pod(gpus=0), False),
        (PODS, pod(0, "kube-system"), pod(0, "kube-system", "Pending"), True),
        (LEASES, lease(13), lease(15), False),
        (LEASES, lease(-600), lease(15), True),
    ],
)
async def test_only_what_could_alter_a_verdict_is_told(view, before, after, matters):
    told = asyncio.Event()
    changes = Changes(WELL_KNOWN, lambda: NOW, told.set)
    changes.note(view, before, after)
    changes.close()
    assert told.is_set() == matters


async def test_a_lease_that_runs_out_is_told_though_it_is_no_event():
    told, ending = asyncio.Event(), lease(0.05 - QUIET.total_seconds())
    Changes(WELL_KNOWN, lambda: NOW, told.set).note(LEASES, ending, ending)
    assert not told.is_set()
    assert await asyncio.wait_for(told.wait(), 30)

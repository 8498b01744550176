"""The nodes and usage questions, on a real API server and a real Prometheus."""

import asyncio
import os
import time
from collections.abc import Iterator
from unittest.mock import patch

from benchmarks.rig import Row
from gputriage.engine import Engine
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.request import RequestSpec
from gputriage.simulator.dcgm import XID, Fleet, Hold, Node, Reading
from hack.cluster import loopback_cluster
from hack.prometheus import prometheus_with, queries_served
from tests.support.kubernetes import Objects, ago, running

_QUESTIONS = ("cluster", "nodes", "usage")


def _fleet(size: int) -> Fleet:
    """A pod a node. One in ten is idle, and one node in a hundred has lost a GPU."""
    holds = [Hold(f"default/p-{n}", f"n-{n}", percent=90 if n % 10 else 0) for n in range(size)]
    faults = [Reading(f"n-{n}", 3, XID, {30: 79}) for n in range(1, size, 100)]
    nodes = [Node(f"n-{n}") for n in range(size)]
    return Fleet(nodes, holds, faults, minutes=90, step_seconds=120, is_lean=True)


async def _ask(url: str, question: str, size: int) -> tuple[float, int]:
    """The CPU time and the queries of one run that shares nothing with another."""
    spec = {"kubernetes": {"poolLabel": "pool"}, "prometheus": {"url": url}}
    backend = DiagnosisBackend.model_validate({"metadata": {"name": "default"}, "spec": spec})
    queries, started = queries_served(url), time.process_time()
    async with Engine(None) as engine:  # type: ignore[arg-type]
        answer = await engine.diagnose(backend, RequestSpec.model_validate({question: {}}))
    seconds = time.process_time() - started
    assert not answer.nodes or answer.nodes.failed == size // 100, answer
    assert not answer.usage or answer.usage.projects[0].idle_gpus == 8 * size // 10, answer.gaps
    assert answer.verdict in ("DEGRADED", "FAILED"), answer.summary
    return seconds, queries_served(url) - queries


def _measure(size: int) -> dict[str, tuple[float, int]]:
    with loopback_cluster() as cluster:
        objects = Objects(cluster, "default")
        status = running(120) | {"startTime": ago(120)}
        objects.many(
            lambda n: objects.node(f"n-{n}", pool=f"p-{n % 10}", ready_since=ago(600)), size
        )
        objects.many(lambda n: objects.pod(f"p-{n}", None, status, gpus=8, nodeName=f"n-{n}"), size)
        objects.many(lambda n: objects.pod(f"w-{n}", gpus=8), size // 10)
        environment = patch.dict(os.environ, KUBECONFIG=str(cluster.kubeconfig))
        with environment, prometheus_with(_fleet(size)) as url:
            return {q: min(asyncio.run(_ask(url, q, size)) for _ in range(3)) for q in _QUESTIONS}


def run() -> Iterator[Row]:
    small, large = _measure(100), _measure(1000)
    for question in _QUESTIONS[1:]:
        seconds, queries = large[question]
        ratio, growth = seconds / large["cluster"][0], seconds / small[question][0]
        yield Row(
            f"`{question}` on 1,000 nodes and 8,000 GPUs",
            f"{queries} queries and {seconds:.2f} s of CPU: {ratio:.1f}x a cluster check, "
            f"and {growth:.1f}x a tenth of the size",
            "20 queries, 2x, 12x",
            queries <= 20 and ratio <= 2 and growth <= 12,
        )

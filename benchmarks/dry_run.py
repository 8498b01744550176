"""A dry run's CPU against a pool check's, in the operator's engine with its copy of a large cluster."""

import asyncio
import json
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from aiohttp import web

from benchmarks import busy_cluster
from benchmarks.rig import Row
from gputriage.backends.kubernetes.cache import mirror
from gputriage.cli.main import collect_garbage_less_often
from gputriage.engine import Engine
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.grant import EVERYTHING
from gputriage.model.request import RequestSpec
from gputriage.model.status import Diagnosis
from gputriage.simulator.server import in_thread
from gputriage.transport.sharing import SHARE_SECONDS
from tests.support.api_server import ApiServer, plural_of
from tests.support.kubernetes import BACKEND, Objects
from tests.support.objects import node, stored

_SMALL, _LARGE, _ROUNDS = 200, 2000, 3
_PAGE = 500
_POOL_CHECK = "pool check"
_HOST = "kubernetes.io/hostname"
# The busy cluster's GPUs are all in use. Only a job that tolerates this can use the spare nodes.
_SPARE = {"key": "spare", "effect": "NoSchedule"}
# By the answer that it must get, what a job has in its pods' spec.
_JOBS: dict[str, dict[str, Any]] = {
    "Now": {"tolerations": [_SPARE]},
    "Wait": {},
    "Preempt": {"priorityClassName": "high"},
}


class _StillCluster(ApiServer):
    """Nothing changes in it. The runs read the engine's copy, so no real API server is needed."""

    def __init__(self, nodes: int) -> None:
        spare = [node(f"spare-{index}", pool="spare", taints=[_SPARE]) for index in range(4)]
        high = stored("scheduling.k8s.io/v1", "PriorityClass", "high", namespace=None, value=100)
        for each in spare:
            each["metadata"]["labels"][_HOST] = each["metadata"]["name"]
        super().__init__([*spare, high])
        # As text, so that the garbage collector does not walk them during the measurement.
        self._lists: dict[str, list[str]] = defaultdict(list)
        for _, each in busy_cluster.stored_objects(nodes):
            self._lists[plural_of(each["kind"])].append(json.dumps(each))
        self._lists["nodes"] += map(json.dumps, spare)

    async def _read(self, request: web.Request) -> web.StreamResponse:
        if "watch" in request.query:
            await (stream := web.StreamResponse()).prepare(request)
            for _ in range(int(request.query["timeoutSeconds"])):
                if request.transport is None:
                    break
                await asyncio.sleep(1)
            return stream
        if (items := self._lists.get(request.path.rpartition("/")[2])) is None:
            reply: web.Response = await super()._read(request)
            return reply
        start = int(request.query.get("continue", 0))
        more = {"continue": str(start + _PAGE)} if start + _PAGE < len(items) else {}
        metadata, page = json.dumps({"resourceVersion": "1", **more}), items[start : start + _PAGE]
        return web.json_response(text=f'{{"metadata": {metadata}, "items": [{",".join(page)}]}}')


def _dry_run(spec: dict[str, Any]) -> dict[str, Any]:
    """Of a job whose 4 pods of 8 GPUs must run together."""
    pod = {
        "metadata": {"labels": {"app": "new"}},
        "spec": Objects.pod_spec(8, subdomain="new") | spec,
    }
    size = {"completionMode": "Indexed", "completions": 4, "parallelism": 4}
    job = {"apiVersion": "batch/v1", "kind": "Job", "spec": size | {"template": pod}}
    return {"fit": {"project": "team-1", "workload": job}}


def _requests() -> Iterator[tuple[str, dict[str, Any]]]:
    yield _POOL_CHECK, {"cluster": {}}
    # One pod to a node, and none beside a certain running job, in whichever namespace that is.
    apps = {"matchExpressions": [{"key": "app", "operator": "In", "values": ["new", "job-1"]}]}
    term = {"topologyKey": _HOST, "labelSelector": apps, "namespaceSelector": {}}
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    for name, spec in _JOBS.items():
        yield name, _dry_run(spec)
        yield f"{name}, with anti-affinity", _dry_run(spec | {"affinity": apart})


def _check(name: str, answer: Diagnosis) -> None:
    if name == _POOL_CHECK:
        assert answer.cluster, answer.summary
        return
    assert answer.fit, answer.summary
    assert answer.fit.queue
    found = (answer.fit.outcome, bool(answer.fit.queue.in_the_way), bool(answer.fit.preempts))
    expected = {
        "Now": ("Now", False, False),
        "Wait": ("Wait", True, False),
        "Preempt": ("Now", False, True),
    }
    assert found == expected[name.partition(",")[0]], answer.summary


async def _costs() -> dict[str, float]:
    """The least CPU time of each request. No run shares its evidence with another."""
    backend = DiagnosisBackend.model_validate(BACKEND)
    costs: dict[str, list[float]] = {}
    async with Engine(None, share_seconds=SHARE_SECONDS, keeps_copies=True) as engine:  # type: ignore[arg-type]
        # The first runs make the copy, and may give up before it is whole.
        pools = RequestSpec.model_validate({"cluster": {}})
        for _ in range(20):
            if (await engine.diagnose(backend, pools, EVERYTHING)).cluster:
                break
        for _ in range(_ROUNDS):
            for name, spec in _requests():
                await asyncio.sleep(SHARE_SECONDS)
                started = time.thread_time()
                answer = await engine.diagnose(
                    backend, RequestSpec.model_validate(spec), EVERYTHING
                )
                costs.setdefault(name, []).append(time.thread_time() - started)
                _check(name, answer)
    return {name: min(each) for name, each in costs.items()}


def _measure(nodes: int) -> dict[str, float]:
    with in_thread(_StillCluster(nodes)) as server, tempfile.TemporaryDirectory() as folder:
        kubeconfig = server.write_kubeconfig(Path(folder, "kubeconfig"))
        # A watch that is renewed during a run would count towards that run's CPU.
        long_watches = patch.object(mirror, "WATCH_SECONDS", 3600)
        with patch.dict(os.environ, KUBECONFIG=str(kubeconfig)), long_watches:
            return asyncio.run(_costs())


def run() -> Iterator[Row]:
    collect_garbage_less_often()
    small, large = _measure(_SMALL), _measure(_LARGE)
    pool_check = large.pop(_POOL_CHECK)
    for name, seconds in large.items():
        ratio, growth = seconds / pool_check, seconds / small[name]
        yield Row(
            f"A dry run on {_LARGE:,} nodes and {25 * _LARGE:,} pods: {name}",
            f"{seconds:.2f} s of CPU, {ratio:.2f}x a pool check's, and {growth:.1f}x a tenth's",
            "1x, 12x",
            ratio <= 1 and growth <= 12,
        )

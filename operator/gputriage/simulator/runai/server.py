"""The endpoints."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from aiohttp import web

from gputriage.simulator.runai import logs, metrics
from gputriage.simulator.runai.listing import bad_request, page, select
from gputriage.simulator.runai.rows import Row, Rows
from gputriage.simulator.runai.scenario import (
    RunaiNode,
    RunaiQuota,
    RunaiScenario,
    Workload,
    load_scenario,
)
from gputriage.simulator.runai.tokens import Tokens
from gputriage.simulator.server import PLANTED_SECRET, Simulator

View = Callable[[web.Request], web.Response]

_NODE_FIELDS = ("clusterUuid", "nodePool", "name", "status")
_WORKLOAD_FIELDS = (
    "clusterId", "id", "nodepool", "phase", "type", "name", "projectId", "projectName",
    "createdAt", "completedAt", "deletedAt",
)  # fmt: skip
_TYPED_PATHS = "trainings|workspaces|distributed|inferences|distributed-inferences"
_NODE_TELEMETRY: dict[str, Callable[[RunaiNode], float | None]] = {
    "TOTAL_GPUS": lambda n: n.gpus,
    "READY_GPUS": lambda n: n.gpus if n.status == "Ready" else None,
    "ALLOCATED_GPUS": lambda n: n.allocated if n.has_metrics else None,
    # With no test of readiness: the GPUs of a dead node count as free.
    "FREE_GPUS": lambda n: n.gpus - math.ceil(n.allocated) if n.has_metrics else None,
}


def _not_found() -> web.HTTPException:
    body = json.dumps({"code": 404, "message": "not found"})
    return web.HTTPNotFound(text=body, content_type="application/json")


def _deleted_or_not(request: web.Request, rows: list[Row]) -> list[Row]:
    """The deleted rows or the others, never both."""
    wants_deleted = request.query.get("deleted", "").lower() == "true"
    return [row for row in rows if bool(row.get("deletedAt")) is wants_deleted]


def _page_of_pods(request: web.Request, rows: list[Row]) -> web.Response:
    return page(request, "pods", _deleted_or_not(request, rows), with_next=True)


class RunaiSimulator(Simulator):
    def __init__(self, scenario: RunaiScenario, version: str = "2.24", **serving: Any) -> None:
        super().__init__(**serving)
        self.scenario = scenario
        self.version = version
        self.tokens = Tokens()
        # Rows of a large scenario are built once. A small one may be edited between calls.
        self._built: dict[str, tuple[RunaiScenario, list[Row]]] = {}

    def load(self, scenario_name: str) -> None:
        self.scenario = load_scenario(scenario_name)

    def routes(self) -> list[web.RouteDef]:
        views: dict[str, View] = {
            "clusters": self._clusters,
            "clusters/{cluster}/nodes": self._old_nodes,
            "clusters/{cluster}/metrics": self._metrics,
            "clusters/{cluster}/nodepools/{pool}/metrics": self._metrics,
            "node-pools": self._pools,
            "nodes": self._nodes,
            "nodes/telemetry": self._node_telemetry,
            "org-unit/projects": self._projects,
            "workloads": self._workloads,
            "workloads/telemetry": self._workload_telemetry,
            "workloads/pods": self._all_pods,
            f"workloads/{{kind:{_TYPED_PATHS}}}/{{id}}": self._spec,
            "workloads/{id}": lambda r: web.json_response(self._rows.workload(self._workload(r))),
            "workloads/{id}/events": self._events,
            "workloads/{id}/history": self._history,
            "workloads/{id}/pods": self._pods,
            "workloads/{id}/metrics": lambda r: metrics.of_workload(
                r, self._workload(r), self.epoch
            ),
        }
        reads = [web.get(f"/api/v1/{path}", self._guard(view)) for path, view in views.items()]
        on_cluster: dict[str, View] = {
            "/cluster-api/status": lambda _: web.json_response({"version": "1.0", "features": {}}),
            logs.PATH: lambda request: logs.download(request, self.scenario, self.epoch),
        }
        reads += [web.get(path, self._guard(view)) for path, view in on_cluster.items()]
        return [web.post("/api/v1/token", self._token), *reads]

    def _guard(self, view: View) -> Any:
        async def handler(request: web.Request) -> web.Response:
            self.tokens.check(request)
            return view(request)

        return handler

    def _since(self, version: str) -> bool:
        return [*map(int, self.version.split("."))] >= [*map(int, version.split("."))]

    @property
    def _rows(self) -> Rows:
        return Rows(self.scenario, self.ago, has_totals=self._since("2.23"))

    def _is_ours(self, cluster_id: str | None) -> bool:
        return any(cluster.id == cluster_id for cluster in self.scenario.clusters[:1])

    def _listed(self, name: str, build: Callable[[Rows], list[Row]]) -> list[Row]:
        scenario, rows = self._built.get(name, (None, []))
        if scenario is not self.scenario or len(self.scenario.workloads) < 1000:
            rows = build(self._rows)
            self._built[name] = (self.scenario, rows)
        return rows

    def _workload(self, request: web.Request) -> Workload:
        for workload in self.scenario.workloads:
            if workload.id == request.match_info["id"]:
                return workload
        raise _not_found()

    async def _token(self, request: web.Request) -> web.Response:
        body: Row = {"accessToken": self.tokens.grant(await request.json())}
        if self._since("2.24"):
            body["expiresIn"] = self.tokens.lifetime
        return web.json_response(body)

    def _clusters(self, request: web.Request) -> web.Response:
        own_address = f"{request.scheme}://{request.host}"
        return web.json_response(
            [self._rows.cluster(c, self.version, own_address) for c in self.scenario.clusters]
        )

    def _pools(self, request: web.Request) -> web.Response:
        rows = self._listed("pools", lambda r: [r.pool(pool) for pool in self.scenario.pools])
        rows = select(request, rows, ("clusterId", "name", "phase"))
        return page(request, "nodepools", rows, with_next=False)

    def _node_rows(self, request: web.Request) -> list[Row]:
        rows = self._listed("nodes", lambda r: [r.node(node) for node in self.scenario.nodes])
        return select(request, rows, _NODE_FIELDS)

    def _nodes(self, request: web.Request) -> web.Response:
        if not self._since("2.23"):
            raise _not_found()
        return page(request, "nodes", self._node_rows(request), with_next=False)

    def _old_nodes(self, request: web.Request) -> web.Response:
        if self._since("3.0"):
            raise _not_found()
        rows = self._node_rows(request) if self._is_ours(request.match_info["cluster"]) else []
        if self._since("2.22"):
            return page(request, "nodes", rows, with_next=False)
        return web.json_response({"nodes": rows})

    def _telemetry(self, request: web.Request, amounts: list[tuple[Row, float]]) -> web.Response:
        keys = [key for key in request.query.get("groupBy", "").split(",") if key]
        totals: dict[tuple[str, ...], float] = defaultdict(float)
        # A cluster outside the caller's scope is no error: it just has no values.
        for labels, amount in amounts if self._is_ours(request.query.get("clusterId")) else ():
            if not labels.keys() >= set(keys):
                raise bad_request("invalid groupBy")
            totals[tuple(labels[key] for key in keys)] += amount
        values = [
            {
                "value": f"{total:g}",
                "groups": [{"key": k, "value": v} for k, v in zip(keys, group, strict=True)],
            }
            for group, total in totals.items()
        ]
        kind = request.query["telemetryType"]
        return web.json_response({"type": kind, "timestamp": self.ago(0), "values": values})

    def _node_telemetry(self, request: web.Request) -> web.Response:
        measure = _NODE_TELEMETRY.get(request.query.get("telemetryType", ""))
        if measure is None:
            raise bad_request("invalid telemetryType")
        amounts = [
            ({"Node": node.name, "Nodepool": node.pool}, amount)
            for node in self.scenario.nodes
            if node.gpus and (amount := measure(node)) is not None
        ]
        return self._telemetry(request, amounts)

    def _workload_telemetry(self, request: web.Request) -> web.Response:
        if request.query.get("telemetryType") != "WORKLOADS_COUNT":
            raise bad_request("invalid telemetryType")
        counts = Counter(each.phase for each in self.scenario.workloads if each.deleted is None)
        return self._telemetry(request, [({"Phase": phase}, n) for phase, n in counts.items()])

    def _metrics(self, request: web.Request) -> web.Response:
        if not {"start", "end", "metricType"} <= request.query.keys():
            raise bad_request("start, end and metricType are required")
        mean = self.scenario.utilization
        if name := request.match_info.get("pool"):
            mean = next((p.utilization for p in self.scenario.pools if p.name == name), None)
        samples = [{"value": str(mean), "timestamp": self.ago(m)} for m in range(57, -1, -3)]
        series = {"type": "GPU_UTILIZATION", "values": None if mean is None else samples}
        return web.json_response({"measurements": [series]}, status=207 if mean is None else 200)

    def _workloads(self, request: web.Request) -> web.Response:
        rows = self._listed("workloads", lambda r: [r.workload(w) for w in self.scenario.workloads])
        fields = (*_WORKLOAD_FIELDS, "phaseUpdatedAt") if self._since("2.21") else _WORKLOAD_FIELDS
        rows = select(request, _deleted_or_not(request, rows), fields)
        return page(request, "workloads", rows, with_next=True)

    def _all_pods(self, request: web.Request) -> web.Response:
        rows = self._listed(
            "pods", lambda r: [p for w in self.scenario.workloads for p in r.pods(w)]
        )
        if (completed := request.query.get("completed", "").lower()) in ("true", "false"):
            rows = [row for row in rows if bool(row["completedAt"]) is (completed == "true")]
        rows = select(request, rows, ("clusterId", "workloadId", "nodeName", "createdAt"))
        return _page_of_pods(request, rows)

    def _pods(self, request: web.Request) -> web.Response:
        return _page_of_pods(request, self._rows.pods(self._workload(request)))

    def _events(self, request: web.Request) -> web.Response:
        rows = self._rows.events(self._workload(request))
        rows.sort(key=lambda row: row["createdAt"], reverse=request.query.get("sortOrder") != "asc")
        return page(request, "events", rows, with_next=True)

    def _history(self, request: web.Request) -> web.Response:
        return page(request, "records", self._rows.history(self._workload(request)), with_next=True)

    def _spec(self, request: web.Request) -> web.Response:
        workload = self._workload(request)
        spec = {"nodeType": workload.node_type, "command": f"python train.py {PLANTED_SECRET}"}
        return web.json_response({"workloadId": workload.id, "name": workload.name, "spec": spec})

    def _projects(self, request: web.Request) -> web.Response:
        quotas: dict[str, list[RunaiQuota]] = defaultdict(list)
        for quota in self.scenario.quotas:
            quotas[quota.project].append(quota)
        rows = [self._rows.project(name, its) for name, its in quotas.items()]
        return page(
            request, "projects", select(request, rows, ("clusterId", "name")), with_next=True
        )

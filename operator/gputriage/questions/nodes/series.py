"""The series of nodes that are not healthy."""

from collections.abc import Iterable, Iterator

from gputriage.model.nodes_result import NodeResult
from gputriage.model.reasons import Verdict
from gputriage.model.request import DiagnosisRequest
from gputriage.questions.answerer import Gauge

_WORST_FIRST = (Verdict.FAILED, Verdict.UNKNOWN, Verdict.DEGRADED)


def node_series(requests: Iterable[DiagnosisRequest]) -> Iterator[Gauge]:
    worst: dict[tuple[str, str], NodeResult] = {}
    for request in requests:
        for node in request.status.nodes.items if request.status.nodes else ():
            if node.verdict in _WORST_FIRST:
                key = (request.spec.backend, node.name)
                rivals = (worst.get(key, node), node)
                worst[key] = min(rivals, key=lambda each: _WORST_FIRST.index(each.verdict))
    labels = ("backend", "pool", "node", "verdict", "reason")
    gauge = Gauge("node_verdict", "1 for each node that is not HEALTHY.", labels)
    for (backend, name), node in worst.items():
        gauge.add([backend, node.pool or "", name, node.verdict, node.reason], 1)
    yield gauge

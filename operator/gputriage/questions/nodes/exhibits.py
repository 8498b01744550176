"""The nodes as a sheet."""

from collections.abc import Callable

from gputriage.model.nodes_result import NodeResult, NodesResult
from gputriage.model.status import RequestStatus
from gputriage.questions.blocks import Cell, Sheet, sheet

_COLUMNS: dict[str, Callable[[NodeResult], Cell]] = {
    "node": lambda node: node.name,
    "pool": lambda node: node.pool,
    "verdict": lambda node: node.verdict,
    "reason": lambda node: node.reason,
    "since_utc": lambda node: node.since,
    "gpus": lambda node: node.gpus,
    "maintenance": lambda node: bool(node.maintenance),
    "failed_jobs": lambda node: node.failed_jobs,
    "message": lambda node: node.message,
}


def node_sheet(status: RequestStatus, nodes: NodesResult) -> Sheet:
    return sheet(_COLUMNS, nodes.items, (status.omitted or {}).get("nodes.items", 0))

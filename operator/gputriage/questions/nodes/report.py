"""The body of a report about nodes."""

from gputriage.model.nodes_result import NodesResult
from gputriage.model.status import RequestStatus
from gputriage.questions.blocks import Report, section, table
from gputriage.rules.wording import count, listing

_MOST_ROWS = 15


def nodes_report(status: RequestStatus, result: NodesResult) -> Report:
    is_one = result.total == 1 and len(result.items) == 1
    quotes = [f"{q.source}: {q.text}" for finding in status.findings for q in finding.evidence]
    if is_one:
        node = result.items[0]
        facts = [f"in the pool {node.pool}", count(node.gpus or 0, "GPU")]
        facts += ["under maintenance"] if node.maintenance else []
        facts += [f"{count(node.failed_jobs, 'job')} failed there"] if node.failed_jobs else []
        body = [
            *section("Node", [", ".join(facts)]),
            *section("Also", [fault.message for fault in node.faults[1:]], at_most=6),
        ]
    else:
        rows = [
            [n.name, n.pool or "", n.verdict, str(n.failed_jobs or ""), n.message]
            for n in result.items[:_MOST_ROWS]
        ]
        more = len(result.items) - len(rows) + (status.omitted or {}).get("nodes.items", 0)
        body = [
            *table(["NODE", "POOL", "VERDICT", "FAILED JOBS", "WHY"], rows),
            *section("Also", [f"{count(more, 'more node')}; see -o yaml"] if more else []),
        ]
    checked = [listing(result.checked, 12)] if result.checked else []
    return Report([*body, *section("Evidence", quotes, at_most=3), *section("Checked", checked)])

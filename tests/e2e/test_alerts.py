"""A real Prometheus, with the shipped rules, scrapes the real operator."""

import json
import re
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gputriage.records.counters import Counters
from hack.helm import CHART
from hack.processes import LOOPBACK, eventually, free_port
from tests.support.alerting import Prometheus, paste
from tests.support.runai import LAB_VERDICTS

STUCK_POOLS = ["edge-pool", "infer-pool"]
XID = {"SysLogsXIDError": "ErrorCode:79 GPU:3 Recommended Action=RESTART_BM;"}


@pytest.fixture
def pager():
    """Takes Alertmanager's place. Its `pages` are the critical alerts sent to it, without repeats."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            for alert in json.loads(self.rfile.read(int(self.headers["Content-Length"]))):
                is_over = datetime.fromisoformat(alert.pop("endsAt")) <= datetime.now(UTC)
                page = alert | {"status": "resolved" if is_over else "firing"}
                known = [(p["labels"], p["startsAt"], p["status"]) for p in server.pages]
                is_new = (page["labels"], page["startsAt"], page["status"]) not in known
                if alert["labels"]["severity"] == "critical" and is_new:
                    server.pages.append(page)
            self.send_response(200)
            self.end_headers()

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        server.pages = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def paged(pager, status):
    return sorted(page["labels"].get("pool") for page in pager.pages if page["status"] == status)


def check_dashboard(prometheus):
    text = (CHART / "files/dashboard.json").read_text()
    text = re.sub(r"\$(backend|pool|namespace)\b", ".*", text).replace("$__rate_interval", "1m")
    board = json.loads(text)
    queries = [target["expr"] for panel in board["panels"] for target in panel.get("targets", [])]
    for variable in board["templating"]["list"][1:]:
        series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        queries.append(f"count by ({label}) ({series}) unless on ({label}) vector(1)")
    # The lab's jobs ended before the operator began, so this counter has no series yet. Its
    # queries run on the other counter, which has the same backend label.
    endings = "gputriage_job_endings_total"
    assert f"{next(Counters().collect()).name}_total" == endings
    queries = [query.replace(endings, "gputriage_gpu_seconds_total") for query in queries]
    for query in queries:
        eventually(lambda q=query: prometheus.get("query", query=q)["result"], 10, query)

    rules = [rule["query"] for rule in prometheus.get("rules")["groups"][0]["rules"]]
    named = set(re.findall(r"\b(?:gputriage|process)_\w+", " ".join(queries + rules)))
    assert named <= set(prometheus.get("label/__name__/values"))

    (timeline,) = (panel for panel in board["panels"] if panel["title"] == "Verdicts")
    legend = timeline["fieldConfig"]["defaults"]["mappings"][0]["options"]
    rows = prometheus.get("query", query=timeline["targets"][0]["expr"])["result"]
    shown = sorted((row["metric"]["pool"], legend[row["value"][1]]["text"]) for row in rows)
    assert shown == sorted(LAB_VERDICTS.items())


@pytest.mark.waits
def test_stuck_pools_page_once_and_resolve_on_recovery(stage, runai, pager, tmp_path):
    runai.load("idle")
    node = next(each for each in runai.scenario.nodes if each.pool == "default")
    node.conditions, node.messages = list(XID), XID
    ports = [free_port(), free_port()]
    operator = stage.start_operator(port=ports[0])
    stage.ask("lab", interval="1h")
    stage.ask("jobs", watch={})
    stage.ask("node-health", nodes={}, interval="1h")
    stage.ask("gpu-usage", usage={}, interval="1h")
    prometheus = stage.stack.enter_context(Prometheus(tmp_path, ports, pager.server_port))

    eventually(lambda: paged(pager, "firing") == STUCK_POOLS, 60, "the pages")
    for page in pager.pages:
        pool = page["labels"]["pool"]
        assert page["labels"] == {
            "alertname": "GpuPoolStuck",
            "backend": "default",
            "pool": pool,
            "severity": "critical",
        }
        assert page["annotations"]["description"].startswith(
            f"The pool {pool} on the backend default "
        )
        link = f"http://{prometheus.address}/alerts?search=GpuPoolStuck"
        assert page["annotations"]["runbook_url"] == link
    notes = {page["labels"]["pool"]: page["annotations"] for page in pager.pages}
    assert notes["infer-pool"]["reason"] == "FreeGpusNotScheduled"
    assert re.fullmatch(r"\w+/job/embedder, \w+/job/reranker", notes["infer-pool"]["subjects"])
    assert notes["edge-pool"]["subjects"].startswith("node/")
    failure = eventually(lambda: prometheus.firing("GpuWorkloadFailed"))[0]
    answer = paste(failure["annotations"]["command"], stage.cluster)
    assert (answer["verdict"], answer["reason"]) == ("FAILED", failure["labels"]["reason"])
    eventually(
        lambda: (
            sorted(a["labels"]["pool"] for a in prometheus.firing("GpuPoolGpusLost"))
            == ["edge-pool", "train-pool"]
        )
    )
    assert not prometheus.firing("GpuWatchStuck")
    check_dashboard(prometheus)
    faulty = eventually(lambda: prometheus.firing("GpuNodeFaulty"))[0]["annotations"]
    listed = paste(faulty["command"], stage.cluster)["nodes"]["items"]
    assert faulty["subjects"] == f"node/{node.name}"
    assert {each["name"]: each["reason"] for each in listed}[node.name] == faulty["reason"]
    idle = eventually(lambda: prometheus.firing("GpusIdleWhileWorkWaits"))[0]["annotations"]
    assert paste(idle["command"], stage.cluster)["reason"] == idle["reason"]

    # The operator comes back at another address, as a new pod does.
    eventually(lambda: not prometheus.firing("GpuTriageAbsent"))
    blockers = operator.series("pool_blocker_info")
    operator.kill()
    eventually(lambda: prometheus.firing("GpuTriageAbsent"))
    assert len(prometheus.firing("GpuPoolStuck")) == 2
    assert stage.start_operator(port=ports[1]).series("pool_blocker_info") == blockers
    eventually(lambda: not prometheus.firing("GpuTriageAbsent"))
    assert (paged(pager, "firing"), paged(pager, "resolved")) == (STUCK_POOLS, [])

    runai.load("healthy")
    assert stage.rerun("lab")["verdict"] == "HEALTHY"
    eventually(lambda: paged(pager, "resolved") == STUCK_POOLS, what="the all-clear")
    assert paged(pager, "firing") == STUCK_POOLS
    assert {rule["health"] for rule in prometheus.get("rules")["groups"][0]["rules"]} == {"ok"}

"""A real Prometheus, with the shipped rules, scrapes the real operator."""

import json
import re
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlencode

import pytest

from hack.helm import CHART
from hack.processes import LOOPBACK, Process, eventually, fetch_text, free_port
from hack.tools import program
from tests.install.rules import alert_rules
from tests.support.runai import LAB_VERDICTS

STUCK_POOLS = ["edge-pool", "infer-pool"]


@pytest.fixture
def pager():
    """Takes Alertmanager's place. Its `pages` are the critical alerts sent to it, without repeats."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            for alert in json.loads(self.rfile.read(int(self.headers["Content-Length"]))):
                is_over = datetime.fromisoformat(alert.pop("endsAt")) <= datetime.now(UTC)
                page = alert | {"status": "resolved" if is_over else "firing"}
                if alert["labels"]["severity"] == "critical" and page not in server.pages:
                    server.pages.append(page)
            self.send_response(200)
            self.end_headers()

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        server.pages = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def at(*ports):
    return {"static_configs": [{"targets": [f"{LOOPBACK}:{port}" for port in ports]}]}


class Prometheus(Process):
    def __init__(self, folder, operator_ports, pager_port):
        names = [rule["alert"] for rule in alert_rules()["groups"][0]["rules"]]
        rules = alert_rules(alerts={name: {"for": "1s"} for name in names})
        (folder / "rules.yaml").write_text(json.dumps(rules))
        settings = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": ["rules.yaml"],
            "scrape_configs": [{"job_name": "gputriage", **at(*operator_ports)}],
            "alerting": {"alertmanagers": [at(pager_port)]},
        }
        (folder / "prometheus.yaml").write_text(json.dumps(settings))
        self.address = f"{LOOPBACK}:{free_port()}"
        flags = [
            f"--config.file={folder}/prometheus.yaml",
            f"--storage.tsdb.path={folder}/data",
            f"--web.listen-address={self.address}",
        ]
        super().__init__([program("prometheus"), *flags], folder / "prometheus.log")
        self.wait_until(lambda: fetch_text(f"http://{self.address}/-/ready"))

    def get(self, path, **query):
        return json.loads(fetch_text(f"http://{self.address}/api/v1/{path}?{urlencode(query)}"))[
            "data"
        ]

    def firing(self, name):
        alerts = self.get("alerts")["alerts"]
        return [a for a in alerts if a["labels"]["alertname"] == name and a["state"] == "firing"]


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


def test_stuck_pools_page_once_and_resolve_on_recovery(stage, runai, pager, tmp_path):
    ports = [free_port(), free_port()]
    operator = stage.start_operator(port=ports[0])
    stage.ask("lab", interval="1h")
    stage.ask("jobs", watch={})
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
        assert page["annotations"]["runbook_url"] == "docs/metrics.md#gpupoolstuck"
    eventually(
        lambda: (
            sorted(a["labels"]["pool"] for a in prometheus.firing("GpuPoolGpusLost"))
            == ["edge-pool", "train-pool"]
        )
    )
    assert not prometheus.firing("GpuWatchStuck")
    check_dashboard(prometheus)

    # The operator comes back at another address, as a new pod does.
    eventually(lambda: not prometheus.firing("GpuTriageAbsent"))
    operator.kill()
    eventually(lambda: prometheus.firing("GpuTriageAbsent"))
    assert len(prometheus.firing("GpuPoolStuck")) == 2
    stage.start_operator(port=ports[1])
    eventually(lambda: not prometheus.firing("GpuTriageAbsent"))
    assert (paged(pager, "firing"), paged(pager, "resolved")) == (STUCK_POOLS, [])

    runai.load("healthy")
    assert stage.rerun("lab")["verdict"] == "HEALTHY"
    eventually(lambda: paged(pager, "resolved") == STUCK_POOLS, what="the all-clear")
    assert paged(pager, "firing") == STUCK_POOLS
    assert {rule["health"] for rule in prometheus.get("rules")["groups"][0]["rules"]} == {"ok"}

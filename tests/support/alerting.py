"""A real Prometheus with the shipped rules, and a real Alertmanager with the shipped route."""

import json
import shlex
import shutil
from urllib.parse import urlencode

import yaml
from aiohttp import web

from gputriage.simulator.server import Simulator
from hack.cluster import ROOT
from hack.processes import LOOPBACK, Process, fetch_text, free_port
from hack.tools import program
from tests.install.rules import alert_rules
from tests.support.cli import gputriage

ROUTE = ROOT / "examples/alertmanager/alertmanager.yaml"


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
            f"--web.external-url=http://{self.address}",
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


class Slack(Simulator):
    """Takes incoming webhooks. `messages` holds each one's channel and attachment."""

    def __init__(self):
        super().__init__()
        self.messages = []

    def routes(self):
        return [web.post("/{channel}", self._take)]

    async def _take(self, request):
        (attachment,) = (await request.json())["attachments"]
        self.messages.append(attachment | {"channel": request.match_info["channel"]})
        return web.Response(text="ok")

    def about(self, word):
        return [each for each in self.messages if word in each["title"] + each["text"]]


class Alertmanager(Process):
    """Only its waits and its webhooks' addresses differ from the example."""

    def __init__(self, folder, slack):
        settings = yaml.safe_load(ROUTE.read_text())
        settings["route"] |= {"group_wait": "1s", "group_interval": "1s"}
        for receiver in settings["receivers"]:
            for config in receiver.get("slack_configs", ()):
                secret = folder / config["api_url_file"].rpartition("/")[2]
                secret.write_text(f"{slack.url}/{secret.name}")
                config["api_url_file"] = str(secret)
        (folder / ROUTE.name).write_text(json.dumps(settings))
        shutil.copy(ROUTE.with_name("slack.tmpl"), folder)
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        flags = [
            f"--config.file={folder / ROUTE.name}",
            f"--storage.path={folder}/notifications",
            f"--web.listen-address={LOOPBACK}:{self.port}",
            "--cluster.listen-address=",
        ]
        super().__init__([program("alertmanager"), *flags], folder / "alertmanager.log")
        self.wait_until(lambda: fetch_text(f"{self.url}/-/ready"))


def paste(command, cluster):
    """What an alert's command answers."""
    kubectl, triage, *arguments = shlex.split(command)
    assert (kubectl, triage) == ("kubectl", "triage")
    done = gputriage("ask", *arguments, "--kubeconfig", str(cluster.kubeconfig), "-o", "json")
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["status"]

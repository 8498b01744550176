"""The operator as a child process."""

import sys
from collections.abc import Mapping
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from hack.processes import LOOPBACK, Process, fetch_text, free_port


class OperatorProcess(Process):
    def __init__(
        self,
        kubeconfig: Path,
        namespace: str,
        *flags: str,
        port: int | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.port = port or free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        where = ["--namespace", namespace, "--listen", f"{LOOPBACK}:{self.port}"]
        super().__init__(
            [sys.executable, "-m", "gputriage", "run", *where, *flags],
            kubeconfig.parent / f"operator-{self.port}.log",
            {"KUBECONFIG": str(kubeconfig), **(env or {})},
        )

    def wait_ready(self) -> "OperatorProcess":
        self.wait_until(lambda: fetch_text(f"{self.url}/readyz"))
        return self

    def metrics(self) -> str:
        return fetch_text(f"{self.url}/metrics")

    def series(self, name: str, **labels: str) -> list[tuple[dict[str, str], float]]:
        return [
            (sample.labels, sample.value)
            for family in text_string_to_metric_families(self.metrics())
            for sample in family.samples
            if sample.name == f"gputriage_{name}" and labels.items() <= sample.labels.items()
        ]

"""`make demo`: the operator, on a real API server, against the simulators."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from gputriage.cli.simulated import DEMO_JOBS, dlc_backend, runai_backend, without_rate_limits
from gputriage.model.record import DiagnosisRecord
from gputriage.records.layout import only_fact
from gputriage.rules.history.state import Ledger
from gputriage.simulator import dlc
from gputriage.simulator.runai import RunaiSimulator, load_scenario
from gputriage.simulator.server import in_thread
from hack import tools
from hack.cluster import ROOT, Cluster, kind_cluster, loopback_cluster
from hack.operator_process import OperatorProcess
from hack.processes import eventually

_EXAMPLES = (
    "cluster-health",
    "job-queued",
    "job-failed",
    "job-hung",
    "job-preempted",
    "node-health",
    "gpu-usage",
)
_RECORDS = "/apis/gputriage.dev/v1alpha1/namespaces/default/diagnosisrecords"
_NO_CLUSTER = """\
A Kubernetes API server is needed for the full demo. Install micromamba, mamba or conda (to fetch
one from conda-forge), or kind and kubectl, and run `make demo` again. Meanwhile, here is the same
engine without Kubernetes.
"""


def _show(command: str, output: str) -> None:
    print(f"\n$ {command}\n{output.rstrip()}", flush=True)


def _kubectl(cluster: Cluster, command: str) -> None:
    _show(f"kubectl {command}", cluster.kubectl(*command.split()))


def _report(cluster: Cluster, name: str) -> None:
    print(f"\n$ kubectl triage {name}", flush=True)
    command = [sys.executable, "-m", "gputriage", "report", name, "--kubeconfig"]
    subprocess.run([*command, cluster.kubeconfig], check=True)


def wait_for_the_week(cluster: Cluster) -> None:
    """Returns once the ledger has the past week, and the incidents of the periodic check."""

    def has_incidents() -> bool:
        items = json.loads(cluster.fetch(_RECORDS))["items"]
        specs = (DiagnosisRecord.model_validate(each) for each in items)
        ledgers = (e for e in specs if (e.spec.backend, e.spec.type) == ("default", "Ledger"))
        return any(only_fact(each, Ledger).open_incidents for each in ledgers)

    eventually(has_incidents, 90, "the week to be recorded")


def _tour(cluster: Cluster, operator: OperatorProcess) -> None:
    _kubectl(cluster, "apply " + " ".join(f"-f examples/{name}.yaml" for name in _EXAMPLES))
    cluster.kubectl("wait", "--for=condition=Evaluated", "dr", "--all", "--timeout=60s")
    _kubectl(cluster, "get dr")
    for name in ("cluster-health", *DEMO_JOBS, "node-health", "gpu-usage"):
        _report(cluster, name)
    # One for the cluster, one for each of its four troubled pools, and one a job.
    expected = 5 + len(DEMO_JOBS)
    eventually(lambda: len(cluster.get("events")["items"]) >= expected, what="the Events")
    _kubectl(cluster, "events --for dr/cluster-health")
    lines = operator.metrics().splitlines()
    verdicts = [line for line in lines if "_pool_verdict{" in line and line.endswith(" 1.0")]
    _show(f"curl -s {operator.url}/metrics | grep 'pool_verdict.* 1.0'", "\n".join(verdicts))
    wait_for_the_week(cluster)
    _kubectl(cluster, "apply -f examples/history.yaml")
    _report(cluster, "last-week")


def _stay(cluster: Cluster, runai: RunaiSimulator) -> None:
    folders = (Path(tools.program("kubectl")).parent, Path(sys.executable).parent)
    print(
        "\nIt stays up until Ctrl-C. In another shell:\n"
        f"  export KUBECONFIG={cluster.kubeconfig} PATH={folders[0]}:{folders[1]}:$PATH\n"
        "  kubectl apply -f your-request.yaml\n"
        f"  curl -X POST {runai.url}/_sim/scenario/healthy   # the pools recover; `week` undoes it",
        flush=True,
    )
    signal.pause()


def _choose_cluster() -> contextlib.AbstractContextManager[Cluster] | None:
    if tools.conda() or all(map(tools.find, tools.CLUSTER_PROGRAMS)):
        tools.fetch(tools.CLUSTER_PROGRAMS)
        return loopback_cluster()
    return kind_cluster() if tools.find("kind") and tools.find("kubectl") else None


@contextlib.contextmanager
def running_on(cluster: Cluster) -> Iterator[tuple[OperatorProcess, RunaiSimulator]]:
    with (
        in_thread(RunaiSimulator(load_scenario("week"))) as runai,
        in_thread(dlc.DlcSimulator(dlc.load_scenario("lab"))) as account,
    ):
        cluster.install_crds()
        cluster.apply(*without_rate_limits([*runai_backend(runai), *dlc_backend(account)]))
        with OperatorProcess(cluster.kubeconfig, "default").wait_ready() as operator:
            yield operator, runai


def main() -> None:
    os.chdir(ROOT)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    chosen = _choose_cluster()
    if chosen is None:
        print(_NO_CLUSTER, flush=True)
        sys.exit(subprocess.call([sys.executable, "-m", "gputriage", "demo"]))

    print("Starting Kubernetes, the simulators and the operator...", flush=True)
    with chosen as cluster, running_on(cluster) as (operator, runai):
        _tour(cluster, operator)
        if "--stay" in sys.argv:
            _stay(cluster, runai)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()

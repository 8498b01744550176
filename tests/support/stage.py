"""One end-to-end test's view of the shared cluster."""

import json
import os
import secrets

from gputriage.cli.simulated import request
from hack.operator_process import OperatorProcess
from hack.processes import eventually
from tests.support.conditions import check_conditions
from tests.support.forking import Fork

OWN = "gputriage"


class ForkedOperator(OperatorProcess):
    def _launch(self, command, env):
        self.log.touch()
        return Fork(command[command.index("run") :], env, os.devnull, self.log, self.log)


class Stage:
    def __init__(self, cluster, kubeconfig, stack):
        self.cluster, self.kubeconfig, self.stack = cluster, kubeconfig, stack
        self.operators = []

    def start_operator(self, *flags, kubeconfig=None, **options):
        operator = ForkedOperator(kubeconfig or self.kubeconfig, OWN, *flags, **options)
        self.operators.append(self.stack.enter_context(operator))
        return operator.wait_ready()

    def apply(self, *objects, namespace=OWN):
        self.cluster.apply(*objects, namespace=namespace)

    def ask(self, name, namespace=OWN, **spec):
        """Applies a request, and returns its first status."""
        self.apply(request(name, **spec), namespace=namespace)
        return self.status(name, namespace)

    def get(self, name, namespace=OWN):
        path = f"/apis/gputriage.dev/v1alpha1/namespaces/{namespace}/diagnosisrequests/{name}"
        return check_conditions(json.loads(self.cluster.fetch(path)))

    def status(self, name, namespace=OWN, seconds=45, **expected):
        """Waits for a current status with these fields."""

        def current():
            found = self.get(name, namespace)
            status = found["status"]
            assert status["observedGeneration"] == found["metadata"]["generation"]
            assert {key: status.get(key) for key in expected} == expected, status.get("summary")
            return status

        return eventually(current, seconds, f"{name} to have {expected}")

    def rerun(self, name, namespace=OWN):
        token = secrets.token_hex(4)
        annotation = f"gputriage.dev/rerun={token}"
        self.cluster.kubectl("annotate", "--overwrite", "dr", name, "-n", namespace, annotation)
        return self.status(name, namespace, lastHandledRerun=token)

    def events(self, name, namespace=OWN):
        uid = self.get(name, namespace)["metadata"]["uid"]
        path = f"/apis/events.k8s.io/v1/namespaces/{namespace}/events"
        listed = json.loads(self.cluster.fetch(path))["items"]
        mine = [event for event in listed if event["regarding"].get("uid") == uid]
        return sorted(mine, key=lambda event: event["eventTime"])

    def wait_for_events(self, name, count, namespace=OWN):
        return eventually(lambda: (seen := self.events(name, namespace))[count - 1 :] and seen)

    def namespace(self, name):
        self.cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        return name


def truths(status):
    return {condition["type"]: condition["status"] for condition in status["conditions"]}


def pool_verdicts(status):
    return {pool["name"]: pool["verdict"] for pool in status["cluster"]["pools"]}


def gauge_verdicts(operator):
    return {
        labels["pool"]: labels["verdict"] for labels, on in operator.series("pool_verdict") if on
    }

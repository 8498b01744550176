"""Kubeflow's training jobs and notebooks."""

from gputriage.backends import wire
from gputriage.backends.kubernetes.conditions import condition
from gputriage.backends.kubernetes.kinds.apps import STATEFUL_SET
from gputriage.backends.kubernetes.kinds.base import (
    Kind,
    Replicas,
    RestartCounts,
    WorkloadEnding,
    replicas_in,
)
from gputriage.backends.kubernetes.kinds.batch import JOB
from gputriage.backends.kubernetes.kinds.jobset import JOB_SET
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import JobState

_GROUP = "kubeflow.org"


class TrainingJob(Kind):
    is_a_gang = True
    to_outlast_disruptions = "set restartPolicy: OnFailure, and raise runPolicy.backoffLimit"

    def replicas(self, row: Row) -> Replicas:
        roles = wire.dig(row, "spec", f"{self.name.removesuffix('Job').lower()}ReplicaSpecs")
        specs = roles.values() if isinstance(roles, dict) else ()
        return [(replicas_in(role), wire.dig(role, "template")) for role in specs]

    def minimum(self, row: Row) -> int | None:
        spec = row.get("spec")
        return (
            wire.integer(spec, "elasticPolicy", "minReplicas")
            or wire.integer(spec, "runPolicy", "schedulingPolicy", "minAvailable")
            or (1 if wire.dig(spec, "enableDynamicWorker") else super().minimum(row))
        )

    def is_suspended(self, row: Row) -> bool:
        return wire.dig(row, "spec", "runPolicy", "suspend") is True or super().is_suspended(row)

    def restarts(self, row: Row) -> RestartCounts:
        return RestartCounts(wire.integer(row, "spec", "runPolicy", "backoffLimit"))

    def has_run(self, row: Row) -> bool:
        """Its Running condition turns False at a suspension, and gives way to Restarting."""
        return bool(condition(row, "Running") or condition(row, "Restarting"))


class TrainJob(Kind):
    """Its pods are those of the JobSet that is made from its runtime."""

    is_a_gang = True


class Notebook(Kind):
    is_service = True

    def replicas(self, row: Row) -> Replicas:
        return [(1, wire.dig(row, "spec", "template"))]

    def ending(self, row: Row) -> WorkloadEnding | None:
        annotations = wire.mapping(row, "metadata", "annotations")
        if "kubeflow-resource-stopped" not in annotations:
            return None
        time = wire.moment(annotations, "kubeflow-resource-stopped")
        return WorkloadEnding("Stopped", JobState.STOPPED, time=time)


PYTORCH_JOB = TrainingJob("PyTorchJob", _GROUP, controller="training-operator")
TF_JOB = TrainingJob("TFJob", _GROUP, controller="training-operator")
MPI_JOB = TrainingJob("MPIJob", _GROUP, through=(JOB,), controller="mpi-operator")
TRAIN_JOB = TrainJob("TrainJob", f"trainer.{_GROUP}", (), (JOB_SET, JOB), "kubeflow-trainer")
NOTEBOOK = Notebook("Notebook", _GROUP, through=(STATEFUL_SET,))

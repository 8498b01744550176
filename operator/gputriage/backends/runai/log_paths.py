"""Where the cluster API keeps the logs of each type of workload."""

from gputriage.backends import wire
from gputriage.backends.wire import Row, segment

_NATIVE = {
    "Workspace": "workspace/runai",
    "Training": "training/runai",
    # The guide says inference/runai, which the server refuses.
    "Inference": "inference/knative",
    "DistributedInference": "distributedinference/lws",
}
_FRAMEWORKS = ("pytorch", "tf", "mpi", "xgboost", "jax")
# Other projects' resources, each of which Run:ai wraps in an ExternalWorkload.
_EXTERNAL = (
    "PyTorchJob", "TFJob", "MPIJob", "XGBoostJob", "JAXJob", "JobSet", "LeaderWorkerSet",
    "RayJob", "RayCluster", "Notebook",
)  # fmt: skip


def log_path(row: Row) -> str | None:
    kind, name = wire.text(row, "type"), wire.text(row, "name")
    if kind == "Distributed":
        framework = wire.text(row, "distributedFramework").lower()
        route = f"distributed/{framework if framework in _FRAMEWORKS else 'any'}"
    elif kind in _EXTERNAL:
        route, name = "external/external", f"ew-{kind.lower()}-{name}"
    elif kind in _NATIVE:
        route = _NATIVE[kind]
    else:
        return None
    project = wire.text(row, "projectName")
    return f"{segment(project)}/workloads/{route}/{segment(name)}/logs/download"

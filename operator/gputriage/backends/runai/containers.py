"""Which of a pod's containers does the work. Run:ai lists their names, but not their GPUs."""

from gputriage import lazy_re
from gputriage.backends import wire
from gputriage.backends.wire import Row

# The names that Kubeflow, KubeRay, Knative and KServe give the main container.
_MAIN_NAMES = (
    "pytorch", "tensorflow", "mpi", "xgboost", "jax", "ray-head", "ray-worker", "user-container",
    "kserve-container", "main",
)  # fmt: skip
_SIDECAR = lazy_re.compile(
    r"(?:^|-)(?:sidecar|proxy|envoy|agent|exporter|collector|autoscaler|init|sync|daemon"
    r"|tensorboard|fluent-?bit|fluentd|filebeat|promtail|vector)(?:-|$)"
)


def main_container(pod: Row, workload_name: str) -> str | None:
    """Returns None if the pod has only one container."""
    names = [name for each in wire.rows(pod, "containers") if (name := wire.text(each, "name"))]
    if len(names) < 2:
        return None
    known = [name for name in (workload_name, *_MAIN_NAMES) if name in names]
    others = [name for name in names if not _SIDECAR.search(name)]
    return (known or others or names)[0]

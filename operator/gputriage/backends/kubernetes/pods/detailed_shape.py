"""The further fields of a pod that a job's diagnosis reads. They may hold secrets: keep none."""

from gputriage.backends.kubernetes.cache.shapes import Count, Shape
from gputriage.backends.kubernetes.pods.shape import ContainerSpec, PodShape, PodSpec


class Handler(Shape, frozen=True):
    """What a probe or a hook runs, or where it connects."""

    command: tuple[str, ...] = ()
    port: int | str = ""
    path: str = ""
    scheme: str = ""


class Hook(Shape, frozen=True):
    exec: Handler | None = None


class ProbeSpec(Hook, frozen=True):
    http_get: Handler | None = None
    tcp_socket: Handler | None = None
    grpc: Handler | None = None
    initial_delay_seconds: Count = 0
    # Kubernetes' own defaults.
    period_seconds: Count = 10
    failure_threshold: Count = 3
    timeout_seconds: Count = 1


class _Lifecycle(Shape, frozen=True):
    post_start: Hook | None = None
    pre_stop: Hook | None = None


class _Variable(Shape, frozen=True):
    name: str = ""
    value: str = ""


class DetailedContainer(ContainerSpec, frozen=True):
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    env: tuple[_Variable, ...] = ()
    lifecycle: _Lifecycle = _Lifecycle()
    liveness_probe: ProbeSpec | None = None
    readiness_probe: ProbeSpec | None = None
    startup_probe: ProbeSpec | None = None


class _ReadinessGate(Shape, frozen=True):
    condition_type: str = ""


class _PullSecret(Shape, frozen=True):
    name: str = ""


class DetailedSpec(PodSpec, frozen=True):
    containers: tuple[DetailedContainer, ...] = ()
    init_containers: tuple[DetailedContainer, ...] = ()
    restart_policy: str = ""
    runtime_class_name: str = ""
    readiness_gates: tuple[_ReadinessGate, ...] = ()
    image_pull_secrets: tuple[_PullSecret, ...] = ()


class DetailedPod(PodShape, frozen=True):
    spec: DetailedSpec = DetailedSpec()

"""What a simulated cluster holds. Times are in minutes before the simulator started."""

import uuid
from functools import lru_cache
from importlib import resources
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict

SCENARIO_NAMES = ("lab", "healthy", "large", "idle", "interrupted", "week")
SHORTAGE = (
    "no nodes with enough resources were found: 4 node(s) didn't have enough resources: GPUs."
)


@lru_cache(maxsize=200_000)
def identifier(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, name))


class RunaiScenarioPart(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RunaiCluster(RunaiScenarioPart):
    name: str = "lab"
    state: str = "Connected"
    # Where its cluster API is. None is the simulator's own address, and "" leaves it out.
    domain: str | None = None

    @property
    def id(self) -> str:
        return identifier(f"cluster/{self.name}")


class RunaiPool(RunaiScenarioPart):
    name: str
    phase: str = "Ready"
    message: str = ""
    utilization: float | None = None


class RunaiNode(RunaiScenarioPart):
    name: str
    pool: str = "default"
    gpus: int = 8
    allocated: float = 0
    status: str = "Ready"
    conditions: list[str] = []
    # By the condition's type.
    messages: dict[str, str] = {}
    # Each a key, or key=value.
    taints: list[str] = []
    has_metrics: bool = True


class RunaiEvent(RunaiScenarioPart):
    minutes: float
    message: str = SHORTAGE
    reason: str = "Unschedulable"
    type: str = "Warning"
    # The workload's first pod, or the workload itself.
    about: Literal["Pod", "Workload"] = "Pod"
    # More copies, a minute apart and later.
    repeats: int = 0


class RunaiLog(RunaiScenarioPart):
    """Lines that one pod wrote together."""

    lines: list[str]
    pod: int = 0
    # None is the workload's own container, and no sidecar.
    container: str | None = None
    # Written by the attempt before the container's last restart.
    previous: bool = False
    # None is the moment of each call, for a pod that goes on writing.
    minutes: float | None = None


class RunaiAttempt(RunaiScenarioPart):
    """An earlier run of all the workload's pods, which were then deleted."""

    started: float
    ended: float
    node: str = "gpu-1"
    # The event that each pod got at the end, if any. {pod} is the pod's namespace and name.
    reason: str = "Evict"
    message: str = ""


class Workload(RunaiScenarioPart):
    name: str
    project: str = "nlp"
    type: str = "Training"
    phase: str = "Pending"
    minutes: float = 30
    # What each pod asks for: GPUs, or an amount of GPU memory such as "10G".
    pods: list[float | str] = [1]
    missing_pods: int = 0
    # How long its last run lasted, if that run ended as its present phase began.
    ran: float = 0
    # When it was deleted. It keeps its phase, and is listed only among the deleted workloads.
    deleted: float | None = None
    # When its pods were deleted.
    pods_deleted: float | None = None
    # Oldest first.
    earlier: list[RunaiAttempt] = []
    pools: list[str] = ["default"]
    node: str | None = None
    node_type: str | None = None
    tolerates: list[str] = []
    events: list[RunaiEvent] = []
    # With None, no exporter samples its GPUs.
    utilization: float | None = None
    # The GPUs were busy until this time, whatever `utilization` is now.
    busy_until: float | None = None
    # Whether it has memory in use on its GPUs.
    uses_memory: bool = True
    # Each pod's containers, in order. If empty, a pod has one, named after the workload.
    containers: list[str] = []
    # The container that does the work, if it is not the one named after the workload.
    main_container: str | None = None
    # Why that container is waiting, such as CrashLoopBackOff.
    waiting: str | None = None
    # The pods' k8sPhase, where it is not the workload's phase.
    pod_phase: str | None = None
    # Oldest first. With None, the cluster API finds none of the workload's pods.
    logs: list[RunaiLog] | None = None
    # Further fields of its row, as the API spells them.
    fields: dict[str, Any] = {}

    @property
    def id(self) -> str:
        return identifier(f"workload/{self.project}/{self.name}")

    @property
    def container_names(self) -> list[str]:
        return self.containers or [self.name]

    @property
    def has_fractions(self) -> bool:
        return any(isinstance(size, str) or size % 1 for size in self.pods)


class RunaiQuota(RunaiScenarioPart):
    project: str
    pool: str = "default"
    department: str = "research"
    deserved: float
    limit: float = -1
    allocated: float = 0


class RunaiScenario(RunaiScenarioPart):
    # The pools, nodes and workloads all belong to the first cluster.
    clusters: list[RunaiCluster] = [RunaiCluster()]
    pools: list[RunaiPool] = [RunaiPool(name="default")]
    nodes: list[RunaiNode] = []
    workloads: list[Workload] = []
    quotas: list[RunaiQuota] = []
    utilization: float | None = 50
    # By the project's name, where it was made again and so has another id than the usual one.
    project_ids: dict[str, str] = {}


def load_scenario(name: str) -> RunaiScenario:
    if name not in SCENARIO_NAMES:
        raise KeyError(name)
    if name == "large":
        return large()
    if name == "idle":
        return idle()
    if name == "week":
        return week()
    return _bundled(name).model_copy(deep=True)


@lru_cache
def _bundled(name: str) -> RunaiScenario:
    file = resources.files("gputriage.simulator.runai") / "scenarios" / f"{name}.yaml"
    return RunaiScenario.model_validate(yaml.safe_load(file.read_text(encoding="utf-8")))


def idle() -> RunaiScenario:
    """The lab, where `pretrain` has held a whole pool idle for 9 hours while others wait."""
    lab = load_scenario("lab")
    (running,) = (workload for workload in lab.workloads if workload.phase == "Running")
    running.utilization, running.busy_until = 0, 540
    return lab


def week() -> RunaiScenario:
    """The lab, with the workloads that it ran in the last seven days."""
    lab, past = load_scenario("lab"), _bundled("week").model_copy(deep=True)
    for workload in lab.workloads:
        if workload.phase == "Failed":
            workload.ran = 400
    lab.workloads += past.workloads
    lab.quotas += past.quotas
    return lab


def large(nodes: int = 1000, pools: int = 50, pending: int = 5000) -> RunaiScenario:
    """Every pool is full, but one in ten has two idle GPUs and a workload that fits yet waits."""
    names = ["default", *(f"pool-{index}" for index in range(1, pools))]
    stuck = names[::10]
    machines = [
        RunaiNode(
            name=f"gpu-{index}",
            pool=names[index % pools],
            allocated=6 if index < pools and names[index] in stuck else 8,
        )
        for index in range(nodes)
    ]
    running = [
        Workload(
            name=f"on-{n.name}", phase="Running", pods=[n.allocated], pools=[n.pool], node=n.name
        )
        for n in machines
    ]
    waiting = [
        Workload(
            name=f"job-{index}",
            minutes=60 + index % 600,
            pods=[(4, 8)[index % 2]],
            pools=[names[index % pools]],
            events=[RunaiEvent(minutes=59 + index % 600)],
        )
        for index in range(pending - len(stuck))
    ]
    silent = [Workload(name=f"silent-in-{pool}", minutes=20, pools=[pool]) for pool in stuck]
    return RunaiScenario(
        clusters=[RunaiCluster(name="large")],
        pools=[RunaiPool(name=name, utilization=85) for name in names],
        nodes=machines,
        workloads=running + waiting + silent,
        utilization=85,
    )

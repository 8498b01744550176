"""What a simulated account holds. Times are in minutes before the simulator started.

Nothing is cached, so a running simulator's scenario may be edited between calls.
"""

import hashlib
from functools import lru_cache
from importlib import resources
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict

SCENARIO_NAMES = ("lab", "healthy")
WORKSPACE = "1001"

WAITING = ("Creating", "Queuing", "Bidding")
STARTING = ("EnvPreparing", "SanityChecking")
ENDED = ("Succeeded", "SucceededReserving", "Failed", "FailedReserving", "Stopped")


@lru_cache(maxsize=200_000)
def identifier(prefix: str, name: str) -> str:
    return prefix + hashlib.sha256(name.encode()).hexdigest()[:13]


class DlcScenarioPart(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_assignment=True)


class DlcNode(DlcScenarioPart):
    name: str
    gpus: int = 8
    allocated: int = 0
    free_cpus: int = 128
    # What the system keeps of the CPUs and memory that no pod has asked for.
    reserved_cpus: int = 0
    reserved_gib: int = 0
    status: str = "Ready"
    reason: str = ""
    message: str = ""
    # A reason for which the scheduler rejects the node even if it has room, such as
    # AIMasterBlackList.
    refuses: str = ""


class HyperNode(DlcScenarioPart):
    name: str
    available: int
    minimum: int


class DlcQuota(DlcScenarioPart):
    name: str
    # Tells quotas of one name apart.
    key: str = ""
    type: Literal["ECS", "Lingjun", "ACS"] = "Lingjun"
    status: str = "Ready"
    parent: str = ""
    strategy: str = "PaiStrategyStrictFIFO"
    workspaces: list[str] = [WORKSPACE]
    # The quota's own nodes. The API lists its children's nodes with them.
    nodes: list[DlcNode] = []
    # GPUs. Left out, they are the sums over its nodes.
    limit: int | None = None
    used: int | None = None
    free_cpus: int = 100_000
    hyper_nodes: list[HyperNode] = []

    @property
    def id(self) -> str:
        return identifier("quota", self.key or self.name)


class DlcLog(DlcScenarioPart):
    """Log lines. With `steps`, the text is printed for each, filling in {step} and {loss}."""

    text: str = "step {step} | loss {loss} | lr 2.0e-04 | 2.00s/step"
    steps: int = 0
    # The step before the first one that is printed.
    after_step: int = 0
    seconds_per_step: float = 2
    # When the last line was written. If None: at the pod's end, or just now while it runs.
    minutes: float | None = None


class DlcAttempt(DlcScenarioPart):
    """An earlier run of a pod, which ended in a restart."""

    minutes: float
    trigger: str = "exit code 1"
    node: str = ""
    log: list[DlcLog] = []
    # What the restart record says went wrong on that node, and which blocklist it was put on.
    error: str = ""
    blocklist: Literal["", "node", "job"] = ""


class DlcRequeue(DlcScenarioPart):
    """An earlier run of the whole job, after which PAI evicted its pods and queued it again."""

    minutes: float
    # How long it then waited, unless it waits still.
    waited: float = 10
    # The reason of that return to the queue. Alibaba does not document its wording.
    reason_code: str = ""
    reason_message: str = ""
    log: list[DlcLog] = []


class DlcPod(DlcScenarioPart):
    # A field that is left empty is derived from the job.
    status: str = ""
    sub_status: str = "Normal"
    node: str = ""
    log: list[DlcLog] | None = None
    events: list[str] | None = None
    # The job's ReasonMessage names the pod, with this code.
    exit_code: int | None = None
    earlier: list[DlcAttempt] = []


class DlcSanityPhase(DlcScenarioPart):
    phase: str
    status: str = "Succeeded"
    message: str = ""


class DlcJob(DlcScenarioPart):
    name: str
    # Tells jobs of one name apart.
    key: str = ""
    workspace: str = WORKSPACE
    status: str = "Running"
    accessibility: Literal["PRIVATE", "PUBLIC"] = "PRIVATE"
    # A quota's name or key, the id of a resource group, or nothing for public resources.
    quota: str = ""
    # When it was created, how long it then waited, and when it ended.
    minutes: float = 120
    waited: float = 2
    ended: float = 5
    # False for a job that ended while still in the queue.
    was_placed: bool = True
    reason_code: str = ""
    reason_message: str = ""
    command: str = "torchrun train.py"

    workers: int = 2
    gpus: int = 8
    # An instance type, in place of `gpus`.
    ecs_spec: str = ""
    has_aimaster: bool = False
    # The pods that differ from the default, by the end of the pod's name, such as worker-0.
    pods: dict[str, DlcPod] = {}
    # What a pod prints unless it says otherwise.
    log: list[DlcLog] = [DlcLog(steps=60)]
    events: list[str] = []
    # Oldest first, and all before any pod's own `earlier` attempts.
    requeues: list[DlcRequeue] = []

    # The GPUs that the job's owner uses, and the owner's limit.
    user_quota: tuple[int, int] | None = None
    restart_budget: int = 10
    # Whether it may run on other quotas' idle resources, and whether it does.
    oversold_type: Literal[
        "ForbiddenQuotaOverSold", "AcceptQuotaOverSold", "ForceQuotaOverSold"
    ] = "ForbiddenQuotaOverSold"
    uses_oversold: bool = False
    sanity_check: list[DlcSanityPhase] = []
    # Percent. None for a job that has no samples.
    gpu_usage: float | None = 92
    # The GPUs were busy until this time, whatever `gpu_usage` is now.
    busy_until: float | None = None
    # Further fields of its row, its role and its entry in the queue, as the API spells them.
    fields: dict[str, Any] = {}
    role_fields: dict[str, Any] = {}
    queue_fields: dict[str, Any] = {}

    @property
    def id(self) -> str:
        return identifier("dlc", f"{self.workspace}/{self.key or self.name}")


class DlcScenario(DlcScenarioPart):
    quotas: list[DlcQuota] = []
    jobs: list[DlcJob] = []
    # GPUs, by instance type. Those that start with ml. are Lingjun's.
    instance_types: dict[str, int] = {"ecs.gn7e-c16g1.32xlarge": 8, "ml.gu7xf.c96m1600.8": 8}
    # The real service does not document these behaviours, so tests can choose either.
    has_diagnosis: bool = True
    caps_keep: Literal["newest", "oldest"] = "newest"
    lists_public_jobs_unasked: bool = True
    lists_node_names: bool = True
    lists_status_history: bool = False

    def job(self, name: str) -> DlcJob:
        return next(job for job in self.jobs if (job.key or job.name) == name)

    def quota(self, name: str) -> DlcQuota | None:
        return next((quota for quota in self.quotas if (quota.key or quota.name) == name), None)

    def gpus_per_pod(self, job: DlcJob) -> int:
        return self.instance_types.get(job.ecs_spec, job.gpus)


def load_scenario(name: str) -> DlcScenario:
    if name not in SCENARIO_NAMES:
        raise KeyError(name)
    return _bundled(name).model_copy(deep=True)


@lru_cache
def _bundled(name: str) -> DlcScenario:
    file = resources.files("gputriage.simulator.dlc") / "scenarios" / f"{name}.yaml"
    return DlcScenario.model_validate(yaml.safe_load(file.read_text(encoding="utf-8")))

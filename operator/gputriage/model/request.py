"""The DiagnosisRequest resource."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import ConfigDict, Field, field_validator, model_validator
from pydantic.config import JsonDict

from gputriage.model.base import (
    API_VERSION,
    GROUP,
    Duration,
    Metadata,
    Model,
    ResourceName,
    SpecModel,
    cel,
)
from gputriage.model.flags import Flag
from gputriage.model.manifest import placement_only
from gputriage.model.reasons import Verdict
from gputriage.model.status import RequestStatus

RERUN_ANNOTATION = f"{GROUP}/rerun"
# On a child request: the name of the request that made it.
PARENT_LABEL = f"{GROUP}/watch"
# On the answer to a command-line question: the words typed, who answered, and why the operator did
# not.
ASKED_ANNOTATION = f"{GROUP}/asked"
ANSWERED_BY_ANNOTATION = f"{GROUP}/answered-by"
DECLINED_ANNOTATION = f"{GROUP}/operator-declined"
# On an answer that the operator did not just give: whose settings it used, and why it cannot pass
# --fail-on.
SETTINGS_ANNOTATION = f"{GROUP}/settings"
UNPROVED_ANNOTATION = f"{GROUP}/unproved"
LONGEST_JOB_ID = 640
# An answer that has not changed is written only this often.
HEARTBEAT = timedelta(minutes=5)

# The default idleFor of a single job. Loading data and compiling keep GPUs idle for a while.
USUAL_IDLE_FOR = Duration("30m")

_SHORTEST_INTERVAL = Duration("10s")
_MISSED_RUNS_UNTIL_STALE = 3
_TTL_HELP = "ttlSecondsAfterFinished is for one-shot requests: remove it, or interval and watch"
_FIT_HELP = "set either workload, or gpus and pods"
_PODS_HELP = "pods needs gpus too"
_JOB_HELP = "set either id or name"
_WORSE_THAN_DEGRADED = {Verdict.STUCK, Verdict.HUNG, Verdict.FAILED}

PendingThreshold = Annotated[Duration, Flag("Judge a workload once it has waited this long.")]
HangThreshold = Annotated[Duration, Flag("Suspect a hang after this long with no output.")]
Since = Annotated[Duration, Flag("How far back to look.")]
_IDLE_FOR_HELP = "Call GPUs idle once they have gone unused for this long."


class Target(SpecModel):
    """What a question is asked about. Each field of RequestSpec that holds one is a question."""

    @property
    def default_interval(self) -> timedelta | None:
        """For a request that gives no interval. None runs it once."""
        return None


class ClusterTarget(Target):
    pools: list[Annotated[str, Field(min_length=1, max_length=253)]] = Field(
        default=[], max_length=200
    )
    """Judge only these pools. The pending and failed counts stay cluster-wide."""
    pending_threshold: PendingThreshold = Duration("15m")
    """How long a workload must have waited before it can affect a verdict."""
    pending_sample: int = Field(default=5, ge=1, le=100)
    """How many of each pool's oldest waiting workloads to inspect, besides those that fit."""


class JobTarget(Target):
    model_config = ConfigDict(
        json_schema_extra=cel(
            ("(has(self.id) && self.id != '') != (has(self.name) && self.name != '')", _JOB_HELP)
        )
    )

    id: str = Field(default="", max_length=LONGEST_JOB_ID)
    """The platform's id for the job."""
    name: str = Field(default="", max_length=512)
    """Its exact name, if there is no id."""
    project: str = Field(default="", max_length=253)
    """Where to look for the name: a Run:ai project, a DLC workspace id or a namespace."""
    scenario: Annotated[
        Literal["Auto", "Queuing", "Failure", "Health"],
        Flag("Add an analysis, whatever the job's state: Queuing, Failure or Health."),
    ] = "Auto"
    """Which analysis to run. Auto follows the job's state, as the verdict always does."""
    hang_threshold: HangThreshold = Duration("30m")
    """How long a running job must be silent before it can count as hung."""
    idle_for: Annotated[Duration | None, Flag(_IDLE_FOR_HELP, when_absent=USUAL_IDLE_FOR)] = None
    """How long its GPUs must stay under 5% for that to be a warning. If absent, 30m."""

    @model_validator(mode="after")
    def _names_one_job(self) -> Self:
        if bool(self.id) == bool(self.name):
            raise ValueError(_JOB_HELP)
        return self


class WatchTarget(Target):
    project: str = Field(default="", max_length=253)
    """A Run:ai project, a DLC workspace id or a namespace. If empty, all that the asker may see.
    "*" means all that there are, and is refused to an asker who sees fewer."""
    name_prefix: str = Field(default="", max_length=253)
    """Follow only jobs whose names start with this."""
    since: Since = Duration("24h")
    """How far back finished jobs count. An unfinished job always does."""
    pending_threshold: PendingThreshold = Duration("15m")
    """How long a job may wait or start up before that is a problem."""
    hang_threshold: HangThreshold = Duration("30m")
    """How long a running job must be silent before it can count as hung."""
    keep: Duration = Duration("168h")
    """How long each problem's child request is kept."""
    once: bool | None = None
    """Make no child requests and, with no interval, run once."""

    @property
    def default_interval(self) -> timedelta | None:
        return None if self.once else timedelta(minutes=1)

    def job(self, job_id: str, scenario: Literal["Auto", "Failure"] = "Auto") -> JobTarget:
        return JobTarget(id=job_id, scenario=scenario, hang_threshold=self.hang_threshold)


class NodesTarget(Target):
    names: list[Annotated[str, Field(min_length=1, max_length=253)]] = Field(
        default=[], max_length=200
    )
    """Judge only these nodes. If empty, every GPU node."""
    pools: list[Annotated[str, Field(min_length=1, max_length=253)]] = Field(
        default=[], max_length=200
    )
    """Judge only the nodes of these pools."""
    since: Since = Duration("168h")
    """How far back faults and failed jobs count."""


class UsageTarget(Target):
    project: str = Field(default="", max_length=253)
    """A Run:ai project, a DLC workspace id or a namespace. If empty, all that the asker may see."""
    pools: list[Annotated[str, Field(min_length=1, max_length=253)]] = Field(
        default=[], max_length=200
    )
    """Count only these pools."""
    window: Annotated[Duration, Flag("Average utilisation over this long.")] = Duration("24h")
    """The time over which utilisation is averaged."""
    idle_for: Annotated[Duration, Flag(_IDLE_FOR_HELP)] = Duration("1h")
    """How long all of a workload's GPUs must stay under 5% for it to be idle."""


class HistoryTarget(Target):
    project: str = Field(default="", max_length=253)
    """A Run:ai project, a DLC workspace id or a namespace. If empty, all that the asker may see."""
    since: Since = Duration("168h")
    """How far back to look. Records are kept by the day in UTC, so the first day counts whole.
    For under two days, the answer also lists what happened in just that time."""


class FitTarget(Target):
    model_config = ConfigDict(
        json_schema_extra=cel(
            ("!has(self.workload) || !(has(self.gpus) || has(self.pods))", _FIT_HELP),
            ("has(self.gpus) || !has(self.pods)", _PODS_HELP),
        )
    )

    project: str = Field(default="", max_length=253)
    """A Run:ai project, a DLC workspace id or a namespace. If empty, the manifest's namespace, or the
    one project that the asker may see."""
    pool: Annotated[str, Flag("Try only this pool.")] = Field(default="", max_length=253)
    """Try only this pool. If empty, every pool."""
    gpus: Annotated[float | None, Flag("How many GPUs each pod would ask for.")] = Field(
        default=None, ge=0.01, le=1024
    )
    """The GPUs of each pod. With neither this nor workload, the answer says what would start now in
    each pool."""
    pods: Annotated[int | None, Flag("How many pods would run together.", when_absent="1")] = Field(
        default=None, ge=1, le=4096
    )
    """How many such pods must run together. If absent, 1."""
    workload: dict[str, Any] | None = Field(
        default=None, json_schema_extra={"x-kubernetes-preserve-unknown-fields": True}
    )
    """On Kubernetes, a manifest in place of a size. Only what decides its placement is read, so leave
    out its environment and commands, as the command line does."""
    alongside: list[Annotated[str, Field(max_length=320)]] | None = Field(
        default=None, max_length=1000
    )
    """The objects that would be applied with it, as kind/name in lower case, such as
    persistentvolumeclaim/data. They do not count as missing."""

    @field_validator("workload")
    @classmethod
    def _keeps_only_placement(cls, manifest: dict[str, Any] | None) -> dict[str, Any] | None:
        return None if manifest is None else placement_only(manifest)

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.workload and (self.gpus or self.pods):
            raise ValueError(_FIT_HELP)
        if self.pods and not self.gpus:
            raise ValueError(_PODS_HELP)
        return self

    @property
    def namespace(self) -> str:
        """The manifest's own."""
        metadata = (self.workload or {}).get("metadata")
        return str(metadata.get("namespace", "")) if isinstance(metadata, dict) else ""


@cache
def question_keys() -> tuple[str, ...]:
    """The spec's fields that hold a question. The first is the default question."""
    return tuple(
        name
        for name, field in RequestSpec.model_fields.items()
        if any(kind in Target.__subclasses__() for kind in get_args(field.annotation))
    )


def _one_target_help() -> str:
    *others, last = question_keys()
    return f"set at most one of {', '.join(others)} and {last}"


def _add_rules(schema: JsonDict) -> None:
    present = ", ".join(f"has(self.{key})" for key in question_keys())
    watches = "has(self.watch) && !(has(self.watch.once) && self.watch.once)"
    one_shot = f"!has(self.ttlSecondsAfterFinished) || !(has(self.interval) || {watches})"
    schema |= cel(
        (f"[{present}].filter(x, x).size() <= 1", _one_target_help()), (one_shot, _TTL_HELP)
    )


class RequestSpec(SpecModel):
    model_config = ConfigDict(json_schema_extra=_add_rules)

    backend: ResourceName = "default"
    """The DiagnosisBackend to ask."""
    cluster: ClusterTarget | None = None
    """Judge the cluster's node pools. This is the default."""
    job: JobTarget | None = None
    """Say why one job is queued or failed, or whether it is healthy."""
    watch: WatchTarget | None = None
    """Follow a set of jobs, and diagnose those that go wrong. Write a bare one as watch: {}."""
    nodes: NodesTarget | None = None
    """Say which nodes are faulty. Write a bare one as nodes: {}."""
    usage: UsageTarget | None = None
    """Say who holds GPUs against their quota, and who holds them idle. Write a bare one as usage: {}."""
    history: HistoryTarget | None = None
    """Say what happened over some days, and what it cost. Write a bare one as history: {}."""
    fit: FitTarget | None = None
    """Say whether a workload would start if it were submitted now. Write a bare one as fit: {}."""
    interval: Duration | None = Field(
        default=None, json_schema_extra=Duration.rules(at_least=_SHORTEST_INTERVAL)
    )
    """Run this often, at least 10s apart. If absent, a watch runs each minute, and any other
    request once for each change of its spec."""
    fail_on: list[
        Literal["STUCK", "DEGRADED", "HUNG", "FAILED", "QUEUED", "STOPPED", "UNKNOWN"]
    ] = Field(default=[], max_length=16)
    """Verdicts that turn Ready false. DEGRADED implies the worse ones, and UNKNOWN is never
    Ready."""
    suspend: bool = False
    """Stop running, and keep the last answer."""
    ttl_seconds_after_finished: int | None = Field(default=None, ge=0, le=2**31 - 1)
    """Delete a one-shot request this long after it has its answer."""

    @field_validator("interval")
    @classmethod
    def _is_not_too_short(cls, interval: Duration | None) -> Duration | None:
        if interval is not None and interval.seconds < _SHORTEST_INTERVAL.seconds:
            raise ValueError(f"must be at least {_SHORTEST_INTERVAL}")
        return interval

    @model_validator(mode="after")
    def _expires_only_if_one_shot(self) -> Self:
        if self.ttl_seconds_after_finished is not None and self.period is not None:
            raise ValueError(_TTL_HELP)
        return self

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if sum(getattr(self, key) is not None for key in question_keys()) > 1:
            raise ValueError(_one_target_help())
        return self

    @property
    def question(self) -> str:
        """The name of the field that holds its target."""
        keys = question_keys()
        return next((key for key in keys if getattr(self, key) is not None), keys[0])

    @property
    def target(self) -> ClusterTarget:
        return self.cluster or ClusterTarget()

    @property
    def period(self) -> timedelta | None:
        """None for a one-shot request."""
        if self.interval:
            return self.interval.delta
        target: Target | None = getattr(self, self.question)
        return target.default_interval if target else None

    def stale_after(self, written: datetime) -> datetime | None:
        """When an answer written at `written` is so overdue that the operator must be down."""
        if self.period is None or self.suspend:
            return None
        return written + HEARTBEAT + _MISSED_RUNS_UNTIL_STALE * self.period

    def fails_on(self, verdict: Verdict) -> bool:
        implied = Verdict.DEGRADED in self.fail_on and verdict in _WORSE_THAN_DEGRADED
        return verdict is not Verdict.UNKNOWN and (implied or verdict in self.fail_on)


class DiagnosisRequest(Model):
    """A question about a GPU platform. The operator writes the answer into its status."""

    api_version: str = API_VERSION
    kind: Literal["DiagnosisRequest"] = "DiagnosisRequest"
    metadata: Metadata
    spec: RequestSpec = RequestSpec()
    """What to diagnose, and how often."""
    status: RequestStatus = RequestStatus()
    """The latest answer."""

    @property
    def rerun_token(self) -> str | None:
        return self.annotation(RERUN_ANNOTATION)

    @property
    def awaits_a_rerun(self) -> bool:
        is_handled = self.rerun_token in (None, self.status.last_handled_rerun)
        return not (self.spec.suspend or is_handled)

    @property
    def stale_after(self) -> datetime | None:
        ran = self.status.last_run_time or self.status.as_of
        return self.spec.stale_after(ran) if ran else None

    @property
    def is_stored(self) -> bool:
        """Whether the request lives in a cluster, and was not made for one command-line question."""
        return bool(self.metadata.generation) and self.annotation(ASKED_ANNOTATION) is None

    @property
    def is_unproved(self) -> bool:
        return self.annotation(UNPROVED_ANNOTATION) is not None

    def annotation(self, key: str) -> str | None:
        return (self.metadata.annotations or {}).get(key)

    def annotated(self, annotations: Mapping[str, str]) -> Self:
        merged = {**(self.metadata.annotations or {}), **annotations}
        return self.model_copy(
            update={"metadata": self.metadata.model_copy(update={"annotations": merged})}
        )

"""Translates a job's pods: which container matters, how it ended, and its earlier attempt."""

from dataclasses import dataclass, replace
from datetime import datetime

from gputriage.backends import wire
from gputriage.backends.kubernetes.messages import why_unscheduled
from gputriage.backends.kubernetes.requests import container_needs, gpus_in, pod_needs
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import JobPod
from gputriage.evidence.messages import Message

_ROUTINE_STATES = ("", "Completed", "Error", "ContainerCreating", "PodInitializing")
_ROLE_LABELS = (
    "training.kubeflow.org/replica-type",
    "training.kubeflow.org/job-role",
    "ray.io/node-type",
    "volcano.sh/task-spec",
    "jobset.sigs.k8s.io/replicatedjob-name",
)
_INDEX_LABELS = (
    "jobset.sigs.k8s.io/job-index",
    "batch.kubernetes.io/job-completion-index",
    "training.kubeflow.org/replica-index",
    "volcano.sh/task-index",
)


@dataclass(frozen=True, slots=True)
class PodFacts:
    """As much of a pod as a job needs."""

    uid: str
    owners: tuple[str, ...]
    current: JobPod
    previous: JobPod | None
    created: datetime | None
    scheduled: datetime | None
    role: str
    index: tuple[int, ...]
    gpus: float
    restarts: int
    why_unscheduled: tuple[Message, ...]

    @property
    def is_unscheduled(self) -> bool:
        return self.current.status == "Pending" and not self.current.node


def owner_uids(row: Row) -> tuple[str, ...]:
    return tuple(wire.text(owner, "uid") for owner in wire.rows(row, "metadata", "ownerReferences"))


def pod_facts(row: Row) -> PodFacts:
    metadata, status = row.get("metadata"), row.get("status")
    uid, container = wire.text(metadata, "uid"), _telling_container(row)
    base = JobPod(
        name=wire.text(metadata, "name"),
        status=wire.text(status, "phase") or "Pending",
        node=wire.text(row, "spec", "nodeName") or None,
        handle={
            "namespace": wire.text(metadata, "namespace"),
            "uid": uid,
            "container": wire.text(container, "name"),
        },
    )
    current, previous = _in_state(base, container.get("state")), None
    if wire.dig(container, "lastState", "terminated"):
        earlier = replace(
            base, status="Failed", earlier=True, handle={**base.handle, "previous": "true"}
        )
        previous = _in_state(earlier, container.get("lastState"))
    for verdict in (status, *_disruptions(status)):
        # The pod's own reason, such as Evicted, explains its containers' ends.
        if reason := wire.text(verdict, "reason"):
            current = replace(current, sub_status=reason, message=wire.text(verdict, "message"))
            break

    marks = [wire.dig(metadata, part) for part in ("labels", "annotations")]
    indexes = (
        next((n for each in marks if (n := wire.integer(each, key)) is not None), None)
        for key in _INDEX_LABELS
    )
    return PodFacts(
        uid=uid,
        owners=owner_uids(row),
        current=current,
        previous=previous,
        created=wire.moment(metadata, "creationTimestamp"),
        scheduled=next(
            (
                wire.moment(condition, "lastTransitionTime")
                for condition in wire.rows(status, "conditions")
                if condition.get("type") == "PodScheduled"
            ),
            None,
        ),
        role=next(filter(None, (wire.text(marks[0], key) for key in _ROLE_LABELS)), "").lower(),
        index=tuple(n for n in indexes if n is not None),
        gpus=gpus_in(pod_needs(row.get("spec"))),
        restarts=wire.integer(container, "restartCount") or 0,
        why_unscheduled=() if base.node else why_unscheduled(row),
    )


def _disruptions(status: object) -> list[Row]:
    conditions = wire.rows(status, "conditions")
    return [
        c for c in conditions if (c.get("type"), c.get("status")) == ("DisruptionTarget", "True")
    ]


def _telling_container(row: Row) -> Row:
    """The status of the container that failed first, else of the one that does the work."""
    specs = wire.rows(row, "spec", "containers")
    main = wire.text(row, "metadata", "annotations", "kubectl.kubernetes.io/default-container")
    main = main or wire.text(
        max(specs, key=lambda c: gpus_in(container_needs(c)), default={}), "name"
    )
    sidecars = {
        spec.get("name")
        for spec in wire.rows(row, "spec", "initContainers")
        if spec.get("restartPolicy") == "Always"
    }
    inits = [
        s
        for s in wire.rows(row, "status", "initContainerStatuses")
        if s.get("name") not in sidecars
    ]
    statuses = sorted(
        wire.rows(row, "status", "containerStatuses"), key=lambda s: s.get("name") != main
    )
    failed = [s for s in inits + statuses if wire.integer(s, "state", "terminated", "exitCode")]
    failed.sort(key=lambda s: wire.text(s, "state", "terminated", "finishedAt"))
    stalled = [
        s
        for s in inits + statuses
        if wire.text(s, "state", "waiting", "reason") not in _ROUTINE_STATES
    ]
    return next(
        iter(failed or stalled or [s for s in statuses if s.get("name") == main]), {"name": main}
    )


def _in_state(pod: JobPod, state: object) -> JobPod:
    detail = (
        wire.dig(state, "terminated") or wire.dig(state, "waiting") or wire.dig(state, "running")
    )
    reason = wire.text(detail, "reason")
    return replace(
        pod,
        sub_status="" if reason in _ROUTINE_STATES else reason,
        exit_code=wire.integer(detail, "exitCode"),
        message=wire.text(detail, "message"),
        started=wire.moment(detail, "startedAt"),
        finished=wire.moment(detail, "finishedAt"),
    )


def job_pods(facts: list[PodFacts], *, one_at_a_time: bool, is_running: bool) -> tuple[JobPod, ...]:
    """Ranked, with the pods that a retry has replaced marked as earlier attempts."""

    def slot(pod: PodFacts) -> tuple[object, ...]:
        return (pod.role, pod.index) if pod.index or one_at_a_time else (pod.uid,)

    by_age = sorted(
        facts, key=lambda p: (str(p.created), p.current.status != "Failed", str(p.current.finished))
    )
    latest = {slot(pod): pod.uid for pod in by_age}
    pods, rank = [], 0
    leaders = ("master", "chief", "head")
    for pod in sorted(
        facts, key=lambda p: (p.role not in leaders, p.role, p.index, p.current.name)
    ):
        was_replaced = pod.current.status == "Failed" and (
            latest[slot(pod)] != pod.uid or is_running
        )
        trains = pod.role != "launcher" and not was_replaced
        pods.append(replace(pod.current, rank=rank if trains else None, earlier=was_replaced))
        pods += [pod.previous] if pod.previous else []
        rank += trains
    return tuple(pods)

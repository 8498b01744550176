"""Translates a job object and its pods into a job."""

from dataclasses import replace
from datetime import datetime, timedelta

from gputriage.backends import wire
from gputriage.backends.kubernetes.job_pods import PodFacts, job_pods
from gputriage.backends.kubernetes.kinds import JOB, POD, Kind
from gputriage.backends.kubernetes.requests import gpus_in, pod_needs
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import Job, JobState, Restart, Restarts
from gputriage.evidence.messages import Message, Reading
from gputriage.model.job_result import Demand, TimelineEntry
from gputriage.model.reasons import PendingClass, Reason

# Condition types and phases, over all the kinds.
_ENDINGS = {
    "failed": JobState.FAILED,
    "complete": JobState.SUCCEEDED,
    "completed": JobState.SUCCEEDED,
    "succeeded": JobState.SUCCEEDED,
    "stopped": JobState.STOPPED,
    "aborted": JobState.STOPPED,
    "terminated": JobState.STOPPED,
}
_CRASHES_IN_A_LOOP, _BACK_OFF_RESETS_AFTER = 3, timedelta(minutes=10)
_PHASE_FIELDS = (("jobStatus",), ("jobDeploymentStatus",), ("state", "phase"), ("phase",))


def job(
    kind: Kind,
    row: Row,
    facts: list[PodFacts],
    now: datetime,
    queue: tuple[Message, ...] | None = None,
) -> Job:
    """`queue` is what its PodGroup says, if that still waits to be admitted."""
    metadata = row.get("metadata")
    namespace, name = wire.text(metadata, "namespace"), wire.text(metadata, "name")
    created = wire.moment(metadata, "creationTimestamp")
    waiting = [pod for pod in facts if pod.is_unscheduled]
    messages = tuple(dict.fromkeys(m for pod in waiting for m in pod.why_unscheduled))[:20]
    found = Job(
        f"{namespace}/{kind}/{name}", name, namespace, "", JobState.UNRECOGNIZED, created=created
    )
    if ended := _ended(found, row, facts):
        found = ended
    elif True in (wire.dig(row, "spec", "suspend"), wire.dig(row, "spec", "runPolicy", "suspend")):
        found = replace(
            found, phase="Suspended", state=JobState.QUEUED, since=_suspended_at(row) or created
        )
        kueue = wire.text(metadata, "labels", "kueue.x-k8s.io/queue-name")
        where = f" until Kueue admits it from the queue {kueue}" if kueue else ""
        reading = Reading(
            PendingClass.SPEC, Reason.WAITING_ON_PURPOSE, words=f"it is suspended{where}"
        )
        messages, waiting = (Message("job", code="Suspended", reading=reading),), []
    else:
        found = _under_way(found, kind, row, facts)
        if queue is not None:
            found, messages = replace(found, unadmitted=False), messages + queue

    one_at_a_time = kind is JOB and (wire.integer(row, "spec", "parallelism") or 1) == 1
    pods = job_pods(facts, one_at_a_time=one_at_a_time, is_running=not found.state.is_final)
    started = min((pod.started for pod in pods if pod.started), default=None)
    moments = ((created, "Created"), (started, "Started"), (ended and ended.since, found.phase))
    records = tuple(
        Restart(pod.finished, f"{pod.sub_status} exit code {pod.exit_code}".strip())
        for pod in pods
        if pod.earlier
    )
    replaced = sum(pod.earlier and "previous" not in pod.handle for pod in pods)
    used = max((pod.restarts for pod in facts), default=0) + replaced
    budget = wire.integer(row, "spec", "backoffLimit") or wire.integer(
        row, "spec", "runPolicy", "backoffLimit"
    )
    found = replace(
        found,
        queued_from=found.since if found.state is JobState.QUEUED else None,
        demand=_demand(kind, row, facts),
        pods=pods,
        timeline=tuple(TimelineEntry(time=time, event=event) for time, event in moments if time),
        restarts=Restarts(used, budget, records),
        crash_looping=found.state is JobState.RUNNING
        and any(_is_crash_looping(pod, now) for pod in facts),
        interactive=kind is POD and bool(wire.text(metadata, "labels", "notebook-name")),
        handle={
            "name": name,
            "uid": wire.text(metadata, "uid"),
            "waiting_pod": waiting[0].uid if waiting else "",
        },
    )
    return replace(found, waiting=replace(found.waiting_outside_pools(now), messages=messages))


def _suspended_at(row: Row) -> datetime | None:
    conditions = wire.rows(row, "status", "conditions")
    held = (c for c in conditions if (c.get("type"), c.get("status")) == ("Suspended", "True"))
    return _latest([wire.moment(condition, "lastTransitionTime") for condition in held])


def _ended(found: Job, row: Row, facts: list[PodFacts]) -> Job | None:
    status = row.get("status")
    conditions = [c for c in wire.rows(status, "conditions") if c.get("status") == "True"]
    endings = [(wire.text(c, "type"), c) for c in reversed(conditions)]
    details = wire.dig(status, "state") or status
    endings += [(wire.text(status, *path), details) for path in _PHASE_FIELDS]  # type: ignore[misc]
    for word, source in endings:
        if state := _ENDINGS.get(word.lower()):
            return replace(
                found,
                phase=word,
                state=state,
                reason_code=wire.text(source, "reason"),
                reason_message=wire.text(source, "message"),
                since=wire.moment(source, "lastTransitionTime")
                or wire.moment(status, "endTime")
                or _latest([pod.current.finished for pod in facts])
                or found.created,
            )
    if deleted := wire.moment(row, "metadata", "deletionTimestamp"):
        return replace(found, phase="Terminating", state=JobState.STOPPED, since=deleted)
    return None


def _under_way(found: Job, kind: Kind, row: Row, facts: list[PodFacts]) -> Job:
    running = [pod.current for pod in facts if pod.current.status in ("Running", "Unknown")]
    pending = [pod for pod in facts if pod.current.status == "Pending"]
    # The pods of a plain Job work apart, so one that runs is enough.
    works_apart = kind is JOB and wire.text(row, "spec", "completionMode") != "Indexed"
    if pending and not (running and works_apart):
        waiting = [pod for pod in pending if pod.is_unscheduled]
        since = min(
            (pod.created for pod in waiting or pending if pod.created), default=found.created
        )
        state = JobState.QUEUED if waiting else JobState.STARTING
        if not waiting:
            since = _latest([since, *(pod.scheduled for pod in pending)])
        return replace(found, phase="Pending", state=state, since=since)
    if running:
        troubled = next((pod for pod in running if pod.sub_status or pod.status == "Unknown"), None)
        trouble = f"{troubled.name} is {troubled.sub_status or troubled.status}" if troubled else ""
        since = _latest([pod.started for pod in running]) or found.created
        return replace(found, phase="Running", state=JobState.RUNNING, since=since, trouble=trouble)
    if facts:
        # Between one pod's end and the controller's next step.
        since = _latest([pod.current.finished or pod.created for pod in facts])
        return replace(found, phase="BetweenPods", state=JobState.STARTING, since=since)
    since = wire.moment(row, "status", "startTime") or found.created
    # Its pods are in another cluster.
    is_remote = "multikueue" in wire.text(row, "spec", "managedBy") + wire.text(
        row, "spec", "runPolicy", "managedBy"
    )
    if is_remote and wire.moment(row, "status", "startTime"):
        return replace(found, phase="Running", state=JobState.RUNNING, since=since)
    # Volcano makes no pods until a job leaves its queue.
    is_queued = is_remote or wire.text(row, "status", "state", "phase") == "Pending"
    return replace(
        found, phase="Pending", state=JobState.QUEUED, unadmitted=not is_queued, since=since
    )


def _is_crash_looping(pod: PodFacts, now: datetime) -> bool:
    """Also in the moments between two back-offs, when its container runs."""
    if pod.restarts < _CRASHES_IN_A_LOOP or pod.current.status != "Running":
        return False
    started = pod.current.started
    return started is None or now - started < _BACK_OFF_RESETS_AFTER


def _latest(times: list[datetime | None]) -> datetime | None:
    return max(filter(None, times), default=None)


def _demand(kind: Kind, row: Row, facts: list[PodFacts]) -> Demand:
    spec = row.get("spec")
    replicas = [(wire.integer(spec, "parallelism") or 1, spec)] if kind is JOB else []
    for key in ("pytorchReplicaSpecs", "tfReplicaSpecs", "mpiReplicaSpecs"):
        roles = wire.dig(spec, key)
        if isinstance(roles, dict):
            replicas += [(wire.integer(role, "replicas") or 1, role) for role in roles.values()]
    sizes = [(n, gpus_in(pod_needs(wire.dig(role, "template", "spec")))) for n, role in replicas]
    if not any(gpus for _, gpus in sizes) and facts:
        live = [pod for pod in facts if pod.current.status in ("Pending", "Running")]
        sizes = [(1, pod.gpus) for pod in live or facts]
    if not sizes:
        return Demand()
    return Demand(pods=sum(n for n, _ in sizes), gpus=sum(n * gpus for n, gpus in sizes))

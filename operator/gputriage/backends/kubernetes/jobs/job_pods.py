"""Translates a job's pods: their ranks, how each ended, and its previous run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from gputriage.backends import wire
from gputriage.backends.job_secrets import masked_reply
from gputriage.backends.kubernetes.accelerators import WELL_KNOWN
from gputriage.backends.kubernetes.cache.views import View
from gputriage.backends.kubernetes.conditions import changed, condition
from gputriage.backends.kubernetes.jobs.containers import (
    ROUTINE_STATES,
    Container,
    containers_of,
    last_restarted,
    setup_of,
    telling_container,
)
from gputriage.backends.kubernetes.kinds.apps import LWS_REVISION_LABEL
from gputriage.backends.kubernetes.pods.past import PodPast, pod_past
from gputriage.backends.kubernetes.pods.pod import (
    REJECTED,
    Reference,
    first_seen,
    owner_of,
    shared_needs,
    start_error,
)
from gputriage.backends.kubernetes.pods.requests import (
    fraction_of,
    may_ask_indirectly,
)
from gputriage.backends.kubernetes.pods.spec_secrets import launch_of_pod
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import JobPod

_ROLE_LABELS = (
    "training.kubeflow.org/replica-type",
    "training.kubeflow.org/job-role",
    "ray.io/node-type",
    "volcano.sh/task-spec",
    "jobset.sigs.k8s.io/replicatedjob-name",
)
_HELPERS = ("launcher", "dataset-initializer", "model-initializer", "initializer")
_INDEX_LABELS = (
    "leaderworkerset.sigs.k8s.io/group-index",
    "leaderworkerset.sigs.k8s.io/worker-index",
    "jobset.sigs.k8s.io/job-index",
    "batch.kubernetes.io/job-completion-index",
    "training.kubeflow.org/replica-index",
    "volcano.sh/task-index",
)


@dataclass(frozen=True, slots=True)
class PodFacts:
    """The fields of a pod that a job's diagnosis needs."""

    uid: str
    namespace: str
    name: str
    owner: Reference | None
    current: JobPod
    previous: JobPod | None
    created: datetime
    scheduled: datetime | None
    role: str
    index: tuple[int, ...]
    needs: Mapping[str, float]
    may_ask_indirectly: bool
    fraction: float
    # Both describe the container that was restarted, which `current` may not.
    restarts: int
    running_again_since: datetime | None
    # The pod's own reason, and not that of a container.
    reason: str
    message: str
    ending_since: datetime | None
    # When its deletion was asked for. `ending_since` is later by the grace period.
    deletion_began: datetime | None
    # When the last container of a pod that has failed or succeeded ended.
    ended: datetime | None
    # When Kueue chose to stop it.
    stopped_by_a_queue: datetime | None
    # A pod that always restarts and has no owner is meant to run for ever.
    always_restarts: bool
    is_a_notebook: bool
    runtime_class: str
    past: PodPast
    # The revision of its StatefulSet or LeaderWorkerSet that the pod was made from.
    revision: str
    # The LeaderWorkerSet group that the pod is in.
    group: str
    # One of its containers runs, but has not passed its start-up or readiness probe.
    awaits_a_probe: bool

    @property
    def is_unscheduled(self) -> bool:
        return self.current.status == "Pending" and not self.current.node

    @property
    def is_rejected(self) -> bool:
        return REJECTED.fullmatch(self.current.sub_status) is not None


def pod_facts(row: Row) -> PodFacts:
    launch = launch_of_pod(row)
    has_secrets = launch.has_secrets()
    # Most statuses have no message, and so nothing to mask.
    if has_secrets and "message" in repr(row.get("status")):
        row = row | {"status": masked_reply(row["status"], launch.secrets())}
    metadata, status = row.get("metadata"), row.get("status")
    uid, containers = wire.text(metadata, "uid"), containers_of(row)
    telling = telling_container(row, containers)
    restarted = last_restarted(containers, telling)
    base, ready = _run_of(telling, row, has_secrets=has_secrets), condition(row, "Ready")
    current = replace(
        _in_state(base, telling.status.get("state")),
        is_ready=ready.get("status") == "True" if ready else None,
        unready_since=changed(ready) if ready.get("status") == "False" else None,
        start_budget_seconds=telling.start_budget_seconds,
        setup=setup_of(row, containers, telling),
    )
    previous = None
    if restarted.has_a_previous_run:
        run = _run_of(restarted, row, has_secrets=has_secrets)
        earlier = replace(
            run,
            status="Failed",
            earlier=True,
            handle={**run.handle, "previous": "true"},
            log_command=f"{run.log_command} --previous",
        )
        previous = _in_state(earlier, restarted.status.get("lastState"))
    if current.status == "Running" and containers[0].cannot_be_created:
        # A pod keeps its phase after a crash, even if its main container cannot be made again.
        current = replace(current, status="Pending")
    if error := start_error(status):
        # The pod has never run, whatever its phase says.
        current = replace(base, status="Pending", sub_status="StartError", message=error)
    past = pod_past(row)
    if current.status == "Failed" and past.disruptions and not current.finished:
        # The kubelet often loses a container's times in an eviction.
        has_run = current.exit_code is not None
        current = replace(current, started=past.started if has_run else None, finished=past.ended)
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
        namespace=wire.text(metadata, "namespace"),
        name=base.name,
        owner=owner_of(row),
        current=current,
        previous=previous,
        created=first_seen(row),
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
        needs=shared_needs(row),
        may_ask_indirectly=may_ask_indirectly(row),
        fraction=fraction_of(row)[0],
        restarts=restarted.restarts,
        running_again_since=wire.moment(restarted.status, "state", "running", "startedAt"),
        reason=wire.text(status, "reason"),
        message=wire.text(status, "message"),
        ending_since=wire.moment(metadata, "deletionTimestamp"),
        deletion_began=_deletion_began(metadata),
        ended=_last_end(containers) if base.status in ("Failed", "Succeeded") else None,
        stopped_by_a_queue=changed(condition(row, "TerminationTarget", "True")),
        always_restarts=wire.text(row, "spec", "restartPolicy") == "Always",
        runtime_class=wire.text(row, "spec", "runtimeClassName"),
        is_a_notebook=bool(wire.text(metadata, "labels", "notebook-name")),
        past=past,
        revision=wire.text(metadata, "labels", LWS_REVISION_LABEL)
        or wire.text(metadata, "labels", "controller-revision-hash"),
        group=wire.text(metadata, "labels", "leaderworkerset.sigs.k8s.io/group-index"),
        awaits_a_probe=any(
            each.get("ready") is False and wire.dig(each, "state", "running") is not None
            for each in wire.rows(status, "containerStatuses")
        ),
    )


JOB_PODS = View("", "pods", pod_facts)


def _deletion_began(metadata: object) -> datetime | None:
    if (deadline := wire.moment(metadata, "deletionTimestamp")) is None:
        return None
    return deadline - timedelta(seconds=wire.integer(metadata, "deletionGracePeriodSeconds") or 0)


def _last_end(containers: Sequence[Container]) -> datetime | None:
    ends = (wire.moment(each.status, "state", "terminated", "finishedAt") for each in containers)
    return max(filter(None, ends), default=None)


def _disruptions(status: object) -> list[Row]:
    conditions = wire.rows(status, "conditions")
    return [
        c for c in conditions if (c.get("type"), c.get("status")) == ("DisruptionTarget", "True")
    ]


def _run_of(container: Container, row: Row, *, has_secrets: bool) -> JobPod:
    name, namespace, uid = (wire.text(row, "metadata", k) for k in ("name", "namespace", "uid"))
    node, target = wire.text(row, "spec", "nodeName"), f"{name} -n {namespace}"
    if len(wire.rows(row, "spec", "containers") + wire.rows(row, "spec", "initContainers")) > 1:
        target += f" -c {container.name}"
    return JobPod(
        name=name,
        log_command=f"kubectl logs {target}" if node else "",
        exec_command=f"kubectl exec {target} --",
        status=wire.text(row, "status", "phase") or "Pending",
        node=node or None,
        container=container.name,
        container_role=container.role,
        restarts=container.restarts,
        memory_limit=wire.text(container.spec, "resources", "limits", "memory"),
        gpus=fraction_of(row)[0] or WELL_KNOWN.gpus_in(shared_needs(row)) or None,
        handle={
            "namespace": namespace,
            "uid": uid,
            "container": container.name,
            # The secrets are not kept. They are read again with the pod's log or events.
            **({"masks": "true"} if has_secrets else {}),
        },
    )


def _in_state(pod: JobPod, state: object) -> JobPod:
    detail = (
        wire.dig(state, "terminated") or wire.dig(state, "waiting") or wire.dig(state, "running")
    )
    reason = wire.text(detail, "reason")
    return replace(
        pod,
        sub_status="" if reason in ROUTINE_STATES else reason,
        exit_code=wire.integer(detail, "exitCode"),
        message=wire.text(detail, "message"),
        started=wire.moment(detail, "startedAt"),
        finished=wire.moment(detail, "finishedAt"),
    )


def job_pods(
    facts: Sequence[PodFacts], *, one_at_a_time: bool, is_running: bool
) -> tuple[JobPod, ...]:
    """The job's pods by rank. Those that a retry has replaced are marked as earlier attempts."""

    def slot(pod: PodFacts) -> tuple[object, ...]:
        return (pod.role, pod.index) if pod.index or one_at_a_time else (pod.uid,)

    by_age = sorted(
        facts, key=lambda p: (str(p.created), p.current.status != "Failed", str(p.current.finished))
    )
    latest = {slot(pod): pod.uid for pod in by_age}
    pods, rank = [], 0
    leaders = ("master", "chief", "head")
    # Such as Ray's submitter.
    has_roles = any(pod.role for pod in facts)
    for pod in sorted(
        facts, key=lambda p: (p.role not in leaders, p.role, p.index, p.current.name)
    ):
        was_replaced = pod.current.status == "Failed" and (
            latest[slot(pod)] != pod.uid or is_running
        )
        is_helper = pod.role in _HELPERS or (has_roles and not pod.role)
        trains = not (is_helper or was_replaced)
        pods.append(replace(pod.current, rank=rank if trains else None, earlier=was_replaced))
        pods += [pod.previous] if pod.previous else []
        rank += trains
    return tuple(pods)

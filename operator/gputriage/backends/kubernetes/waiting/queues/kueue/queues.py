"""Finds a workload's ClusterQueue, or the reason why no queue takes it."""

from collections.abc import Collection

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Named, Survey
from gputriage.backends.kubernetes.conditions import condition, from_condition
from gputriage.backends.kubernetes.waiting.queues.kueue.flavors import pin, resource_groups
from gputriage.backends.kubernetes.waiting.queues.kueue.objects import (
    CLUSTER_QUEUES,
    FLAVORS,
    LOCAL_QUEUES,
    PRIORITY_CLASSES,
    PRIORITY_LABEL,
    QUEUE_LABEL,
    is_stopped,
)
from gputriage.backends.kubernetes.waiting.work import Work
from gputriage.backends.wire import Row
from gputriage.evidence.messages import Reading
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.waiting.phrases import quoted
from gputriage.rules.wording import listing

_ON_PURPOSE = ("Stopped", "Terminating")


async def cluster_queue(
    work: Work, name: str, said: str, survey: Survey, *, is_a_dry_run: bool = False
) -> Row | None:
    """The work's ClusterQueue, or None unless both it and the LocalQueue exist and admit work."""
    local_queues, cluster_queues = (
        await survey.named(LOCAL_QUEUES),
        await survey.named(CLUSTER_QUEUES),
    )
    if local_queues is None or cluster_queues is None:
        work.could_not_read(survey.gaps.get(LOCAL_QUEUES) or survey.gaps[CLUSTER_QUEUES])
        return None
    # Kueue cannot have considered flavors for a job that is in no queue.
    was_weighed = "flavor" in said
    local = local_queues.get((work.namespace, name))
    if local is None:
        others = listing([each for namespace, each in local_queues if namespace == work.namespace])
        words = (
            f"its LocalQueue {name} does not exist"
            if name
            else "it names no queue, and there is no default LocalQueue"
        )
        words += (
            f"; {work.namespace} has {others}"
            if others
            else f"; {work.namespace} has no LocalQueue"
        )
        if not was_weighed:
            work.block(
                Reason.QUEUE_UNAVAILABLE,
                words,
                f"Set the label {QUEUE_LABEL} to a LocalQueue of its namespace",
            )
        return None
    its_name = wire.text(local, "spec", "clusterQueue")
    queue = cluster_queues.get(("", its_name))
    if queue is None:
        words = f"its LocalQueue {name} points to the ClusterQueue {its_name}, which does not exist"
        work.block(
            Reason.QUEUE_UNAVAILABLE, words, "Have that ClusterQueue created, or use another queue"
        )
        return None
    for what, row in ((f"LocalQueue {name}", local), (f"ClusterQueue {its_name}", queue)):
        if is_stopped(row):
            policy = wire.text(row, "spec", "stopPolicy")
            words = f"its {what} is stopped on purpose (stopPolicy {policy})"
            work.state(
                Reading(
                    PendingClass.SPEC,
                    Reason.QUEUE_UNAVAILABLE,
                    words=words,
                    step="It is admitted once the queue is resumed",
                    # The manifest needs no change.
                    passes=is_a_dry_run,
                )
            )
            return None
    if inactive := condition(queue, "Active", "False"):
        message = from_condition(inactive, "ClusterQueue")
        is_meant = message.code in _ON_PURPOSE
        reading = Reading(
            PendingClass.SPEC if is_meant else PendingClass.PLATFORM,
            Reason.QUEUE_UNAVAILABLE if is_meant else Reason.QUEUE_INACTIVE,
            words=f"its ClusterQueue {its_name} is inactive: {quoted(message)}",
            step=f"kubectl describe clusterqueue {its_name}",
        )
        work.state(reading, message)
        pin_to_any_flavor(work, queue, await survey.named(FLAVORS) or {})
        return None
    return queue


def pin_to_any_flavor(
    work: Work, queue: Row, flavors: Named, unsuited: Collection[str] = ()
) -> None:
    """Keeps the pods that ask for GPUs to the flavors in which the queue has them."""
    for ask in work.asks:
        gpus = {each.resource for each in ask.request.accelerators}
        for covered, names in resource_groups(queue):
            if gpus.intersection(covered):
                pin(ask, [name for name in names if name not in unsuited] or names, flavors)


async def priority_class(work: Work, name: str, survey: Survey) -> Row | None:
    """The WorkloadPriorityClass. Kueue makes no Workload for a job that names a missing one."""
    classes = await survey.named(PRIORITY_CLASSES)
    if classes is None:
        work.could_not_read(survey.gaps[PRIORITY_CLASSES])
        return None
    if ("", name) not in classes:
        words = f"its WorkloadPriorityClass {name} does not exist, so Kueue does not queue it"
        words += f"; there is {listing([each for _, each in classes])}" if classes else ""
        step = f"Correct the label {PRIORITY_LABEL}, or have that class created"
        work.block(Reason.CONFIG_MISSING, words, step)
    return classes.get(("", name))

"""The waits that follow one of Kueue's evictions: a deactivation, a backoff, or a slow victim."""

from collections import defaultdict
from datetime import datetime

from gputriage import lazy_re
from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.conditions import condition, from_condition
from gputriage.backends.kubernetes.pods.pod import PODS, Pod, Reference, owner_of
from gputriage.backends.kubernetes.waiting.work import Work
from gputriage.backends.kubernetes.workloads.kueue_evictions import (
    DEACTIVATED_BY_HAND,
    backoff_end,
    eviction_in,
)
from gputriage.backends.kubernetes.workloads.kueue_workloads import WORKLOADS
from gputriage.backends.wire import Row
from gputriage.evidence.messages import Message, Reading
from gputriage.model.attempts import Ending
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.waiting.phrases import quoted
from gputriage.rules.wording import count, listing, span

_PREEMPTING_JOB = lazy_re.compile(r"JobUID: ([^\s)]+)\)")


def deactivation(work: Work, workload: Row) -> None:
    evicted = from_condition(condition(workload, "Evicted", "True"), "Workload")
    eviction = eviction_in(evicted.text)
    checks = wire.rows(workload, "status", "admissionChecks")
    if rejected := next((each for each in checks if each.get("state") == "Rejected"), None):
        said = Message("Workload", wire.text(rejected, "message"), may_hold_output=False)
        name = wire.text(rejected, "name")
        words = f"Kueue has deactivated its Workload, which the admission check {name} rejected"
        words += f": {quoted(said)}" if said.text else ""
        step = "Correct what the check objects to, and then set the Workload's spec.active to true"
        work.block(Reason.DEACTIVATED_BY_QUEUE, words, step)
    elif eviction and eviction.ending is Ending.STOPPED and eviction is not DEACTIVATED_BY_HAND:
        words = f"Kueue will not queue it again: {quoted(evicted)}"
        work.block(Reason.DEACTIVATED_BY_QUEUE, words, eviction.step.removesuffix("."))
    else:
        words = "its Kueue Workload is deactivated"
        work.block(Reason.WAITING_ON_PURPOSE, words, "Set the Workload's spec.active to true")


def backoff(work: Work, workload: Row, now: datetime) -> bool:
    """True if Kueue is keeping the Workload out of its queue, so that no quota or turn matters."""
    end, evicted = backoff_end(workload, now), condition(workload, "Evicted", "True")
    if end is None:
        return False
    is_unready = evicted.get("reason") == "PodsReadyTimeout"
    words = "Kueue is holding it back" + (" after a PodsReady timeout" if is_unready else "")
    words += f", and requeues it in {span(end - now)}"
    if retries := wire.integer(workload, "status", "requeueState", "count"):
        words += f" (retry {retries})"
    eviction = eviction_in(wire.text(evicted, "message"))
    reading = Reading(
        PendingClass.UNCLASSIFIED,
        Reason.BEHIND_IN_QUEUE,
        words=words,
        step=eviction.step if eviction else "",
        passes=True,
    )
    work.state(reading, from_condition(evicted, "Workload") if evicted else None)
    return True


async def slow_victims(work: Work, survey: Survey) -> None:
    """Kueue frees a victim's quota before its pods have stopped, and admits the preemptor."""
    by_preemptor = await survey.derived(_terminating_victims)
    pods = [pod for uid in work.family.uids for pod in by_preemptor.get(uid, ())]
    if pods:
        nodes = listing(sorted({pod.node for pod in pods}), 3)
        words = (
            "Kueue has preempted other work for it, and it waits for"
            f" {count(len(pods), 'pod')} of that work to terminate on {nodes}"
        )
        step = "Wait. A preempted pod has its terminationGracePeriodSeconds in which to stop"
        work.state(
            Reading(PendingClass.CAPACITY, Reason.POOL_FULL, words=words, step=step, passes=True)
        )


async def _terminating_victims(survey: Survey) -> dict[str, list[Pod]]:
    """The pods that are still stopping, by the uid of the job that they were preempted for."""
    ending = defaultdict(list)
    for pod in await survey.read(PODS, "") or await survey.read(PODS) or ():
        if pod.is_ending and pod.is_placed:
            ending[pod.namespace].append(pod)
    if not ending:
        return {}
    victims: dict[str, list[Pod]] = defaultdict(list)
    for row in await survey.read(WORKLOADS, "") or await survey.read(WORKLOADS) or ():
        preemptor = _PREEMPTING_JOB.search(wire.text(condition(row, "Evicted", "True"), "message"))
        if preemptor and (job := owner_of(row)):
            pods = ending.get(wire.text(row, "metadata", "namespace"), ())
            victims[preemptor[1]] += [pod for pod in pods if _is_of(pod, job)]
    return victims


def _is_of(pod: Pod, job: Reference) -> bool:
    if job.uid in (pod.uid, pod.owner and pod.owner.uid):
        return True
    # The owners in between, such as a JobSet's Jobs, may be deleted already. They bear its name.
    return job.kind not in ("Job", "Pod") and pod.name.startswith(f"{job.name}-")

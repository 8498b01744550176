"""Finds the job that a Workload stands for."""

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.kinds import POD
from gputriage.backends.kubernetes.kinds.base import PodOwner
from gputriage.backends.kubernetes.pods.pod import PODS, Reference, first_seen, owner_of
from gputriage.backends.kubernetes.waiting.queues.kueue.objects import name_of, namespace_of
from gputriage.backends.kubernetes.workloads.families import known_by
from gputriage.backends.kubernetes.workloads.kueue_workloads import GROUP
from gputriage.backends.kubernetes.workloads.lookup import whole_graph
from gputriage.backends.wire import Row


def stated_job(workload: Row) -> PodOwner:
    """The Workload's own owner, or the Workload itself if it has none."""
    itself = Reference(
        api_version=f"{GROUP}/v1beta2", kind="Workload", name=name_of(workload), uid=""
    )
    owner, namespace = owner_of(workload) or itself, namespace_of(workload)
    if owner.kind == "Pod":
        return PodOwner(POD, owner.uid, namespace, owner.name, first_seen(workload))
    return known_by(owner, namespace, first_seen(workload))


async def jobs_of(workload: Row, survey: Survey) -> list[PodOwner]:
    """The outermost owners, as holders are named. Each pod of a group of bare pods is one."""
    stated = stated_job(workload)
    if stated.kind is not POD:
        return [stated]
    tops = await survey.derived(_tops_of_pods)
    uids = (wire.text(each, "uid") for each in wire.rows(workload, "metadata", "ownerReferences"))
    return list({tops[uid].id: tops[uid] for uid in uids if uid in tops}.values()) or [stated]


async def job_of(workload: Row, survey: Survey) -> PodOwner:
    return (await jobs_of(workload, survey))[0]


async def _tops_of_pods(survey: Survey) -> dict[str, PodOwner]:
    everywhere = survey.of_all_namespaces()
    if not await everywhere.read(PODS):
        return {}
    graph = await everywhere.derived(whole_graph)
    return {pod.uid: graph.top_of(pod) for pod in graph.pods}

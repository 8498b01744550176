"""Reads jobs, finding their pods through owner references."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import timedelta

from gputriage.backends import wire
from gputriage.backends.base import Clock
from gputriage.backends.kubernetes import job_rows, kinds
from gputriage.backends.kubernetes.api import KubernetesApi, Query, in_namespace
from gputriage.backends.kubernetes.cluster import translate_node
from gputriage.backends.kubernetes.job_pods import PodFacts, owner_uids, pod_facts
from gputriage.backends.kubernetes.kinds import JOB, POD, Kind
from gputriage.backends.kubernetes.messages import why_group_waits
from gputriage.backends.wire import Row
from gputriage.evidence.base import or_gap
from gputriage.evidence.jobs import Job, JobList, JobPod, JobState
from gputriage.evidence.messages import Message
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.sharing import Shared

_NODES_CHECKED = 8


class KubernetesJobs:
    def __init__(self, api: KubernetesApi, clock: Clock) -> None:
        self._api, self._clock = api, clock
        self._pods: Shared[list[PodFacts]] = Shared(seconds=0)

    def _walk(self, kind: Kind, namespace: str, query: Query | None = None) -> AsyncIterator[Row]:
        if kind in (POD, JOB):
            prefix = "/api/v1" if kind is POD else "/apis/batch/v1"
            return self._api.walk(in_namespace(prefix, namespace, kind.plural), query)
        return self._api.walk_custom(kind.group, kind.plural, namespace, query)

    async def _named(self, name: str, namespace: str) -> list[tuple[Kind, Row]]:
        kind, name = kinds.parse_name(name)
        if not kinds.is_valid_name(name) or (namespace and not kinds.is_valid_name(namespace)):
            return []
        rows = self._walk(kind, namespace, {"fieldSelector": f"metadata.name={name}"})
        return [(kind, row) async for row in rows]

    async def find(self, name: str, project: str) -> tuple[Job, ...]:
        named = await self._named(name, project)
        return tuple(job_rows.job(kind, row, [], self._clock()) for kind, row in named)

    async def get(self, job_id: str) -> Job | None:
        if job_id.count("/") != 2:
            message = "a Kubernetes job's id is namespace/kind/name; or set name and project"
            raise UnreadableError(Reason.JOB_NOT_FOUND, message)
        namespace, _, name = job_id.partition("/")
        for kind, row in await self._named(name, namespace or "-"):
            facts = await self._pods_of(kind, row, namespace)
            queues = {} if facts or kind is JOB else await self._in_volcano_queues(namespace)
            job = job_rows.job(
                kind, row, facts, self._clock(), queues.get(wire.text(row, "metadata", "uid"))
            )
            return await self._with_node_trouble(job) if job.state is JobState.FAILED else job
        return None

    async def _pods_of(self, kind: Kind, row: Row, namespace: str) -> list[PodFacts]:
        if kind is POD:
            return [pod_facts(row)]
        family = {wire.text(row, "metadata", "uid")}
        for between in kind.through:
            async for child in self._walk(between, namespace):
                if family.intersection(owner_uids(child)):
                    family.add(wire.text(child, "metadata", "uid"))
        # A Job's selector spares a list of the whole namespace.
        labels = wire.dig(row, "spec", "selector", "matchLabels") if kind is JOB else None
        selector = (
            ",".join(f"{k}={v}" for k, v in labels.items()) if isinstance(labels, dict) else ""
        )
        pods = await self._pods_in(namespace, selector) if selector else []
        pods = pods or await self._pods_in(namespace)
        return [pod for pod in pods if family.intersection(pod.owners)]

    async def _in_volcano_queues(self, namespace: str) -> dict[str, tuple[Message, ...]]:
        """By owner. Kubeflow's operators make no pods while the job's PodGroup is Pending."""
        return {
            owner: why_group_waits(group)
            async for group in self._api.walk_custom(
                "scheduling.volcano.sh", "podgroups", namespace
            )
            if wire.text(group, "status", "phase") in ("", "Pending")
            for owner in owner_uids(group)
        }

    async def _pods_in(self, namespace: str, selector: str = "") -> list[PodFacts]:
        async def read() -> list[PodFacts]:
            query = {"labelSelector": selector} if selector else None
            return [pod_facts(row) async for row in self._walk(POD, namespace, query)]

        return await self._pods.get((namespace, selector), read)

    async def _with_node_trouble(self, job: Job) -> Job:
        async def trouble(name: str) -> str:
            row = await or_gap(self._api.read(f"/api/v1/nodes/{wire.segment(name)}"), "nodes", gaps)
            return ", ".join(translate_node(row).conditions) if row else ""

        gaps: list[Gap] = []
        failed = sorted(
            (p for p in job.pods if p.status != "Succeeded"), key=lambda p: str(p.finished)
        )
        names = list(dict.fromkeys(pod.node for pod in failed if pod.node))[:_NODES_CHECKED]
        troubles = dict(zip(names, await asyncio.gather(*map(trouble, names)), strict=True))
        return replace(job.with_node_trouble(troubles), gaps=tuple(gaps))

    async def list_jobs(self, project: str, since_seconds: float) -> JobList:
        now, gaps, owners = self._clock(), list[Gap](), list[tuple[Kind, Row]]()
        for kind in (*kinds.OWNERS, kinds.RAY_CLUSTER):
            try:
                owners += [(kind, _without_bulk(row)) async for row in self._walk(kind, project)]
            except UnreadableError as error:
                if error.reason is not Reason.PERMISSION_DENIED:
                    raise
                gaps.append(error.as_gap(str(kind)))
        parents = {wire.text(row, "metadata", "uid"): owner_uids(row) for _, row in owners}

        def root(uid: str) -> str:
            for _ in kinds.OWNERS:
                uid = next((parent for parent in parents.get(uid, ()) if parent in parents), uid)
            return uid

        pods: dict[str, list[PodFacts]] = defaultdict(list)
        jobs = []
        async for row in self._walk(POD, project):
            references = owner_uids(row)
            if owner := next((uid for uid in references if uid in parents), None):
                pods[root(owner)].append(pod_facts(row))
            elif not references:
                facts = pod_facts(row)
                # A bare pod that is meant to run for ever, without a GPU, is a service.
                if facts.gpus or wire.text(row, "spec", "restartPolicy") != "Always":
                    jobs.append(job_rows.job(POD, row, [facts], now))
        queues = await or_gap(self._in_volcano_queues(project), "PodGroups", gaps) or {}
        for kind, row in owners:
            uid = wire.text(row, "metadata", "uid")
            if kind is not kinds.RAY_CLUSTER and root(uid) == uid:
                jobs.append(job_rows.job(kind, row, pods[uid], now, queues.get(uid)))
        finished_after = now - timedelta(seconds=since_seconds)
        recent = (replace(job, pods=()) for job in jobs if job.was_alive_after(finished_after))
        return JobList(tuple(recent), tuple(gaps))

    async def describe_pods(self, namespace: str, names: tuple[str, ...]) -> tuple[JobPod, ...]:
        wanted = set(names)
        found = (facts for facts in await self._pods_in(namespace) if facts.current.name in wanted)
        return tuple(pod for facts in found for pod in (facts.current, facts.previous) if pod)


def _without_bulk(row: Row) -> Row:
    for key in ("managedFields", "annotations"):
        row.get("metadata", {}).pop(key, None)
    return row

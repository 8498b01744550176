"""Reads a job's events and logs."""

from collections.abc import Mapping
from datetime import datetime

from gputriage.backends import wire
from gputriage.backends.job_secrets import Secrets, masked_events, masked_lines
from gputriage.backends.kubernetes.cache.api import KubernetesApi, in_namespace
from gputriage.backends.kubernetes.cache.events import events_about
from gputriage.backends.kubernetes.cache.store import BY_NAME
from gputriage.backends.kubernetes.pods.spec_secrets import secrets_of_pod
from gputriage.evidence.jobs import Job, JobPod
from gputriage.evidence.messages import Message
from gputriage.model.base import format_time
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.lanes import through_node

# What the kubelet writes, with HTTP 200, once a log has been collected as garbage.
_LOG_IS_GONE = ("unable to retrieve container logs for", "failed to try resolving symlinks")

# Enough for a trainer to print its settings and reach its first steps.
_START_BYTES = 512 * 1024


class KubernetesOutput:
    def __init__(self, api: KubernetesApi) -> None:
        self._api = api

    async def read_events(self, job: Job, pod: JobPod | None, limit: int) -> tuple[Message, ...]:
        name, uid = (pod.name, pod.handle["uid"]) if pod else (job.name, job.handle["uid"])
        events = (await events_about(self._api, job.project, name, uid))[-limit:]
        # The events of a job that is one pod are that pod's.
        about = pod or next((each for each in job.pods if each.handle.get("uid") == uid), None)
        return masked_events(events, await self._secrets_of(about)) if about and events else events

    async def read_log(
        self, job: Job, pod: JobPod, lines: int, since: datetime | None
    ) -> tuple[str, ...]:
        return await self.read_tail(pod, lines, since)

    async def read_tail(
        self, pod: JobPod, lines: int, since: datetime | None = None
    ) -> tuple[str, ...]:
        # No limitBytes: it keeps the start of the tail, and the cause is at its end.
        window = {"sinceTime": format_time(since)} if since else {}
        return await self._read(pod, {"tailLines": lines, **window})

    async def read_log_start(self, job: Job, pod: JobPod) -> tuple[str, ...]:
        return await self._read(pod, {"limitBytes": _START_BYTES})

    async def _read(self, pod: JobPod, part: Mapping[str, str | int]) -> tuple[str, ...]:
        if not pod.handle or not pod.node:
            why = "was never placed" if pod.handle else "no longer exists"
            raise UnreadableError(Reason.EVIDENCE_MISSING, f"the pod {pod.name} {why}")
        query = {"container": pod.handle["container"], **part, "timestamps": "true"}
        query |= {"previous": "true"} if "previous" in pod.handle else {}
        path = f"{in_namespace('/api/v1', pod.handle['namespace'], 'pods')}/{wire.segment(pod.name)}/log"
        secrets = await self._secrets_of(pod)
        with through_node(pod.node):
            reply = await self._api.get(path, query)
        text = reply.body.decode(errors="replace")
        if text.startswith(_LOG_IS_GONE):
            raise UnreadableError(
                Reason.EVIDENCE_MISSING, f"the log of {pod.name} has been removed"
            )
        if "limitBytes" in part:
            # The limit can cut the last line short, perhaps in the middle of a secret.
            text = text.rpartition("\n")[0]
        return masked_lines(text.removesuffix("\n").split("\n"), secrets) if text else ()

    async def _secrets_of(self, pod: JobPod) -> Secrets:
        if "masks" not in pod.handle:
            return ()
        # Use a list, because reading the job has already needed that right.
        path = in_namespace("/api/v1", pod.handle["namespace"], "pods")
        items = [item async for item in self._api.walk(path, {"fieldSelector": BY_NAME + pod.name})]
        if not items:
            raise UnreadableError(Reason.EVIDENCE_MISSING, f"the pod {pod.name} no longer exists")
        return secrets_of_pod(items[0])

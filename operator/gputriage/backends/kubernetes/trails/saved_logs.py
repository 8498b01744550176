"""Reads the end of a failed GPU pod's log at once, and serves it for a while.

A controller can delete a failed pod within a second, which is sooner than a diagnosis may reach it.
"""

import asyncio
import contextlib
import contextvars
from dataclasses import replace
from datetime import datetime

from cachetools import TTLCache

from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.jobs.job_pods import PodFacts
from gputriage.backends.kubernetes.jobs.output import KubernetesOutput
from gputriage.backends.kubernetes.trails.tombstones import KEPT_FOR, asks_for_gpus
from gputriage.evidence.jobs import Job, JobPod
from gputriage.model.findings import UnreadableError

# As many as a diagnosis reads of one pod.
_LINES = 2000
_MOST_CHARACTERS = 16 << 20
# The cause is in the pods that fail first.
_PODS_OF_AN_OWNER = 4
_MOST_READS_AT_ONCE = 32


class SavedLogs:
    def __init__(self, output: KubernetesOutput, catalogue: Catalogue) -> None:
        self._output, self._catalogue = output, catalogue
        seconds = KEPT_FOR.total_seconds()
        # Both are by the pod's uid.
        self._logs: TTLCache[str, tuple[str, ...]] = TTLCache(
            _MOST_CHARACTERS, seconds, getsizeof=lambda lines: 1 + sum(map(len, lines))
        )
        self._reads: dict[str, asyncio.Task[None]] = {}
        # How many pods of each owner were read, by its uid and the minute of their end.
        self._counts: TTLCache[tuple[str, str], int] = TTLCache(10_000, seconds)

    async def close(self) -> None:
        for read in self._reads.values():
            read.cancel()
        await asyncio.gather(*self._reads.values(), return_exceptions=True)

    def note(self, before: object, after: object) -> None:
        if not (isinstance(before, PodFacts) and isinstance(after, PodFacts)):
            return
        has_crashed = after.current.status == "Failed" != before.current.status
        # A pod that was told to stop is explained by whoever told it.
        if not (has_crashed and after.current.exit_code) or after.ending_since:
            return
        if not asks_for_gpus(after, self._catalogue) or len(self._reads) >= _MOST_READS_AT_ONCE:
            return
        key = (after.owner.uid if after.owner else after.uid, str(after.current.finished)[:16])
        self._counts[key] = self._counts.get(key, 0) + 1
        if self._counts[key] <= _PODS_OF_AN_OWNER:
            read = asyncio.create_task(self._save(after), context=contextvars.Context())
            self._reads[after.uid] = read

    async def read_log(
        self, job: Job, pod: JobPod, lines: int, since: datetime | None
    ) -> tuple[str, ...]:
        saved = await self._saved(pod) if since is None and lines <= _LINES else None
        if saved is None:
            return await self._output.read_log(job, pod, lines, since)
        return saved[-lines:]

    async def with_saved_pods(self, job: Job) -> Job:
        """A deleted pod whose log was saved has as much to tell as one that is still there."""
        pods = [
            replace(pod, is_gone=False) if pod.is_gone and await self._saved(pod) else pod
            for pod in job.pods
        ]
        return replace(job, pods=tuple(pods))

    async def _saved(self, pod: JobPod) -> tuple[str, ...] | None:
        if "previous" in pod.handle:
            return None
        uid = pod.handle.get("uid", "")
        if read := self._reads.get(uid):
            await asyncio.wait([read])
        return self._logs.get(uid)

    async def _save(self, pod: PodFacts) -> None:
        try:
            # A log that cannot be read now, or is too large to keep, is read when it is wanted.
            with contextlib.suppress(UnreadableError, ValueError):
                self._logs[pod.uid] = await self._output.read_tail(pod.current, _LINES)
        finally:
            del self._reads[pod.uid]

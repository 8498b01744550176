"""The one-shot request that a watch makes for each problem, to keep its evidence."""

import asyncio
import hashlib

import structlog

from gputriage.controller.kube import REQUESTS, Json, Kube
from gputriage.model.base import API_VERSION
from gputriage.model.request import WATCH_LABEL, DiagnosisRequest, RequestSpec, WatchTarget
from gputriage.model.status import RequestStatus
from gputriage.model.watch_result import Problem, ProblemKind
from gputriage.transport.kube_login import KubeError

log = structlog.get_logger(__name__)


def child_of(watch: DiagnosisRequest, problem: Problem) -> Json:
    """In the watch's namespace, and so with its rights. The name is the same on every attempt."""
    metadata, target = watch.metadata, watch.spec.watch or WatchTarget()
    job_id, kind, since = problem.key
    suffix = hashlib.sha256(f"{metadata.uid}|{job_id}|{kind}|{since}".encode()).hexdigest()[:10]
    spec = RequestSpec(
        backend=watch.spec.backend,
        # The cause of a crash loop is in the attempt before this one.
        job=target.job(problem.id, "Failure" if kind is ProblemKind.CRASH_LOOPING else "Auto"),
        ttl_seconds_after_finished=round(target.keep.seconds),
    )
    owner = {
        "apiVersion": API_VERSION,
        "kind": watch.kind,
        "name": metadata.name,
        "uid": metadata.uid,
    }
    return {
        "apiVersion": API_VERSION,
        "kind": watch.kind,
        "metadata": {
            "name": f"{metadata.name[:52].rstrip('.-')}-{suffix}",
            "namespace": metadata.namespace,
            "labels": {WATCH_LABEL: metadata.name[:63].rstrip(".-")},
            "ownerReferences": [owner | {"controller": True}],
        },
        "spec": spec.to_json(),
    }


async def with_children(
    kube: Kube, watch: DiagnosisRequest, status: RequestStatus
) -> RequestStatus:
    """Makes the children that are missing. One that cannot be made is tried on the next run."""

    async def with_child(problem: Problem) -> Problem:
        if problem.request:
            return problem
        child = child_of(watch, problem)
        try:
            await kube.create(REQUESTS, str(watch.metadata.namespace), child)
        except KubeError as error:
            log.warning(
                "could not make a child request", watch=watch.metadata.name, error=str(error)
            )
            return problem
        return problem.model_copy(update={"request": child["metadata"]["name"]})

    if status.watch is None or all(problem.request for problem in status.watch.problems):
        return status
    problems = await asyncio.gather(*map(with_child, status.watch.problems))
    return status.model_copy(
        update={"watch": status.watch.model_copy(update={"problems": problems})}
    )

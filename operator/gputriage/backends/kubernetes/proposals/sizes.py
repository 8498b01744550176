"""Writes the manifest that a question by size stands for."""

from collections.abc import Mapping, Sequence

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.waiting.queues.kueue.objects import LOCAL_QUEUES, QUEUE_LABEL
from gputriage.backends.wire import Row
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason


async def manifest_of_size(
    pods: int,
    gpus: int,
    resource: str,
    labels: Mapping[str, str],
    taints: Sequence[str],
    survey: Survey,
) -> Row:
    """An Indexed Job, whose pods run together. It goes through its namespace's queue, if it has one."""
    if not survey.catalogue.among({resource: gpus}):
        message = f"{resource} cannot be asked for by size; give a manifest with -f"
        raise UnreadableError(Reason.EVIDENCE_MISSING, message)
    pod = {
        "containers": [{"name": "main", "resources": {"limits": {resource: gpus}}}],
        "nodeSelector": dict(labels),
        "tolerations": [{"key": key, "operator": "Exists"} for key in taints],
    }
    queues = [wire.text(each, "metadata", "name") for each in await survey.read(LOCAL_QUEUES) or ()]
    queue = min(queues, key=lambda name: (name != "default", name), default="")
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"labels": {QUEUE_LABEL: queue} if queue else {}},
        "spec": {
            "completionMode": "Indexed",
            "completions": pods,
            "parallelism": pods,
            "template": {"spec": pod},
        },
    }

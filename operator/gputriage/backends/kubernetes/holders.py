"""The pods that hold GPUs, and the ResourceQuotas that bound them."""

from datetime import timedelta

from gputriage.backends import wire
from gputriage.backends.kubernetes.api import KubernetesApi, in_namespace
from gputriage.backends.kubernetes.cluster import LIVE
from gputriage.backends.kubernetes.requests import GPU_RESOURCES, gpus_in, pod_needs
from gputriage.backends.wire import Row
from gputriage.evidence.holders import Holder, HolderList
from gputriage.evidence.quotas import Quantities, Quota

_BOUNDED = {f"requests.{name}": "GPU" for name in GPU_RESOURCES} | {
    "requests.cpu": "CPU",
    "requests.memory": "Memory",
}


class KubernetesHolders:
    def __init__(self, api: KubernetesApi) -> None:
        self._api = api

    async def list_holders(self, scope: str) -> HolderList:
        pods = self._api.walk("/api/v1/pods", LIVE)
        placed = [_holder(pod) async for pod in pods if wire.text(pod, "spec", "nodeName")]
        return HolderList(tuple(holder for holder in placed if holder.gpus))

    async def list_quotas(self, project: str) -> tuple[Quota, ...]:
        rows = self._api.walk(in_namespace("/api/v1", project, "resourcequotas"))
        return tuple([_quota(row) async for row in rows])


def _holder(pod: Row) -> Holder:
    namespace, name = (wire.text(pod, "metadata", key) for key in ("namespace", "name"))
    needs, since = pod_needs(pod.get("spec")), wire.moment(pod, "status", "startTime")
    seconds = wire.integer(pod, "spec", "activeDeadlineSeconds")
    return Holder(
        id=f"{namespace}/pod/{name}",
        name=name,
        project=namespace,
        gpus=gpus_in(needs),
        nodes={wire.text(pod, "spec", "nodeName"): needs},
        since=since,
        priority=wire.integer(pod, "spec", "priority"),
        ends_by=since + timedelta(seconds=seconds) if since and seconds else None,
    )


def _quota(row: Row) -> Quota:
    def figures(part: str) -> Quantities:
        stated = ((name, wire.text(row, "status", part, key)) for key, name in _BOUNDED.items())
        return {name: amount for name, amount in stated if amount}

    name, namespace = (wire.text(row, "metadata", key) for key in ("name", "namespace"))
    return Quota(f"ResourceQuota/{name}", namespace, limit=figures("hard"), used=figures("used"))

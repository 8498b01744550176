"""Kueue judges one of several identical Workloads in a ClusterQueue, and passes over the rest."""

import json

from gputriage import lazy_re
from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.events import LONG_AGO
from gputriage.backends.kubernetes.conditions import from_condition
from gputriage.backends.kubernetes.pods.requests import pod_needs
from gputriage.backends.kubernetes.pods.shape import as_pod
from gputriage.backends.kubernetes.workloads.kueue_workloads import judgement
from gputriage.backends.wire import Row
from gputriage.evidence.messages import Message

# What Kueue's scheduling hash covers, besides the priority and the requests.
_OF_A_POD_SET = ("name", "count", "minCount", "topologyRequest")
_OF_A_POD = (
    "nodeSelector",
    "affinity",
    "tolerations",
    "runtimeClassName",
    "priority",
    "topologySpreadConstraints",
    "resourceClaims",
)
# Only a failure to fit is carried over. Other reasons are about one Workload or its namespace.
_DOES_NOT_FIT = lazy_re.compile(
    r"couldn't assign flavors(?!.*Pending the (?:preemption|migration))"
)


def _shape(workload: Row) -> str:
    pod_sets = [
        [
            *(each.get(key) for key in _OF_A_POD_SET),
            *(wire.dig(each, "template", "spec", key) or None for key in _OF_A_POD),
            pod_needs(as_pod(each.get("template"))),
        ]
        for each in wire.rows(workload, "spec", "podSets")
    ]
    return json.dumps([wire.signed(workload, "spec", "priority") or 0, pod_sets], sort_keys=True)


class Twins:
    """The waiting Workloads of one ClusterQueue."""

    def __init__(self, workloads: list[Row]) -> None:
        self._workloads = workloads
        self._reasons: dict[str, Message] | None = None

    def reason_for(self, workload: Row) -> Message | None:
        """Kueue's newest reason for a Workload that is identical to this one."""
        if self._reasons is None:
            said = [(from_condition(judgement(row), "Workload"), row) for row in self._workloads]
            said.sort(key=lambda each: each[0].since or LONG_AGO)
            self._reasons = {
                _shape(row): message for message, row in said if _DOES_NOT_FIT.search(message.text)
            }
        return self._reasons.get(_shape(workload))

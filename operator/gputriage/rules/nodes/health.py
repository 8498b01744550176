"""Joins all that is known of the nodes into each one's faults."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from gputriage.evidence.cluster import Capacity, Node
from gputriage.evidence.node_health import AgentReport, GpuSign, GpuSigns
from gputriage.model.reasons import Reason
from gputriage.rules.nodes.fault import NODE, Fault
from gputriage.rules.nodes.hosts import Hosts
from gputriage.rules.nodes.in_gpus import gpu_faults
from gputriage.rules.nodes.in_jobs import Failure, JobRecord, hardware_faults
from gputriage.rules.nodes.in_reports import own_faults, reported_faults

# A fault this near a job's death is its cause.
SAME_MOMENT = timedelta(minutes=5)


class NodeHealth:
    def __init__(
        self,
        capacity: Capacity,
        readings: GpuSigns | None,
        jobs: JobRecord,
        events: Sequence[AgentReport] = (),
    ) -> None:
        self._now, self.jobs = capacity.as_of, jobs
        self._signs: dict[str | None, list[GpuSign]] = defaultdict(list)
        self._events: dict[str, list[AgentReport]] = defaultdict(list)
        # The nodes whose GPUs have fresh samples.
        self.sampled: set[str | None] = set()
        if readings:
            hosts = Hosts(node.name for node in capacity.nodes)
            self.sampled = set(map(hosts.node_of, readings.nodes))
            for sign in readings.signs:
                self._signs[hosts.node_of(sign.node)].append(sign)
        for event in events:
            self._events[event.node].append(event)

    def faults_of(self, node: Node) -> list[Fault]:
        """Proofs first, and among those the most exact."""
        signs, reports = self._signs.get(node.name, ()), self._events.get(node.name, ())
        failures = [f for f in self.jobs.began_on(node.name) if not _was_repaired(f, node, signs)]
        faults = [
            *gpu_faults(signs, node.up_since, self._now),
            *reported_faults([*node.reports, *reports], node.up_since, self._now),
            *own_faults(node, self._now),
            *hardware_faults(failures, node.up_since, self._now),
        ]
        if failures and (offence := self.jobs.repeat_offence(node.name)):
            faults.append(offence)
        return sorted(faults, key=lambda f: (not f.is_proof, f.reason is not Reason.NODE_NOT_READY))

    def without_faulty_gpus(self, capacity: Capacity) -> Capacity:
        """The scheduler would still use them, but they are not free."""
        return replace(capacity, nodes=tuple(map(self._marked, capacity.nodes)))

    def _marked(self, node: Node) -> Node:
        has_signs = node.reports or node.name in self._signs or self.jobs.began_on(node.name)
        if not (has_signs and node.gpus and node.schedulable):
            return node
        # What the node itself shows is counted already.
        proof = next((f for f in self.faults_of(node) if f.is_proof and f.source != NODE), None)
        if proof is None:
            return node
        taken = dict.fromkeys((each.resource for each in node.accelerators), 0)
        spare = None if node.spare is None else {**node.spare, **taken}
        return replace(node, fault=proof.message, free_gpus=0, spare=spare)


def _was_repaired(failure: Failure, node: Node, signs: Sequence[GpuSign]) -> bool:
    """It died of a fault that is itself history, as the node has been rebooted since."""
    if not (node.up_since and failure.ended < node.up_since):
        return False
    return any(s.first_seen and abs(s.first_seen - failure.ended) <= SAME_MOMENT for s in signs)

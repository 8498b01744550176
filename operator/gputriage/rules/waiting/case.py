"""All that the classifier's rules know of one waiting workload."""

from datetime import datetime

from gputriage.evidence.cluster import Component
from gputriage.evidence.placement import describe_affinity
from gputriage.evidence.waiting import Inspection
from gputriage.model.reasons import PendingClass
from gputriage.rules.waiting import quota
from gputriage.rules.waiting.history import Statement, current_statements
from gputriage.rules.waiting.liveness import Liveness, LivenessState
from gputriage.rules.waiting.pools import Waiting
from gputriage.rules.wording import listing


class Case:
    def __init__(self, waiting: Waiting, inspection: Inspection, now: datetime | None) -> None:
        self.waiting, self.workload, self.inspection = waiting, waiting.workload, inspection
        self.now = now
        self.fits = list(waiting.fits.values())
        self.standing, self.outlook = self.workload.standing, waiting.outlook
        self.statements = current_statements(self.workload, inspection.events)
        readings = inspection.quota_checks or self.workload.quota_checks
        self.checks = quota.binding_checks(readings, self.workload.demand)

    def said(self, pending_class: PendingClass) -> list[Statement]:
        """The current statements of that class."""
        return [each for each in self.statements if each.reading.pending_class is pending_class]

    @property
    def component(self) -> Component | None:
        """The scheduler or controller that must act next."""
        index = self.waiting.index
        return index.components.get(self.standing.component) if index and self.standing else None

    @property
    def liveness(self) -> Liveness:
        index, component = self.waiting.index, self.component
        if index and component:
            return index.liveness[component.name]
        return Liveness(
            LivenessState.ABSENT if index and index.components else LivenessState.UNKNOWN
        )

    @property
    def may_get_a_node(self) -> bool:
        """An autoscaler may add a suitable node, unless it has said that it has none."""
        if said := next((each for each in self.statements if each.reading.hypothetical), None):
            return said.reading.pending_class is not PendingClass.SPEC
        return bool(self.waiting.index and self.waiting.index.capacity.can_grow)

    @property
    def passed_every_check(self) -> bool:
        """Whether the platform itself says that every quota check passed."""
        checks = self.inspection.quota_checks
        return bool(checks) and all(check.passed for check in checks)

    @property
    def asks_for_gpus(self) -> bool:
        if self.workload.pods is None:
            return bool(self.workload.total_gpus)
        return any(pod.gpus for pod in self.workload.pods)

    @property
    def placement_constraints(self) -> str:
        pods = self.workload.pods or ()
        on_pods = sorted({describe_affinity(pod.affinity) for pod in pods if pod.affinity})
        return listing(self.inspection.constraints or on_pods)

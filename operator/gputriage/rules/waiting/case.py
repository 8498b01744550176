"""All that the classifier's rules know of one waiting workload."""

from dataclasses import replace
from datetime import datetime

from gputriage.evidence.placement import describe_affinity
from gputriage.evidence.waiting import Inspection
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.messages.vocabulary import BEYOND_LABELS_AND_TAINTS
from gputriage.rules.waiting import quota
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.history import Statement, current_statements
from gputriage.rules.waiting.pools import Waiting
from gputriage.rules.wording import listing


class Case:
    def __init__(self, waiting: Waiting, inspection: Inspection, now: datetime | None) -> None:
        self.waiting, self.workload, self.inspection = waiting, waiting.workload, inspection
        self.now = now
        self.fits = list(waiting.fits.values())
        said = current_statements(self.workload, inspection.events)
        self.statements = [self._checked_against_the_nodes(each) for each in said]
        readings = inspection.quota_checks or self.workload.quota_checks
        self.checks = [
            (check, reading)
            for reading in readings
            if (check := quota.check(reading, self.workload.demand))
        ]

    def said(self, pending_class: PendingClass) -> list[Statement]:
        return [each for each in self.statements if each.reading.pending_class is pending_class]

    @property
    def passed_every_check(self) -> bool:
        """By the platform's own word, and not by our arithmetic."""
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

    def _checked_against_the_nodes(self, statement: Statement) -> Statement:
        """A scheduler counts a dead node's taint as a mismatch, and newer ones do not name it."""
        reading, text = statement.reading, statement.message.text
        is_disproved = (
            reading.reason is Reason.PLACEMENT_MISMATCH
            and self.workload.goes_where_allowed
            and "taint" in text
            and not BEYOND_LABELS_AND_TAINTS.search(text)
            and any(fit is not Fit.RULED_OUT for fit in self.fits)
        )
        if not is_disproved:
            return statement
        down = replace(
            reading, pending_class=PendingClass.CAPACITY, reason=Reason.NODES_UNAVAILABLE
        )
        return Statement(statement.message, down)

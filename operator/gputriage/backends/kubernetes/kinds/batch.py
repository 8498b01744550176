"""Kubernetes' own Job, and a bare pod."""

from datetime import datetime, timedelta

from gputriage.backends import wire
from gputriage.backends.kubernetes.conditions import changed, condition
from gputriage.backends.kubernetes.kinds.base import (
    BUILT_IN_CONTROLLERS,
    Kind,
    Replicas,
    RestartCounts,
    WorkloadEnding,
    ending_in,
    replicas_in,
)
from gputriage.backends.wire import Row

# These settle a Job's outcome. The final condition follows once its pods are gone and counted.
_SETTLED = {"FailureTarget": "Failed", "SuccessCriteriaMet": "Complete"}
# The controller writes a new Job's status a few times while it creates the pods.
_FIRST_WRITES = timedelta(minutes=2)


def pods_at_once(spec: object, succeeded: int = 0) -> int:
    parallelism, completions = replicas_in(spec, "parallelism"), wire.integer(spec, "completions")
    return parallelism if completions is None else min(parallelism, max(0, completions - succeeded))


class BarePod(Kind):
    to_outlast_disruptions = "run it as a Job"


class BatchJob(Kind):
    to_outlast_disruptions = (
        "raise backoffLimit, or add a podFailurePolicy that ignores the condition DisruptionTarget"
    )

    def replicas(self, row: Row) -> Replicas:
        uncounted = wire.texts(row, "status", "uncountedTerminatedPods", "succeeded")
        counted = wire.integer(row, "status", "succeeded") or 0
        succeeded = 0 if self.ending(row) else counted + len(uncounted)
        return [(pods_at_once(row.get("spec"), succeeded), wire.dig(row, "spec", "template"))]

    def ending(self, row: Row) -> WorkloadEnding | None:
        if final := super().ending(row):
            return final
        for kind, outcome in _SETTLED.items():
            if found := condition(row, kind, "True"):
                return ending_in(outcome, found, changed(found))
        return None

    def runs_together(self, row: Row) -> bool:
        """An Indexed Job is a gang if all of its indexes run at once, and otherwise a sweep."""
        spec = row.get("spec")
        return (
            wire.text(spec, "completionMode") == "Indexed"
            and replicas_in(spec, "completions") <= replicas_in(spec, "parallelism")
            and wire.dig(spec, "backoffLimitPerIndex") is None
            and not wire.integer(row, "status", "succeeded")
        )

    def restarts(self, row: Row) -> RestartCounts:
        spec = row.get("spec")
        uncounted = wire.texts(row, "status", "uncountedTerminatedPods", "failed")
        rules = wire.rows(spec, "podFailurePolicy", "rules")
        # With a limit for each index, backoffLimit defaults to the largest integer.
        is_per_index = wire.dig(spec, "backoffLimitPerIndex") is not None
        return RestartCounts(
            budget=None if is_per_index else wire.integer(spec, "backoffLimit"),
            failed_pods=(wire.integer(row, "status", "failed") or 0) + len(uncounted),
            ignores_some=any(rule.get("action") == "Ignore" for rule in rules),
        )

    def waiting_since(self, row: Row) -> datetime | None:
        """A Job that has lost all of its pods last changed its status when the last one went."""
        since = super().waiting_since(row)
        if self.is_suspended(row) or wire.integer(row, "status", "active") or not self.has_run(row):
            return since
        return max(filter(None, (since, _status_written(row))), default=None)

    def has_run(self, row: Row) -> bool:
        """An ignored failure is not counted, and shows only as a late change of the status."""
        if super().has_run(row):
            return True
        started, written = wire.moment(row, "status", "startTime"), _status_written(row)
        is_between_pods = not (self.ending(row) or wire.integer(row, "status", "active"))
        has_changed = bool(started and written and written - started > _FIRST_WRITES)
        return self.restarts(row).ignores_some and is_between_pods and has_changed


def _status_written(row: Row) -> datetime | None:
    writes = wire.rows(row, "metadata", "managedFields")
    times = (wire.moment(each, "time") for each in writes if each.get("subresource") == "status")
    return max(filter(None, times), default=None)


JOB = BatchJob("Job", "batch", controller=BUILT_IN_CONTROLLERS)
POD = BarePod("Pod", "", aliases=("po",))

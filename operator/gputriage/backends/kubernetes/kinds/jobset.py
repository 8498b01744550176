"""JobSet."""

from gputriage.backends import wire
from gputriage.backends.kubernetes.kinds.base import Kind, Replicas, RestartCounts, replicas_in
from gputriage.backends.kubernetes.kinds.batch import JOB, pods_at_once
from gputriage.backends.wire import Row


class JobSet(Kind):
    is_a_gang = True
    to_outlast_disruptions = "raise failurePolicy.maxRestarts"

    def replicas(self, row: Row) -> Replicas:
        jobs = wire.rows(row, "spec", "replicatedJobs")
        specs = [(replicas_in(job), wire.dig(job, "template", "spec")) for job in jobs]
        sets = [(copies * pods_at_once(spec), wire.dig(spec, "template")) for copies, spec in specs]
        if any(job.get("dependsOn") for job in jobs):
            # The jobs run in stages. The largest does the work, or the last if there is a tie.
            return [max(reversed(sets), key=lambda each: each[0])]
        return sets

    def restarts(self, row: Row) -> RestartCounts:
        status, policy = row.get("status"), wire.dig(row, "spec", "failurePolicy")
        total = wire.integer(status, "restarts") or 0
        counted = wire.integer(status, "restartsCountTowardsMax")
        if counted is None:
            # A count of 0 is left out, and so is the field in releases that excuse nothing.
            actions = (wire.text(rule, "action") for rule in wire.rows(policy, "rules"))
            counted = 0 if any("IgnoreMaxRestarts" in each for each in actions) else total
        total += _of_single_jobs(status, "jobRestarts")
        counted += _of_single_jobs(status, "jobRestartsCountTowardsMax")
        return RestartCounts(wire.integer(policy, "maxRestarts"), counted, max(0, total - counted))


def _of_single_jobs(status: object, key: str) -> int:
    lists = (each.get(key) for each in wire.rows(status, "replicatedJobsStatus"))
    return sum(n for each in lists if isinstance(each, list) for n in each if isinstance(n, int))


JOB_SET = JobSet("JobSet", "jobset.x-k8s.io", ("js",), (JOB,), "jobset-controller")

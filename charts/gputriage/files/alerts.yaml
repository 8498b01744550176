# What each alert means. templates/_alerts.tpl makes rules of these, with the timings in values.yaml.
#
# An alert fires for each combination of the `by` labels whose `value` is above 0. Those labels
# never name a pod, so that an alert stays the same one when the operator moves. It is held while
# the operator is away, for as long as `series` was recently seen.
- alert: GpuPoolStuck
  by: backend, pool
  value: gputriage_pool_verdict{verdict="STUCK"}
  series: gputriage_pool_verdict
  summary: A GPU pool is stuck.
  description: >-
    The pool {{ $labels.pool }} on the backend {{ $labels.backend }} cannot start work, and not
    because it is full. `kubectl get dr -A -o wide` says why.

- alert: GpuPoolGpusLost
  by: backend, pool
  value: gputriage_pool_gpus{state="total"} - ignoring (state) gputriage_pool_gpus{state="allocatable"}
  series: gputriage_pool_gpus
  summary: GPUs are lost to unhealthy nodes.
  description: >-
    The pool {{ $labels.pool }} on the backend {{ $labels.backend }} has GPUs on nodes that are
    down or cordoned.

# One alert a backend: an outage makes every pool UNKNOWN at once.
- alert: GpuPoolUnknown
  by: backend
  value: gputriage_pool_verdict{verdict="UNKNOWN"} or gputriage_cluster_verdict{verdict="UNKNOWN"}
  series: gputriage_cluster_verdict
  summary: GPU pools cannot be judged.
  description: >-
    Some or all pools on the backend {{ $labels.backend }} are UNKNOWN, and would not page if they
    were stuck. `kubectl get diagnosisbackend {{ $labels.backend }} -o wide` may say why.

# A node that is down raises GpuPoolGpusLost. One that cannot be read just now is not repaired.
- alert: GpuNodeFaulty
  by: backend, node
  value: >-
    gputriage_node_verdict{verdict="FAILED", reason!="NodeNotReady"}
    or (gputriage_node_verdict{verdict="UNKNOWN"} and on (backend, node) ALERTS{alertname="GpuNodeFaulty"})
  series: gputriage_node_verdict
  summary: A GPU node is faulty.
  description: >-
    The node {{ $labels.node }} has a proved fault, and may still be taking work.
    `kubectl triage node/{{ $labels.node }} --backend {{ $labels.backend }}` says what to do.

- alert: GpusIdleWhileWorkWaits
  by: backend, pool
  value: gputriage_pool_wanted_idle_gpus
  series: gputriage_pool_wanted_idle_gpus
  summary: GPUs are held idle while work waits for them.
  description: >-
    In the pool {{ $labels.pool }}, work waits for room while GPUs are held idle.
    `kubectl triage usage --backend {{ $labels.backend }}` says who waits and who holds them.

- alert: GpuJobHung
  by: request_namespace, request
  value: gputriage_request_verdict{verdict="HUNG"}
  series: gputriage_request_verdict
  summary: A job holds its GPUs and makes no progress.
  description: >-
    The job is hung. `kubectl triage -n {{ $labels.request_namespace }} {{ $labels.request }}`
    shows the evidence.

# A cluster check is STUCK too when a pool is, but only a watch counts jobs.
- alert: GpuWatchStuck
  by: request_namespace, request
  value: gputriage_request_verdict{verdict="STUCK"} and on (request_namespace, request) gputriage_watch_jobs
  series: gputriage_watch_jobs
  summary: A watched batch of jobs is dead.
  description: >-
    Every unfinished job is hung or is not being started.
    `kubectl triage -n {{ $labels.request_namespace }} {{ $labels.request }}` lists them.

- alert: GpuWatchJobsHung
  by: request_namespace, request
  value: gputriage_watch_jobs{state="hung"}
  series: gputriage_watch_jobs
  summary: Watched jobs hold their GPUs and make no progress.
  description: >-
    At least one job is hung.
    `kubectl triage -n {{ $labels.request_namespace }} {{ $labels.request }}` lists them.

- alert: GpuTriageRequestUnknown
  by: request_namespace, request
  value: gputriage_request_verdict{verdict="UNKNOWN"}
  series: gputriage_request_verdict
  summary: A periodic request gets no answer.
  description: >-
    Its verdict is UNKNOWN.
    `kubectl triage -n {{ $labels.request_namespace }} {{ $labels.request }}` says why.

# Only where a periodic cluster check should keep it fresh, and GpuPoolUnknown does not say it all.
- alert: GpuTriageStale
  by: backend
  value: >-
    (time() - gputriage_last_success_timestamp_seconds > bool STALE_SECONDS)
    and on (backend) gputriage_cluster_verdict{verdict="UNKNOWN"} == 0
  series: gputriage_last_success_timestamp_seconds
  summary: Pool verdicts are out of date.
  description: The backend {{ $labels.backend }} still has verdicts, but has not been read lately.

- alert: GpuTriageAbsent
  expr: absent(gputriage_leader == 1)
  summary: No gputriage operator is at work.
  description: Prometheus scrapes no active operator, so a pool that gets stuck now will not page.

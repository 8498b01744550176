# Generated from the chart by `make generate`. Do not edit.
groups:
- name: gputriage
  rules:
  - alert: GpuPoolStuck
    annotations:
      description: The pool {{ $labels.pool }} on the backend {{ $labels.backend }} cannot start work,
        and not because it is full. `kubectl get dr -A -o wide` says why.
      runbook_url: docs/metrics.md#gpupoolstuck
      summary: A GPU pool is stuck.
    expr: |-
      (
        max by (backend, pool) (gputriage_pool_verdict{verdict="STUCK"})
        or (
          max by (backend, pool) (ALERTS{alertname="GpuPoolStuck"})
          and on (backend, pool) last_over_time(gputriage_pool_verdict[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 5m
    labels:
      severity: critical
  - alert: GpuPoolGpusLost
    annotations:
      description: The pool {{ $labels.pool }} on the backend {{ $labels.backend }} has GPUs on nodes
        that are down or cordoned.
      runbook_url: docs/metrics.md#gpupoolgpuslost
      summary: GPUs are lost to unhealthy nodes.
    expr: |-
      (
        max by (backend, pool) (gputriage_pool_gpus{state="total"} - ignoring (state) gputriage_pool_gpus{state="allocatable"})
        or (
          max by (backend, pool) (ALERTS{alertname="GpuPoolGpusLost"})
          and on (backend, pool) last_over_time(gputriage_pool_gpus[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 30m
    labels:
      severity: warning
  - alert: GpuPoolUnknown
    annotations:
      description: Some or all pools on the backend {{ $labels.backend }} are UNKNOWN, and would not page
        if they were stuck. `kubectl get diagnosisbackend {{ $labels.backend }} -o wide` may say why.
      runbook_url: docs/metrics.md#gpupoolunknown
      summary: GPU pools cannot be judged.
    expr: |-
      (
        max by (backend) (gputriage_pool_verdict{verdict="UNKNOWN"} or gputriage_cluster_verdict{verdict="UNKNOWN"})
        or (
          max by (backend) (ALERTS{alertname="GpuPoolUnknown"})
          and on (backend) last_over_time(gputriage_cluster_verdict[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 10m
    labels:
      severity: warning
  - alert: GpuNodeFaulty
    annotations:
      description: The node {{ $labels.node }} has a proved fault, and may still be taking work. `kubectl
        triage node/{{ $labels.node }} --backend {{ $labels.backend }}` says what to do.
      runbook_url: docs/metrics.md#gpunodefaulty
      summary: A GPU node is faulty.
    expr: |-
      (
        max by (backend, node) (gputriage_node_verdict{verdict="FAILED", reason!="NodeNotReady"} or (gputriage_node_verdict{verdict="UNKNOWN"} and on (backend, node) ALERTS{alertname="GpuNodeFaulty"}))
        or (
          max by (backend, node) (ALERTS{alertname="GpuNodeFaulty"})
          and on (backend, node) last_over_time(gputriage_node_verdict[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 15m
    labels:
      severity: warning
  - alert: GpusIdleWhileWorkWaits
    annotations:
      description: In the pool {{ $labels.pool }}, work waits for room while GPUs are held idle. `kubectl
        triage usage --backend {{ $labels.backend }}` says who waits and who holds them.
      runbook_url: docs/metrics.md#gpusidlewhileworkwaits
      summary: GPUs are held idle while work waits for them.
    expr: |-
      (
        max by (backend, pool) (gputriage_pool_wanted_idle_gpus)
        or (
          max by (backend, pool) (ALERTS{alertname="GpusIdleWhileWorkWaits"})
          and on (backend, pool) last_over_time(gputriage_pool_wanted_idle_gpus[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 30m
    labels:
      severity: warning
  - alert: GpuJobHung
    annotations:
      description: The job is hung. `kubectl triage -n {{ $labels.request_namespace }} {{ $labels.request
        }}` shows the evidence.
      runbook_url: docs/metrics.md#gpujobhung
      summary: A job holds its GPUs and makes no progress.
    expr: |-
      (
        max by (request_namespace, request) (gputriage_request_verdict{verdict="HUNG"})
        or (
          max by (request_namespace, request) (ALERTS{alertname="GpuJobHung"})
          and on (request_namespace, request) last_over_time(gputriage_request_verdict[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 5m
    labels:
      severity: warning
  - alert: GpuWatchStuck
    annotations:
      description: Every unfinished job is hung or is not being started. `kubectl triage -n {{ $labels.request_namespace
        }} {{ $labels.request }}` lists them.
      runbook_url: docs/metrics.md#gpuwatchstuck
      summary: A watched batch of jobs is dead.
    expr: |-
      (
        max by (request_namespace, request) (gputriage_request_verdict{verdict="STUCK"} and on (request_namespace, request) gputriage_watch_jobs)
        or (
          max by (request_namespace, request) (ALERTS{alertname="GpuWatchStuck"})
          and on (request_namespace, request) last_over_time(gputriage_watch_jobs[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 5m
    labels:
      severity: warning
  - alert: GpuWatchJobsHung
    annotations:
      description: At least one job is hung. `kubectl triage -n {{ $labels.request_namespace }} {{ $labels.request
        }}` lists them.
      runbook_url: docs/metrics.md#gpuwatchjobshung
      summary: Watched jobs hold their GPUs and make no progress.
    expr: |-
      (
        max by (request_namespace, request) (gputriage_watch_jobs{state="hung"})
        or (
          max by (request_namespace, request) (ALERTS{alertname="GpuWatchJobsHung"})
          and on (request_namespace, request) last_over_time(gputriage_watch_jobs[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 5m
    labels:
      severity: warning
  - alert: GpuTriageRequestUnknown
    annotations:
      description: Its verdict is UNKNOWN. `kubectl triage -n {{ $labels.request_namespace }} {{ $labels.request
        }}` says why.
      runbook_url: docs/metrics.md#gputriagerequestunknown
      summary: A periodic request gets no answer.
    expr: |-
      (
        max by (request_namespace, request) (gputriage_request_verdict{verdict="UNKNOWN"})
        or (
          max by (request_namespace, request) (ALERTS{alertname="GpuTriageRequestUnknown"})
          and on (request_namespace, request) last_over_time(gputriage_request_verdict[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 30m
    labels:
      severity: info
  - alert: GpuTriageStale
    annotations:
      description: The backend {{ $labels.backend }} still has verdicts, but has not been read lately.
      runbook_url: docs/metrics.md#gputriagestale
      summary: Pool verdicts are out of date.
    expr: |-
      (
        max by (backend) ((time() - gputriage_last_success_timestamp_seconds > bool 900) and on (backend) gputriage_cluster_verdict{verdict="UNKNOWN"} == 0)
        or (
          max by (backend) (ALERTS{alertname="GpuTriageStale"})
          and on (backend) last_over_time(gputriage_last_success_timestamp_seconds[15m])
          unless on () (gputriage_leader == 1)
        )
      ) > 0
    for: 5m
    labels:
      severity: warning
  - alert: GpuTriageAbsent
    annotations:
      description: Prometheus scrapes no active operator, so a pool that gets stuck now will not page.
      runbook_url: docs/metrics.md#gputriageabsent
      summary: No gputriage operator is at work.
    expr: absent(gputriage_leader == 1)
    for: 10m
    labels:
      severity: warning

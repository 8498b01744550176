# Generated from the chart by `make generate`. Do not edit.
apiVersion: v1
kind: ConfigMap
metadata:
  name: gputriage-dashboard
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
    grafana_dashboard: '1'
data:
  gputriage.json: '{"description":"Which GPU pools are stuck, and which are merely full.","graphTooltip":1,"panels":[{"collapsed":false,"gridPos":{"h":1,"w":24,"x":0,"y":0},"id":1,"title":"Pools","type":"row"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"STUCK
    needs a person. DEGRADED is a pool that is full or short of nodes.","fieldConfig":{"defaults":{"color":{"fixedColor":"text","mode":"fixed"},"custom":{"fillOpacity":80,"lineWidth":0},"mappings":[{"options":{"1":{"color":"green","text":"HEALTHY"},"2":{"color":"yellow","text":"DEGRADED"},"3":{"color":"#808080","text":"UNKNOWN"},"4":{"color":"red","text":"STUCK"}},"type":"value"}]},"overrides":[]},"gridPos":{"h":8,"w":24,"x":0,"y":1},"id":2,"options":{"legend":{"showLegend":false},"mergeValues":true,"showValue":"auto"},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"1
    * (max by (backend, pool) (gputriage_pool_verdict{backend=~\"$backend\", pool=~\"$pool\", verdict=\"HEALTHY\"})
    == 1)\nor 2 * (max by (backend, pool) (gputriage_pool_verdict{backend=~\"$backend\", pool=~\"$pool\",
    verdict=\"DEGRADED\"}) == 1)\nor 3 * (max by (backend, pool) (gputriage_pool_verdict{backend=~\"$backend\",
    pool=~\"$pool\", verdict=\"UNKNOWN\"}) == 1)\nor 4 * (max by (backend, pool) (gputriage_pool_verdict{backend=~\"$backend\",
    pool=~\"$pool\", verdict=\"STUCK\"}) == 1)","legendFormat":"{{backend}}/{{pool}}","refId":"A"}],"title":"Verdicts","type":"state-timeline"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Over
    the chosen pools. Total minus allocatable is lost to unhealthy nodes.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"none"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":9},"id":3,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"sum
    by (state) (max by (backend, pool, state) (gputriage_pool_gpus{backend=~\"$backend\", pool=~\"$pool\"}))","legendFormat":"{{state}}","refId":"A"}],"title":"GPUs
    by state","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Those
    inspected. SCHEDULER_SUSPECT ones fit on free GPUs and wait with no reason given.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"none"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":9},"id":4,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"sum
    by (class) (max by (backend, pool, class) (gputriage_pool_pending_workloads{backend=~\"$backend\",
    pool=~\"$pool\"}))","legendFormat":"{{class}}","refId":"A"}],"title":"Pending workloads by class","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"How
    long each pool''s oldest pending workload has waited.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"s"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":17},"id":5,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"max
    by (backend, pool) (gputriage_pool_oldest_pending_seconds{backend=~\"$backend\", pool=~\"$pool\"})","legendFormat":"{{backend}}/{{pool}}","refId":"A"}],"title":"Longest
    wait","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Nodes
    that are down or cordoned.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"none"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":17},"id":6,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"max
    by (backend, pool) (gputriage_pool_unhealthy_nodes{backend=~\"$backend\", pool=~\"$pool\"})","legendFormat":"{{backend}}/{{pool}}","refId":"A"}],"title":"Unhealthy
    nodes","type":"timeseries"},{"collapsed":false,"gridPos":{"h":1,"w":24,"x":0,"y":25},"id":7,"title":"Jobs
    and watches","type":"row"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"The
    verdict of each cluster check, job and watch that runs on an interval.","fieldConfig":{"defaults":{"color":{"fixedColor":"text","mode":"fixed"},"custom":{"fillOpacity":80,"lineWidth":0},"mappings":[{"options":{"1":{"color":"green","text":"HEALTHY"},"2":{"color":"yellow","text":"DEGRADED"},"3":{"color":"#808080","text":"UNKNOWN"},"4":{"color":"red","text":"STUCK"},"5":{"color":"blue","text":"QUEUED"},"6":{"color":"dark-red","text":"HUNG"},"7":{"color":"orange","text":"FAILED"},"8":{"color":"purple","text":"STOPPED"},"9":{"color":"dark-green","text":"SUCCEEDED"}},"type":"value"}]},"overrides":[]},"gridPos":{"h":8,"w":24,"x":0,"y":26},"id":8,"options":{"legend":{"showLegend":false},"mergeValues":true,"showValue":"auto"},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"1
    * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"HEALTHY\"}) == 1)\nor 2 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"DEGRADED\"}) == 1)\nor 3 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"UNKNOWN\"}) == 1)\nor 4 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"STUCK\"}) == 1)\nor 5 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"QUEUED\"}) == 1)\nor 6 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"HUNG\"}) == 1)\nor 7 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"FAILED\"}) == 1)\nor 8 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"STOPPED\"}) == 1)\nor 9 * (max by (request_namespace, request) (gputriage_request_verdict{request_namespace=~\"$namespace\",
    verdict=\"SUCCEEDED\"}) == 1)","legendFormat":"{{request_namespace}}/{{request}}","refId":"A"}],"title":"Periodic
    requests","type":"state-timeline"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Summed
    over watches, so a job under two watches counts twice.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"none"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":34},"id":9,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"sum
    by (state) (max by (request_namespace, request, state) (gputriage_watch_jobs{request_namespace=~\"$namespace\"}))","legendFormat":"{{state}}","refId":"A"}],"title":"Watched
    jobs by state","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"For
    each watch. `kubectl triage` on the watch lists them, with their causes.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"none"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":34},"id":10,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"max
    by (request_namespace, request, state) (gputriage_watch_jobs{request_namespace=~\"$namespace\", state=~\"failed|hung\"})","legendFormat":"{{request_namespace}}/{{request}}
    {{state}}","refId":"A"}],"title":"Failed and hung jobs","type":"timeseries"},{"collapsed":false,"gridPos":{"h":1,"w":24,"x":0,"y":42},"id":11,"title":"The
    operator","type":"row"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"It
    should stay under the interval of the backend''s most frequent request.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"s"},"overrides":[]},"gridPos":{"h":8,"w":8,"x":0,"y":43},"id":12,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"time()
    - max by (backend) (gputriage_last_success_timestamp_seconds{backend=~\"$backend\"})","legendFormat":"{{backend}}","refId":"A"}],"title":"Age
    of the last answer","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"By
    HTTP status class; error is a call that got no reply.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"reqps"},"overrides":[]},"gridPos":{"h":8,"w":8,"x":8,"y":43},"id":13,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"sum
    by (backend, outcome) (rate(gputriage_backend_calls_total{backend=~\"$backend\"}[$__rate_interval]))","legendFormat":"{{backend}}
    {{outcome}}","refId":"A"}],"title":"Calls to the platforms","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"From
    the start of a run to its written status, over 15 minutes.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"s"},"overrides":[]},"gridPos":{"h":8,"w":8,"x":16,"y":43},"id":14,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"histogram_quantile(0.50,
    sum by (le) (rate(gputriage_run_duration_seconds_bucket[15m])))","legendFormat":"p50","refId":"A"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"histogram_quantile(0.99,
    sum by (le) (rate(gputriage_run_duration_seconds_bucket[15m])))","legendFormat":"p99","refId":"B"}],"title":"Run
    duration","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Exactly
    one pod should be active.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"none"},"overrides":[]},"gridPos":{"h":8,"w":8,"x":0,"y":51},"id":15,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"count(gputriage_build_info)","legendFormat":"pods","refId":"A"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"sum(gputriage_leader)","legendFormat":"active
    pods","refId":"B"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"sum(gputriage_queue_depth)","legendFormat":"runs
    under way","refId":"C"}],"title":"Pods and runs","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Resident,
    for each pod.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"bytes"},"overrides":[]},"gridPos":{"h":8,"w":8,"x":8,"y":51},"id":16,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"process_resident_memory_bytes
    and on (job, instance) gputriage_build_info","legendFormat":"{{instance}}","refId":"A"}],"title":"Memory","type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Of
    one core, which is the most that the operator can use.","fieldConfig":{"defaults":{"custom":{"fillOpacity":8},"min":0,"unit":"percentunit"},"overrides":[]},"gridPos":{"h":8,"w":8,"x":16,"y":51},"id":17,"options":{"tooltip":{"mode":"multi","sort":"desc"}},"targets":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"expr":"rate(process_cpu_seconds_total[$__rate_interval])
    and on (job, instance) gputriage_build_info","legendFormat":"{{instance}}","refId":"A"}],"title":"CPU","type":"timeseries"}],"refresh":"1m","schemaVersion":39,"tags":["gpu","gputriage"],"templating":{"list":[{"label":"Data
    source","name":"datasource","query":"prometheus","type":"datasource"},{"allValue":".*","current":{"text":"All","value":"$__all"},"datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":true,"label":"Backend","multi":true,"name":"backend","query":"label_values(gputriage_backend_calls_total,
    backend)","refresh":2,"sort":1,"type":"query"},{"allValue":".*","current":{"text":"All","value":"$__all"},"datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":true,"label":"Pool","multi":true,"name":"pool","query":"label_values(gputriage_pool_verdict{backend=~\"$backend\"},
    pool)","refresh":2,"sort":1,"type":"query"},{"allValue":".*","current":{"text":"All","value":"$__all"},"datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":true,"label":"Namespace","multi":true,"name":"namespace","query":"label_values(gputriage_request_verdict,
    request_namespace)","refresh":2,"sort":1,"type":"query"}]},"time":{"from":"now-6h","to":"now"},"title":"gputriage","uid":"gputriage"}'
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: gputriage
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
spec:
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
        description: Some or all pools on the backend {{ $labels.backend }} are UNKNOWN, and would not
          page if they were stuck. `kubectl get diagnosisbackend {{ $labels.backend }} -o wide` may say
          why.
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
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: gputriage
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: gputriage
      app.kubernetes.io/instance: gputriage
  endpoints:
  - port: metrics
    path: /metrics
    interval: 30s

gputriage.__version__:
  parameters: []
  attributes: []
gputriage.cli.main.main:
  parameters: []
  attributes: []
gputriage.cli.main.kubectl_triage:
  parameters: []
  attributes: []
gputriage.engine.Engine:
  parameters:
  - self
  - read_secret
  - limits
  - share_seconds
  attributes:
  - diagnose
  - forget
  - probe
gputriage.backends.base.Backend:
  parameters: []
  attributes: []
gputriage.backends.base.JobSource:
  parameters: []
  attributes: []
gputriage.model.backend.DiagnosisBackend:
  parameters: []
  attributes:
  - api_version
  - kind
  - metadata
  - spec
  - status
gputriage.model.backend.BackendSpec:
  parameters: []
  attributes:
  - access
  - dlc
  - kubernetes
  - platform
  - requests_per_second
  - runai
gputriage.model.backend.BackendStatus:
  parameters: []
  attributes:
  - conditions
  - observed_generation
  - platform
gputriage.model.backend.AccessRule:
  parameters: []
  attributes:
  - cluster
  - logs
  - namespaces
  - projects
gputriage.model.backend.RunaiSpec:
  parameters: []
  attributes:
  - allow_insecure
  - ca_bundle
  - cluster_id
  - logs_backend
  - secret_name
  - url
gputriage.model.backend.DlcSpec:
  parameters: []
  attributes:
  - endpoints
  - region
  - secret_name
  - vpc
  - workspace_id
gputriage.model.backend.DlcEndpoints:
  parameters: []
  attributes:
  - dlc
  - sts
  - studio
gputriage.model.backend.KubernetesSpec:
  parameters: []
  attributes:
  - pool_label
gputriage.model.request.DiagnosisRequest:
  parameters: []
  attributes:
  - api_version
  - kind
  - metadata
  - rerun_token
  - spec
  - status
gputriage.model.request.RequestSpec:
  parameters: []
  attributes:
  - backend
  - cluster
  - fail_on
  - fails_on
  - interval
  - is_about_the_cluster
  - job
  - period
  - suspend
  - target
  - ttl_seconds_after_finished
  - watch
gputriage.model.request.ClusterTarget:
  parameters: []
  attributes:
  - pending_sample
  - pending_threshold
  - pools
gputriage.model.request.JobTarget:
  parameters: []
  attributes:
  - hang_threshold
  - id
  - name
  - project
  - scenario
gputriage.model.request.WatchTarget:
  parameters: []
  attributes:
  - hang_threshold
  - job
  - keep
  - name_prefix
  - pending_threshold
  - project
  - since
gputriage.model.request.RERUN_ANNOTATION:
  parameters: []
  attributes: []
gputriage.model.request.WATCH_LABEL:
  parameters: []
  attributes: []
gputriage.model.request.LONGEST_JOB_ID:
  parameters: []
  attributes: []
gputriage.model.status.Answer:
  parameters: []
  attributes:
  - as_of
  - cluster
  - findings
  - gaps
  - job
  - omitted
  - reason
  - summary
  - verdict
  - watch
gputriage.model.status.Diagnosis:
  parameters: []
  attributes:
  - as_of
  - cluster
  - findings
  - gaps
  - job
  - omitted
  - reason
  - summary
  - unknown
  - verdict
  - watch
gputriage.model.status.RequestStatus:
  parameters: []
  attributes:
  - as_of
  - cluster
  - conditions
  - failing_since
  - findings
  - gaps
  - has_answer
  - job
  - last_handled_rerun
  - last_run_time
  - observed_generation
  - omitted
  - reason
  - summary
  - verdict
  - watch
gputriage.model.grant.Grant:
  parameters:
  - cluster
  - projects
  - log_projects
  attributes:
  - cluster
  - log_projects
  - projects
  - sees
  - sees_every_project
  - sees_logs
  - sole_project
gputriage.model.grant.EVERY:
  parameters: []
  attributes: []
gputriage.model.grant.EVERYTHING:
  parameters: []
  attributes: []
gputriage.model.watch_result.WatchResult:
  parameters: []
  attributes:
  - dead
  - failed
  - hang_check
  - problem_counts
  - problems
  - queued
  - running
  - stopped
  - succeeded
  - total
  - was_dead
gputriage.model.watch_result.Problem:
  parameters: []
  attributes:
  - id
  - key
  - kind
  - message
  - name
  - node
  - reason
  - request
  - since
  - verdict
gputriage.model.watch_result.ProblemKind:
  parameters: []
  attributes:
  - CRASH_LOOPING
  - FAILED
  - HUNG
  - NEVER_STARTED
  - QUEUED_TOO_LONG
  - STARTUP_SLOW
gputriage.model.watch_result.HangCoverage:
  parameters: []
  attributes:
  - covered
  - eligible
  - oldest_check_seconds
  - worst_case_seconds
gputriage.model.job_evidence.JobPod:
  parameters:
  - name
  - status
  - rank
  - node
  - node_trouble
  - sub_status
  - exit_code
  - message
  - started
  - finished
  - blamed
  - earlier
  - handle
  attributes:
  - blamed
  - earlier
  - exit_code
  - finished
  - handle
  - message
  - name
  - node
  - node_trouble
  - rank
  - started
  - status
  - sub_status
gputriage.model.job_evidence.PodReport:
  parameters:
  - pod
  - log
  - events
  attributes:
  - events
  - log
  - pod
gputriage.model.cluster_evidence.Message:
  parameters:
  - source
  - text
  - code
  - time
  - warning
  attributes:
  - code
  - source
  - text
  - time
  - warning
gputriage.transport.client.Limits:
  parameters:
  - call_seconds
  - body_bytes
  - attempts
  - backoff_seconds
  - connections
  - longest_wait_seconds
  - longest_pause_seconds
  attributes:
  - attempts
  - backoff_seconds
  - body_bytes
  - call_seconds
  - connections
  - longest_pause_seconds
  - longest_wait_seconds
gputriage.rules.failure.Cause:
  parameters:
  - category
  - confidence
  - reason
  - message
  - pod
  - quotes
  - next
  - only_fallout
  attributes: []
gputriage.rules.failure.FailureScanner:
  parameters:
  - self
  attributes:
  - feed
  - hits
gputriage.rules.failure.Role:
  parameters: []
  attributes:
  - CAUSE
  - CLUE
  - CONTEXT
  - FALLOUT
  - GENERAL
  - NOISE
  - SUSPECT
  - WRAPPER
gputriage.rules.failure.Signature:
  parameters:
  - reason
  - category
  - role
  - meaning
  - next
  - match
  - platform
  - raised
  - unless
  - exit_codes
  - explains
  - tentative
  - last_resort
  - any_level
  - blocks_start
  - whole_job
  - decisive
  - example
  - counterexample
  attributes:
  - any_level
  - blocks_start
  - category
  - counterexample
  - decisive
  - example
  - exit_codes
  - explains
  - last_resort
  - match
  - meaning
  - next
  - platform
  - raised
  - reason
  - role
  - tentative
  - unless
  - whole_job
gputriage.rules.failure.cause_in_logs:
  parameters:
  - logs
  attributes: []
gputriage.rules.failure.first_cause:
  parameters:
  - reason_code
  - reason_message
  - job_events
  - pods
  attributes: []
gputriage.rules.failure.is_decisive:
  parameters:
  - reason_code
  attributes: []
gputriage.rules.failure.signatures:
  parameters: []
  attributes:
  - cache_parameters
gputriage.rules.progress.Progress:
  parameters:
  - result
  - reason
  - rating
  - message
  - quotes
  attributes:
  - quotes
gputriage.rules.progress.ProgressScanner:
  parameters:
  - self
  attributes:
  - feed
  - result
gputriage.rules.progress.read_progress:
  parameters:
  - lines
  attributes: []
gputriage.rules.messages.Reading:
  parameters:
  - pending_class
  - reason
  - scheduling
  - short_of
  - partial_mismatch
  - hypothetical
  - pool
  attributes:
  - hypothetical
  - partial_mismatch
  - pending_class
  - pool
  - reason
  - scheduling
  - short_of
gputriage.rules.messages.counted_reasons:
  parameters:
  - text
  attributes: []
gputriage.rules.messages.read_message:
  parameters:
  - text
  - code
  attributes: []
gputriage.simulator.runai.SCENARIO_NAMES:
  parameters: []
  attributes: []
gputriage.simulator.runai.RunaiSimulator:
  parameters:
  - self
  - scenario
  - version
  - serving
  attributes:
  - load
  - routes
gputriage.simulator.runai.Scenario:
  parameters: []
  attributes:
  - clusters
  - nodes
  - pools
  - quotas
  - utilization
  - workloads
gputriage.simulator.runai.large:
  parameters:
  - nodes
  - pools
  - pending
  attributes: []
gputriage.simulator.runai.load_scenario:
  parameters:
  - name
  attributes: []
gputriage.simulator.dlc.SCENARIO_NAMES:
  parameters: []
  attributes: []
gputriage.simulator.dlc.DlcSimulator:
  parameters:
  - self
  - scenario
  - serving
  attributes:
  - load
  - routes
gputriage.simulator.dlc.Job:
  parameters: []
  attributes:
  - command
  - ecs_spec
  - ended
  - events
  - fields
  - gpu_usage
  - gpus
  - has_aimaster
  - id
  - key
  - log
  - minutes
  - name
  - pods
  - queue_fields
  - quota
  - reason_code
  - reason_message
  - restart_budget
  - sanity_check
  - status
  - user_quota
  - waited
  - was_placed
  - workers
  - workspace
gputriage.simulator.dlc.Scenario:
  parameters: []
  attributes:
  - caps_keep
  - gpus_a_pod
  - has_diagnosis
  - instance_types
  - job
  - jobs
  - quota
  - quotas
gputriage.simulator.dlc.load_scenario:
  parameters:
  - name
  attributes: []

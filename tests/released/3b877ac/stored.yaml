- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisBackend
  metadata:
    creationTimestamp: '2026-12-25T23:16:55Z'
    generation: 1
    name: default
    resourceVersion: '210'
    uid: 3b0609b0-bd53-4e9b-b407-36a60d7cdc44
  spec:
    requestsPerSecond: 20
    runai:
      allowInsecure: false
      secretName: simulated-runai
      url: http://127.0.0.1:40649
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T23:16:58Z'
      message: Run:ai cluster lab (93221e6a-e693-5a99-813e-950e96557938) is connected
      observedGeneration: 1
      reason: Connected
      status: 'True'
      type: Ready
    observedGeneration: 1
    platform: runai
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRequest
  metadata:
    creationTimestamp: '2026-12-25T23:16:55Z'
    generation: 1
    name: batch
    namespace: default
    resourceVersion: '222'
    uid: 83704d9c-100c-4ba1-8e6d-27de66169435
  spec:
    backend: default
    interval: 1h
    suspend: false
    watch:
      hangThreshold: 30m
      keep: 168h
      pendingThreshold: 15m
      project: vision
      since: 24h
  status:
    asOf: '2026-12-25T23:16:59Z'
    conditions:
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'DEGRADED: 1 of 3 jobs is unfinished; 2 jobs failed, 1 job has been queued too long'
      observedGeneration: 1
      reason: JobsHaveProblems
      status: 'True'
      type: Evaluated
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'DEGRADED: 1 of 3 jobs is unfinished; 2 jobs failed, 1 job has been queued too long'
      observedGeneration: 1
      reason: JobsHaveProblems
      status: 'False'
      type: Healthy
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'DEGRADED: 1 of 3 jobs is unfinished; 2 jobs failed, 1 job has been queued too long'
      observedGeneration: 1
      reason: JobsHaveProblems
      status: 'True'
      type: Ready
    findings:
    - evidence:
      - source: job segmenter
        text: 'segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
      message: '2 jobs failed on the node train-3 (Evicted): segmenter, tracker'
      next: Read the child request that watch.problems names for each job
      reason: Evicted
      severity: Critical
      subject: jobs/Failed/Evicted
    - evidence:
      - source: job detector
        text: 'detector waits: its selector, affinity or tolerations rule out every node; it is pinned to node type h100'
      message: '1 job has been queued too long (PlacementMismatch): detector'
      next: Read the child request that watch.problems names for each job
      reason: PlacementMismatch
      severity: Warning
      subject: jobs/QueuedTooLong/PlacementMismatch
    gaps: []
    lastRunTime: '2026-12-25T23:17:00Z'
    observedGeneration: 1
    reason: JobsHaveProblems
    summary: 1 of 3 jobs is unfinished; 2 jobs failed, 1 job has been queued too long
    verdict: DEGRADED
    watch:
      dead: 0
      failed: 2
      problemCounts:
        Failed: 2
        QueuedTooLong: 1
      problems:
      - id: ac81aa65-9c2b-513e-b6b7-5df9ae86efda
        kind: Failed
        message: 'segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
        name: segmenter
        node: train-3
        reason: Evicted
        request: batch-12580910b4
        since: '2026-12-25T22:26:52Z'
        verdict: FAILED
      - id: 4cfbc264-5849-52df-85da-8affe14b38d4
        kind: Failed
        message: 'tracker failed (Resource): in pod tracker-0 on node train-3 (now unhealthy), the pod was evicted'
        name: tracker
        node: train-3
        reason: Evicted
        request: batch-a13b8a6d41
        since: '2026-12-25T22:26:52Z'
        verdict: FAILED
      - id: 89d99fc8-cc36-5316-ba3f-2bbad8aaf753
        kind: QueuedTooLong
        message: 'detector waits: its selector, affinity or tolerations rule out every node; it is pinned to node type h100'
        name: detector
        reason: PlacementMismatch
        request: batch-027fab8a66
        since: '2026-12-25T22:46:52Z'
        verdict: QUEUED
      queued: 1
      running: 0
      stopped: 0
      succeeded: 0
      total: 3
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRequest
  metadata:
    creationTimestamp: '2026-12-25T23:17:00Z'
    generation: 1
    labels:
      gputriage.dev/watch: batch
    name: batch-027fab8a66
    namespace: default
    ownerReferences:
    - apiVersion: gputriage.dev/v1alpha1
      controller: true
      kind: DiagnosisRequest
      name: batch
      uid: 83704d9c-100c-4ba1-8e6d-27de66169435
    resourceVersion: '223'
    uid: efa869dd-1003-4757-8111-277e6a627a7d
  spec:
    backend: default
    failOn: []
    job:
      hangThreshold: 30m
      id: 89d99fc8-cc36-5316-ba3f-2bbad8aaf753
      name: ''
      project: ''
      scenario: Auto
    suspend: false
    ttlSecondsAfterFinished: 604800
  status:
    asOf: '2026-12-25T23:16:59Z'
    conditions:
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'QUEUED: detector waits: its selector, affinity or tolerations rule out every node; it is pinned to node type h100'
      observedGeneration: 1
      reason: PlacementMismatch
      status: 'True'
      type: Evaluated
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'QUEUED: detector waits: its selector, affinity or tolerations rule out every node; it is pinned to node type h100'
      observedGeneration: 1
      reason: PlacementMismatch
      status: Unknown
      type: Healthy
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'QUEUED: detector waits: its selector, affinity or tolerations rule out every node; it is pinned to node type h100'
      observedGeneration: 1
      reason: PlacementMismatch
      status: 'True'
      type: Ready
    findings:
    - evidence:
      - source: event Unschedulable
        text: 'no nodes with enough resources were found: 4 node(s) didn''t match Pod''s node affinity/selector.'
      message: its selector, affinity or tolerations rule out every node; it is pinned to node type h100
      next: Compare the job's selectors and tolerations with the nodes
      reason: PlacementMismatch
      severity: Warning
      subject: job/89d99fc8-cc36-5316-ba3f-2bbad8aaf753
    - evidence: []
      message: it asks for 1 pod x 2 GPUs = 2 GPUs; state Pending
      reason: QueueFacts
      severity: Info
      subject: job/89d99fc8-cc36-5316-ba3f-2bbad8aaf753
    gaps: []
    job:
      demand:
        gpus: 2
        pods: 1
      health: []
      id: 89d99fc8-cc36-5316-ba3f-2bbad8aaf753
      name: detector
      phase: Pending
      project: vision
      queue:
        checks:
        - limit: '24'
          name: ProjectQuota/train-pool
          passed: true
          resource: GPU
          used: '12'
        class: SPEC
        nodes:
        - count: 4
          reason: 'node(s) didn''t have enough resources: GPUs'
        seconds: 1807
        since: '2026-12-25T22:46:52Z'
    lastRunTime: '2026-12-25T23:17:00Z'
    observedGeneration: 1
    reason: PlacementMismatch
    summary: 'detector waits: its selector, affinity or tolerations rule out every node; it is pinned to node type h100'
    verdict: QUEUED
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRequest
  metadata:
    creationTimestamp: '2026-12-25T23:17:00Z'
    generation: 1
    labels:
      gputriage.dev/watch: batch
    name: batch-12580910b4
    namespace: default
    ownerReferences:
    - apiVersion: gputriage.dev/v1alpha1
      controller: true
      kind: DiagnosisRequest
      name: batch
      uid: 83704d9c-100c-4ba1-8e6d-27de66169435
    resourceVersion: '225'
    uid: 66233e3e-767a-423c-958d-ca9253657264
  spec:
    backend: default
    failOn: []
    job:
      hangThreshold: 30m
      id: ac81aa65-9c2b-513e-b6b7-5df9ae86efda
      name: ''
      project: ''
      scenario: Auto
    suspend: false
    ttlSecondsAfterFinished: 604800
  status:
    asOf: '2026-12-25T23:16:59Z'
    conditions:
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'True'
      type: Evaluated
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'False'
      type: Healthy
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'True'
      type: Ready
    findings:
    - evidence:
      - source: event segmenter-0
        text: 'Evicted: The pod was evicted from the unreachable node train-3'
      - source: job
        text: Job has reached the specified backoff limit
      message: In pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted
      next: Refer questions of quota and allocation to the platform administrator
      reason: Evicted
      severity: Critical
      subject: job/ac81aa65-9c2b-513e-b6b7-5df9ae86efda
    - evidence: []
      message: 'it ran on a node that is now unhealthy: train-3 (NodeNotReady)'
      reason: NodeUnhealthy
      severity: Info
      subject: job/ac81aa65-9c2b-513e-b6b7-5df9ae86efda
    gaps:
    - message: Run:ai's API has no logs; name a kubernetes backend in logsBackend
      reason: EvidenceMissing
      source: logs
    job:
      demand:
        gpus: 4
        pods: 1
      failure:
        affectedPods:
        - name: segmenter-0
          node: train-3
          status: Failed
        category: Resource
        confidence: High
        node: train-3
        pod: segmenter-0
        timeline:
        - event: Created
          time: '2026-12-25T22:26:46Z'
        - event: Failed
          time: '2026-12-25T22:26:52Z'
      health: []
      id: ac81aa65-9c2b-513e-b6b7-5df9ae86efda
      name: segmenter
      phase: Failed
      pods:
        read: 1
        total: 1
      project: vision
    lastRunTime: '2026-12-25T23:17:00Z'
    observedGeneration: 1
    reason: Evicted
    summary: 'segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
    verdict: FAILED
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRequest
  metadata:
    creationTimestamp: '2026-12-25T23:17:00Z'
    generation: 1
    labels:
      gputriage.dev/watch: batch
    name: batch-a13b8a6d41
    namespace: default
    ownerReferences:
    - apiVersion: gputriage.dev/v1alpha1
      controller: true
      kind: DiagnosisRequest
      name: batch
      uid: 83704d9c-100c-4ba1-8e6d-27de66169435
    resourceVersion: '224'
    uid: 6842fe64-bfd7-4608-b85b-1c229556d991
  spec:
    backend: default
    failOn: []
    job:
      hangThreshold: 30m
      id: 4cfbc264-5849-52df-85da-8affe14b38d4
      name: ''
      project: ''
      scenario: Auto
    suspend: false
    ttlSecondsAfterFinished: 604800
  status:
    asOf: '2026-12-25T23:16:59Z'
    conditions:
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: tracker failed (Resource): in pod tracker-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'True'
      type: Evaluated
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: tracker failed (Resource): in pod tracker-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'False'
      type: Healthy
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: tracker failed (Resource): in pod tracker-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'True'
      type: Ready
    findings:
    - evidence:
      - source: event tracker-0
        text: 'Evicted: The pod was evicted from the unreachable node train-3'
      - source: job
        text: Job has reached the specified backoff limit
      message: In pod tracker-0 on node train-3 (now unhealthy), the pod was evicted
      next: Refer questions of quota and allocation to the platform administrator
      reason: Evicted
      severity: Critical
      subject: job/4cfbc264-5849-52df-85da-8affe14b38d4
    - evidence: []
      message: 'it ran on a node that is now unhealthy: train-3 (NodeNotReady)'
      reason: NodeUnhealthy
      severity: Info
      subject: job/4cfbc264-5849-52df-85da-8affe14b38d4
    gaps:
    - message: Run:ai's API has no logs; name a kubernetes backend in logsBackend
      reason: EvidenceMissing
      source: logs
    job:
      demand:
        gpus: 4
        pods: 1
      failure:
        affectedPods:
        - name: tracker-0
          node: train-3
          status: Failed
        category: Resource
        confidence: High
        node: train-3
        pod: tracker-0
        timeline:
        - event: Created
          time: '2026-12-25T22:26:46Z'
        - event: Failed
          time: '2026-12-25T22:26:52Z'
      health: []
      id: 4cfbc264-5849-52df-85da-8affe14b38d4
      name: tracker
      phase: Failed
      pods:
        read: 1
        total: 1
      project: vision
    lastRunTime: '2026-12-25T23:17:00Z'
    observedGeneration: 1
    reason: Evicted
    summary: 'tracker failed (Resource): in pod tracker-0 on node train-3 (now unhealthy), the pod was evicted'
    verdict: FAILED
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRequest
  metadata:
    creationTimestamp: '2026-12-25T23:16:55Z'
    generation: 1
    name: one-job
    namespace: default
    resourceVersion: '217'
    uid: 2150e9ce-2c8f-4cf9-8392-d13c449c2342
  spec:
    backend: default
    job:
      hangThreshold: 30m
      name: segmenter
      scenario: Auto
    suspend: false
  status:
    asOf: '2026-12-25T23:16:58Z'
    conditions:
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'True'
      type: Evaluated
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'False'
      type: Healthy
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'FAILED: segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
      observedGeneration: 1
      reason: Evicted
      status: 'True'
      type: Ready
    findings:
    - evidence:
      - source: event segmenter-0
        text: 'Evicted: The pod was evicted from the unreachable node train-3'
      - source: job
        text: Job has reached the specified backoff limit
      message: In pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted
      next: Refer questions of quota and allocation to the platform administrator
      reason: Evicted
      severity: Critical
      subject: job/ac81aa65-9c2b-513e-b6b7-5df9ae86efda
    - evidence: []
      message: 'it ran on a node that is now unhealthy: train-3 (NodeNotReady)'
      reason: NodeUnhealthy
      severity: Info
      subject: job/ac81aa65-9c2b-513e-b6b7-5df9ae86efda
    gaps:
    - message: Run:ai's API has no logs; name a kubernetes backend in logsBackend
      reason: EvidenceMissing
      source: logs
    job:
      demand:
        gpus: 4
        pods: 1
      failure:
        affectedPods:
        - name: segmenter-0
          node: train-3
          status: Failed
        category: Resource
        confidence: High
        node: train-3
        pod: segmenter-0
        timeline:
        - event: Created
          time: '2026-12-25T22:26:46Z'
        - event: Failed
          time: '2026-12-25T22:26:52Z'
      health: []
      id: ac81aa65-9c2b-513e-b6b7-5df9ae86efda
      name: segmenter
      phase: Failed
      pods:
        read: 1
        total: 1
      project: vision
    lastRunTime: '2026-12-25T23:17:00Z'
    observedGeneration: 1
    reason: Evicted
    summary: 'segmenter failed (Resource): in pod segmenter-0 on node train-3 (now unhealthy), the pod was evicted'
    verdict: FAILED
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRequest
  metadata:
    creationTimestamp: '2026-12-25T23:16:55Z'
    generation: 1
    name: pools
    namespace: default
    resourceVersion: '211'
    uid: 43e7743c-b4ee-4046-a822-29e1577e55cb
  spec:
    backend: default
    interval: 1h
    suspend: false
  status:
    asOf: '2026-12-25T23:16:59Z'
    cluster:
      failedWorkloads: 2
      id: 93221e6a-e693-5a99-813e-950e96557938
      name: lab
      pending:
        inspected: 6
        total: 7
        workloads:
        - class: SCHEDULER_SUSPECT
          gpus: 1
          id: be85af97-d783-5437-b706-b74370e273aa
          message: it fits on free GPUs, and the scheduler gives no reason
          name: embedder
          pools:
          - infer-pool
          project: search
          reason: FreeGpusNotScheduled
          since: '2026-12-25T22:29:52Z'
        - class: SCHEDULER_SUSPECT
          gpus: 1
          id: ea129dde-799d-59a2-9865-0158cfcf633c
          message: it fits on free GPUs, and the scheduler gives no reason
          name: reranker
          pools:
          - infer-pool
          project: search
          reason: FreeGpusNotScheduled
          since: '2026-12-25T22:35:52Z'
        - class: SPEC
          gpus: 2
          id: 89d99fc8-cc36-5316-ba3f-2bbad8aaf753
          message: its selector, affinity or tolerations rule out every node; it is pinned to node type h100
          name: detector
          pools:
          - train-pool
          project: vision
          reason: PlacementMismatch
          since: '2026-12-25T22:46:52Z'
        - class: CAPACITY
          gpus: 8
          id: 48978b20-f5ac-5ec1-a032-2aabbd14fd6b
          message: the scheduler reports a shortage
          name: sft-large
          pools:
          - default
          project: nlp
          reason: PoolFull
          since: '2026-12-25T22:41:52Z'
        - class: CAPACITY
          gpus: 4
          id: a9db0a77-4002-5386-a91c-244d8345b418
          message: the scheduler reports a shortage
          name: sft-medium
          pools:
          - default
          project: nlp
          reason: PoolFull
          since: '2026-12-25T22:54:52Z'
        - class: CAPACITY
          gpus: 2
          id: 2f7a4b41-be88-51cc-8c58-91af9f6d0eb0
          message: the scheduler reports a shortage
          name: sft-small
          pools:
          - default
          project: nlp
          reason: PoolFull
          since: '2026-12-25T22:58:52Z'
      pools:
      - gpus:
          allocatable: 16
          allocated: 0
          free: 16
          total: 16
        message: infer-pool has 16 free GPUs, but 2 workloads wait with no reason from the scheduler
        name: infer-pool
        pending:
          capacity: 0
          inspected: 2
          oldestSince: '2026-12-25T22:29:52Z'
          schedulerSuspect: 2
          spec: 0
          total: 2
          unclassified: 0
        phase: Ready
        reason: FreeGpusNotScheduled
        since: '2026-12-25T23:17:00Z'
        unhealthyNodes: 0
        utilizationPercent: 0
        verdict: STUCK
      - gpus:
          allocatable: 0
          allocated: 0
          free: 0
          total: 8
        message: edge-pool is Unschedulable, with 0 of 8 GPUs allocatable
        name: edge-pool
        pending:
          capacity: 0
          inspected: 0
          schedulerSuspect: 0
          spec: 0
          total: 0
          unclassified: 0
        phase: Unschedulable
        reason: PoolUnschedulable
        since: '2026-12-25T23:17:00Z'
        unhealthyNodes: 1
        utilizationPercent: 0
        verdict: STUCK
      - gpus:
          allocatable: 32
          allocated: 32
          free: 0
          total: 32
        message: 'default is full: 3 inspected workloads wait for room'
        name: default
        pending:
          capacity: 3
          inspected: 3
          oldestSince: '2026-12-25T22:41:52Z'
          schedulerSuspect: 0
          spec: 0
          total: 4
          unclassified: 0
        phase: Ready
        reason: PoolFull
        since: '2026-12-25T23:17:00Z'
        unhealthyNodes: 0
        utilizationPercent: 86
        verdict: DEGRADED
      - gpus:
          allocatable: 16
          allocated: 12
          free: 4
          total: 32
        message: 'train-pool has 16 of 32 GPUs on unhealthy nodes: train-3, train-4 (maintenance)'
        name: train-pool
        pending:
          capacity: 0
          inspected: 1
          oldestSince: '2026-12-25T22:46:52Z'
          schedulerSuspect: 0
          spec: 1
          total: 1
          unclassified: 0
        phase: Ready
        reason: GpusUnschedulable
        since: '2026-12-25T23:17:00Z'
        unhealthyNodes: 2
        utilizationPercent: 22
        verdict: DEGRADED
      - gpus:
          allocatable: 0
          allocated: 0
          free: 0
          total: 0
        message: archive-pool has no blocker
        name: archive-pool
        pending:
          capacity: 0
          inspected: 0
          schedulerSuspect: 0
          spec: 0
          total: 0
          unclassified: 0
        phase: Empty
        reason: NoBlocker
        since: '2026-12-25T23:17:00Z'
        unhealthyNodes: 0
        verdict: HEALTHY
      - gpus:
          allocatable: 0
          allocated: 0
          free: 0
          total: 0
        message: cpu-pool has no blocker
        name: cpu-pool
        pending:
          capacity: 0
          inspected: 0
          schedulerSuspect: 0
          spec: 0
          total: 0
          unclassified: 0
        phase: Ready
        reason: NoBlocker
        since: '2026-12-25T23:17:00Z'
        unhealthyNodes: 1
        verdict: HEALTHY
      unhealthyNodes:
      - gpus: 8
        maintenance: false
        name: edge-1
        pool: edge-pool
        reason: NodeNotReady
        status: Unknown
      - gpus: 8
        maintenance: false
        name: train-3
        pool: train-pool
        reason: NodeNotReady
        status: NotReady
      - gpus: 8
        maintenance: true
        name: train-4
        pool: train-pool
        reason: SchedulingDisabled
        status: Unknown
      - gpus: 0
        maintenance: false
        name: cpu-3
        pool: cpu-pool
        reason: DiskPressure
        status: NotReady
      utilizationPercent: 39
    conditions:
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'STUCK: infer-pool has 16 free GPUs, but 2 workloads wait with no reason from the scheduler'
      observedGeneration: 1
      reason: FreeGpusNotScheduled
      status: 'True'
      type: Evaluated
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'STUCK: infer-pool has 16 free GPUs, but 2 workloads wait with no reason from the scheduler'
      observedGeneration: 1
      reason: FreeGpusNotScheduled
      status: 'False'
      type: Healthy
    - lastTransitionTime: '2026-12-25T23:17:00Z'
      message: 'STUCK: infer-pool has 16 free GPUs, but 2 workloads wait with no reason from the scheduler'
      observedGeneration: 1
      reason: FreeGpusNotScheduled
      status: 'True'
      type: Ready
    findings:
    - evidence:
      - source: workload
        text: embedder (be85af97-d783-5437-b706-b74370e273aa)
      - source: workload
        text: reranker (ea129dde-799d-59a2-9865-0158cfcf633c)
      message: infer-pool has 16 free GPUs, but 2 workloads wait with no reason from the scheduler
      next: 'Check the scheduler''s pods and logs. Waiting: be85af97-d783-5437-b706-b74370e273aa, ea129dde-799d-59a2-9865-0158cfcf633c. Apply a DiagnosisRequest with spec.job: {id: be85af97-d783-5437-b706-b74370e273aa}'
      reason: FreeGpusNotScheduled
      severity: Critical
      subject: pool/infer-pool
    - evidence:
      - source: pool
        text: No node in the pool is ready
      message: edge-pool is Unschedulable, with 0 of 8 GPUs allocatable
      next: kubectl describe node edge-1
      reason: PoolUnschedulable
      severity: Critical
      subject: pool/edge-pool
    - evidence:
      - source: event Unschedulable
        text: 'no nodes with enough resources were found: 4 node(s) didn''t have enough resources: GPUs.'
      message: 'default is full: 3 inspected workloads wait for room'
      next: 'Apply a DiagnosisRequest with spec.job: {id: 48978b20-f5ac-5ec1-a032-2aabbd14fd6b}'
      reason: PoolFull
      severity: Warning
      subject: pool/default
    - evidence: []
      message: 'train-pool has 16 of 32 GPUs on unhealthy nodes: train-3, train-4 (maintenance)'
      next: kubectl describe node train-3 train-4
      reason: GpusUnschedulable
      severity: Warning
      subject: pool/train-pool
    - evidence: []
      message: archive-pool has no nodes
      reason: PoolEmpty
      severity: Info
      subject: pool/archive-pool
    - evidence: []
      message: 'cpu-pool has 1 unhealthy node without GPUs: cpu-3'
      reason: NodeUnhealthy
      severity: Info
      subject: pool/cpu-pool
    - evidence: []
      message: '2 workloads failed; these ran on a node that is now unhealthy: segmenter on train-3, tracker on train-3'
      reason: WorkloadsFailed
      severity: Info
      subject: cluster
    - evidence:
      - source: event Unschedulable
        text: 'no nodes with enough resources were found: 4 node(s) didn''t match Pod''s node affinity/selector.'
      message: 'detector waits: its selector, affinity or tolerations rule out every node; it is pinned to node type h100'
      next: 'Apply a DiagnosisRequest with spec.job: {id: 89d99fc8-cc36-5316-ba3f-2bbad8aaf753}'
      reason: PlacementMismatch
      severity: Info
      subject: workload/89d99fc8-cc36-5316-ba3f-2bbad8aaf753
    gaps: []
    lastRunTime: '2026-12-25T23:17:00Z'
    observedGeneration: 1
    reason: FreeGpusNotScheduled
    summary: infer-pool has 16 free GPUs, but 2 workloads wait with no reason from the scheduler
    verdict: STUCK

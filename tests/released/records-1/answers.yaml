- asker: administrator
  spec: &id002
    history:
      since: 720h
  at: &id001 2027-01-01 14:19:31+00:00
  answer:
    verdict: HEALTHY
    reason: Reported
    summary: 'since 24 Dec 00:00 UTC (recorded only since 31 Dec 12:03 UTC): 483 of 5,138 GPU-hours lost, most to CUDA out of memory in nlp; 2 incidents'
    asOf: '2027-01-01T14:19:31Z'
    history:
      from: '2026-12-24T00:00:00Z'
      to: '2027-01-01T14:19:31Z'
      gpuHours:
        held: 5137.567
        lost: 483.046
        idle: 56.667
      projects:
      - name: nlp
        jobs: 11
        failed: 3
        interrupted: 0
        gpuHours:
          held: 3048.367
          lost: 380.178
          idle: 0
        lostTo:
        - reason: CudaOutOfMemory
          gpuHours: 338.445
        - reason: GpuMemoryFault
          gpuHours: 41.733
      - name: vision
        jobs: 7
        failed: 2
        interrupted: 3
        gpuHours:
          held: 1235.2
          lost: 53.334
          idle: 56.667
        lostTo:
        - reason: NodeLost
          gpuHours: 53.334
      - name: search
        jobs: 5
        failed: 1
        interrupted: 0
        gpuHours:
          held: 322
          lost: 27.178
          idle: 0
        lostTo:
        - reason: UncaughtException
          gpuHours: 27.178
      - name: speech
        jobs: 3
        failed: 1
        interrupted: 0
        gpuHours:
          held: 532
          lost: 22.356
          idle: 0
        lostTo:
        - reason: DiskFull
          gpuHours: 22.356
      causes:
      - reason: CudaOutOfMemory
        category: OutOfMemory
        title: CUDA out of memory
        jobs: 2
        attempts: 2
        gpuHours: 338.445
      - reason: NodeLost
        category: System
        title: a lost node
        jobs: 2
        attempts: 2
        gpuHours: 53.334
      - reason: GpuMemoryFault
        category: Hardware
        title: GPU memory fault
        jobs: 1
        attempts: 1
        gpuHours: 41.733
      - reason: UncaughtException
        category: Runtime
        title: an uncaught exception
        jobs: 1
        attempts: 1
        gpuHours: 27.178
      - reason: DiskFull
        category: Storage
        title: a full disk
        jobs: 1
        attempts: 1
        gpuHours: 22.356
      - reason: Preempted
        category: Resource
        title: preemption
        jobs: 1
        attempts: 2
        gpuHours: 0
      incidents:
      - subject: pool/edge-pool
        verdict: STUCK
        reason: PoolUnschedulable
        started: '2026-12-31T12:03:31Z'
        waiting: 0
      - subject: pool/infer-pool
        verdict: STUCK
        reason: FreeGpusNotScheduled
        started: '2026-12-31T12:03:31Z'
        ended: '2026-12-31T12:08:31Z'
        waiting: 2
      jobs:
      - id: ad229574-cd16-5217-9ad9-b3353c206532
        name: long-context
        project: nlp
        ended: '2026-12-30T11:03:31Z'
        verdict: FAILED
        reason: CudaOutOfMemory
        gpuHours:
          held: 188
          lost: 187.867
        next: kubectl triage job/long-context --project nlp
      - id: 2c08f644-5618-56f3-aa62-686c76ba2db2
        name: llama-sft-2
        project: nlp
        ended: '2026-12-26T15:23:31Z'
        verdict: FAILED
        reason: CudaOutOfMemory
        gpuHours:
          held: 150.67
          lost: 150.578
        next: kubectl triage job/llama-sft-2 --project nlp
      - id: 817f95b5-43c8-5b52-80eb-c31dee323e96
        name: moe-ablation
        project: nlp
        ended: '2026-12-28T12:23:31Z'
        verdict: FAILED
        reason: GpuMemoryFault
        gpuHours:
          held: 130.67
          lost: 41.733
        next: kubectl triage job/moe-ablation --project nlp
      - id: 6be1c6a0-0766-5a64-8dea-a224924cb145
        name: rerank-tune
        project: search
        ended: '2026-12-29T16:43:31Z'
        verdict: FAILED
        reason: UncaughtException
        gpuHours:
          held: 27.333
          lost: 27.178
        next: kubectl triage job/rerank-tune --project search
      - id: 4cfbc264-5849-52df-85da-8affe14b38d4
        name: tracker
        project: vision
        ended: '2026-12-31T11:13:31Z'
        verdict: FAILED
        reason: NodeLost
        gpuHours:
          held: 26.67
          lost: 26.667
        next: kubectl triage job/tracker --project vision
      - id: ac81aa65-9c2b-513e-b6b7-5df9ae86efda
        name: segmenter
        project: vision
        ended: '2026-12-31T11:13:31Z'
        verdict: FAILED
        reason: NodeLost
        gpuHours:
          held: 26.67
          lost: 26.667
        next: kubectl triage job/segmenter --project vision
      - id: db62b0c0-7caf-599c-bd66-ba91980088d0
        name: tts-diffusion
        project: speech
        ended: '2026-12-28T15:43:31Z'
        verdict: FAILED
        reason: DiskFull
        gpuHours:
          held: 112
          lost: 22.356
        next: kubectl triage job/tts-diffusion --project speech
    findings: []
    gaps:
    - source: earlier records
      reason: EvidenceMissing
      message: the operator began to record at 31 Dec 12:03 UTC. Before that, only the jobs that the platform still showed are counted
    - source: pauses
      reason: EvidenceMissing
      message: nothing was recorded from 31 Dec 12:18 UTC to 1 Jan 14:18 UTC; its jobs were counted later, but its idleness and incidents are missing
    - source: utilization
      reason: EvidenceMissing
      message: it was read on only 2 of 9 days, so more may have been idle
- asker: administrator
  spec: &id003
    job:
      name: long-context
  at: *id001
  answer:
    verdict: FAILED
    reason: CudaOutOfMemory
    summary: 'long-context failed (OutOfMemory): in pod long-context-0 on node gpu-2, GPU memory ran out. It has since been deleted'
    asOf: '2027-01-01T14:19:31Z'
    job:
      id: ad229574-cd16-5217-9ad9-b3353c206532
      name: long-context
      project: nlp
      phase: Failed
      recordedAt: '2026-12-31T12:03:31Z'
      deleted: true
      demand:
        pods: 1
        gpus: 8
      failure:
        category: OutOfMemory
        confidence: High
        reason: CudaOutOfMemory
        ended: '2026-12-30T11:03:31Z'
        pod: long-context-0
        node: gpu-2
        affectedPods:
        - name: long-context-0
          status: Failed
          node: gpu-2
        timeline:
        - time: '2026-12-29T11:33:25Z'
          event: Created
        - time: '2026-12-30T11:03:31Z'
          event: Failed
      attempts:
      - number: 1
        started: '2026-12-29T11:33:31Z'
        ended: '2026-12-30T11:03:31Z'
        nodes:
        - gpu-2
        gpus: 8
        ending: Failed
        reason: CudaOutOfMemory
        category: OutOfMemory
        confidence: High
        message: In pod long-context-0 on node gpu-2, GPU memory ran out
        pod: long-context-0
        firstStep: 1
        lastStep: 7040
        lastStepAt: '2026-12-30T11:02:31Z'
        stepTime: 12
        resumedFrom: 0
        lostSteps: 7040
        lostGpuHours: 187.867
      gpuHours:
        held: 188
        lost: 187.87
      health: []
      pods:
        total: 1
        read: 1
    findings:
    - reason: CudaOutOfMemory
      severity: Critical
      subject: job/ad229574-cd16-5217-9ad9-b3353c206532
      message: In pod long-context-0 on node gpu-2, GPU memory ran out
      evidence:
      - source: log long-context-0
        text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.06 GiB. GPU 5 has a total capacity of 44.39 GiB of which 1.87 GiB is free.'
      - source: log long-context-0
        text: File "/workspace/train.py", line 212, in <module>
      - source: job
        text: Job has reached the specified backoff limit
      next: Check the batch size, sequence length and sharding, and whether another process holds the GPU.
    gaps: []
- asker: administrator
  spec: &id004
    job:
      name: moe-ablation
  at: *id001
  answer:
    verdict: FAILED
    reason: GpuMemoryFault
    summary: 'moe-ablation failed (Hardware): in pod moe-ablation-0 on node gpu-4, a GPU reported an uncorrectable memory error. It has since been deleted'
    asOf: '2027-01-01T14:19:31Z'
    job:
      id: 817f95b5-43c8-5b52-80eb-c31dee323e96
      name: moe-ablation
      project: nlp
      phase: Failed
      recordedAt: '2026-12-31T12:03:31Z'
      deleted: true
      demand:
        pods: 1
        gpus: 8
      failure:
        category: Hardware
        confidence: High
        reason: GpuMemoryFault
        ended: '2026-12-28T12:23:31Z'
        pod: moe-ablation-0
        node: gpu-4
        affectedPods:
        - name: moe-ablation-0
          status: Failed
          node: gpu-4
        timeline:
        - time: '2026-12-27T20:03:25Z'
          event: Created
        - time: '2026-12-28T12:23:31Z'
          event: Failed
      attempts:
      - number: 1
        started: '2026-12-27T20:03:31Z'
        ended: '2026-12-28T12:23:31Z'
        nodes:
        - gpu-4
        gpus: 8
        ending: Failed
        reason: GpuMemoryFault
        category: Hardware
        confidence: High
        message: In pod moe-ablation-0 on node gpu-4, a GPU reported an uncorrectable memory error
        pod: moe-ablation-0
        firstStep: 1
        lastStep: 14680
        lastStepAt: '2026-12-28T12:22:31Z'
        stepTime: 4
        resumedFrom: 0
        lastCheckpoint: 10000
        lostSteps: 4680
        lostGpuHours: 41.733
      gpuHours:
        held: 130.67
        lost: 41.73
      health: []
      pods:
        total: 1
        read: 1
    findings:
    - reason: GpuMemoryFault
      severity: Critical
      subject: job/817f95b5-43c8-5b52-80eb-c31dee323e96
      message: In pod moe-ablation-0 on node gpu-4, a GPU reported an uncorrectable memory error
      evidence:
      - source: log moe-ablation-0
        text: 'RuntimeError: CUDA error: uncorrectable ECC error encountered'
      - source: log moe-ablation-0
        text: File "/workspace/moe/router.py", line 97, in forward
      - source: job
        text: Job has reached the specified backoff limit
      next: Read nvidia-smi -q -d ECC,ROW_REMAPPER on the node, and keep jobs off it until it is checked.
    gaps: []
- asker: administrator
  spec: &id005
    job:
      name: lr-sweep
  at: *id001
  answer:
    verdict: STOPPED
    reason: JobStopped
    summary: 'lr-sweep was deleted. When it was last recorded, at 2026-12-31T12:03:31Z, this was known: lr-sweep is Running, but 12h40m before the record was taken it was preempted by the scheduler for
      work of a higher priority, to make room for vision/release-eval. The same has ended 2 of its attempts'
    asOf: '2027-01-01T14:19:31Z'
    job:
      id: aed01162-091c-5207-9d7c-59199e32f2b8
      name: lr-sweep
      project: vision
      recordedAt: '2026-12-31T12:03:31Z'
      deleted: true
      demand:
        pods: 1
        gpus: 8
      failure:
        category: Resource
        confidence: High
        reason: Preempted
        ended: '2026-12-30T23:23:31Z'
        pod: lr-sweep-0
        node: train-1
        affectedPods: []
        timeline:
        - time: '2026-12-30T04:23:25Z'
          event: Created
        - time: '2026-12-31T07:03:31Z'
          event: Running
      progress:
        step: 8980
        loss: '1.21'
        stepTime: 2
        learningRate: '3.0e-04'
      attempts:
      - number: 1
        started: '2026-12-30T04:23:31Z'
        ended: '2026-12-30T12:23:31Z'
        nodes:
        - train-1
        gpus: 8
        ending: Preempted
        reason: Preempted
        category: Resource
        confidence: High
        message: It was preempted by the scheduler for work of a higher priority, to make room for vision/release-eval
        pod: lr-sweep-0
        by:
          id: ''
          name: release-eval
          project: vision
      - number: 2
        started: '2026-12-30T16:53:31Z'
        ended: '2026-12-30T23:23:31Z'
        nodes:
        - train-1
        gpus: 8
        ending: Preempted
        reason: Preempted
        category: Resource
        confidence: High
        message: It was preempted by the scheduler for work of a higher priority, to make room for vision/release-eval
        pod: lr-sweep-0
        by:
          id: ''
          name: release-eval
          project: vision
      - number: 3
        started: '2026-12-31T07:03:31Z'
        nodes:
        - train-1
        gpus: 8
        ending: Unknown
        firstStep: 10
        lastStep: 8980
        lastStepAt: '2026-12-31T12:03:33Z'
        stepTime: 2
        resumedFrom: 0
      gpuHours:
        held: 156
      health: []
      pods:
        total: 1
        read: 1
    findings:
    - reason: RestartingOften
      severity: Info
      subject: job/aed01162-091c-5207-9d7c-59199e32f2b8
      message: '2 restarts: Preempted (2)'
      evidence: []
    - reason: Preempted
      severity: Warning
      subject: job/aed01162-091c-5207-9d7c-59199e32f2b8
      message: It was preempted by the scheduler for work of a higher priority, to make room for vision/release-eval
      evidence:
      - source: event Evict
        text: Pod runai-vision/lr-sweep-0 was preempted by another workload
      next: Refer questions of quota and allocation to the platform administrator
    gaps: []
- asker: administrator
  spec: &id006
    job:
      name: tracker
  at: *id001
  answer:
    verdict: FAILED
    reason: NodeLost
    summary: 'tracker failed (System): it lost train-3, which stopped responding. It has since been deleted'
    asOf: '2027-01-01T14:19:31Z'
    job:
      id: 4cfbc264-5849-52df-85da-8affe14b38d4
      name: tracker
      project: vision
      phase: Failed
      recordedAt: '2026-12-31T12:03:31Z'
      deleted: true
      demand:
        pods: 1
        gpus: 4
      failure:
        category: System
        confidence: High
        reason: NodeLost
        ended: '2026-12-31T11:13:31Z'
        pod: tracker-0
        node: train-3
        affectedPods:
        - name: tracker-0
          status: Failed
          node: train-3
        timeline:
        - time: '2026-12-31T04:33:25Z'
          event: Created
        - time: '2026-12-31T11:13:31Z'
          event: Failed
      attempts:
      - number: 1
        started: '2026-12-31T04:33:31Z'
        ended: '2026-12-31T11:13:31Z'
        nodes:
        - train-3
        gpus: 4
        ending: NodeLost
        reason: NodeLost
        category: System
        confidence: High
        message: It lost train-3, which stopped responding
        pod: tracker-0
        lostGpuHours: 26.667
      gpuHours:
        held: 26.67
        lost: 26.67
      health: []
      pods:
        total: 1
        read: 1
    findings:
    - reason: NodeLost
      severity: Critical
      subject: job/4cfbc264-5849-52df-85da-8affe14b38d4
      message: It lost train-3, which stopped responding
      evidence:
      - source: event NodeNotReady
        text: Node is not ready
      - source: job
        text: Job has reached the specified backoff limit
      next: Check the node's power, kubelet and kernel log.
    - reason: NodeUnhealthy
      severity: Info
      subject: job/4cfbc264-5849-52df-85da-8affe14b38d4
      message: 'it ran on a node that was unhealthy when it was recorded: train-3 (NodeNotReady)'
      evidence: []
    gaps:
    - source: logs
      reason: EvidenceMissing
      message: 'Run:ai''s cluster API gives no log of tracker-0: GET /cluster-api/api/v1/vision/workloads/training/runai/tracker/logs/download answered HTTP 404; name a kubernetes backend in logsBackend'
- asker: tenant
  spec: *id002
  at: *id001
  answer:
    verdict: HEALTHY
    reason: Reported
    summary: 'since 24 Dec 00:00 UTC (recorded only since 31 Dec 12:03 UTC): 380 of 3,048 GPU-hours lost, most to CUDA out of memory in nlp'
    asOf: '2027-01-01T14:19:31Z'
    history:
      from: '2026-12-24T00:00:00Z'
      to: '2027-01-01T14:19:31Z'
      gpuHours:
        held: 3048.367
        lost: 380.178
        idle: 0
      projects:
      - name: nlp
        jobs: 11
        failed: 3
        interrupted: 0
        gpuHours:
          held: 3048.367
          lost: 380.178
          idle: 0
        lostTo:
        - reason: CudaOutOfMemory
          gpuHours: 338.445
        - reason: GpuMemoryFault
          gpuHours: 41.733
      causes:
      - reason: CudaOutOfMemory
        category: OutOfMemory
        title: CUDA out of memory
        jobs: 2
        attempts: 2
        gpuHours: 338.445
      - reason: GpuMemoryFault
        category: Hardware
        title: GPU memory fault
        jobs: 1
        attempts: 1
        gpuHours: 41.733
      jobs:
      - id: ad229574-cd16-5217-9ad9-b3353c206532
        name: long-context
        project: nlp
        ended: '2026-12-30T11:03:31Z'
        verdict: FAILED
        reason: CudaOutOfMemory
        gpuHours:
          held: 188
          lost: 187.867
        next: kubectl triage job/long-context --project nlp
      - id: 2c08f644-5618-56f3-aa62-686c76ba2db2
        name: llama-sft-2
        project: nlp
        ended: '2026-12-26T15:23:31Z'
        verdict: FAILED
        reason: CudaOutOfMemory
        gpuHours:
          held: 150.67
          lost: 150.578
        next: kubectl triage job/llama-sft-2 --project nlp
      - id: 817f95b5-43c8-5b52-80eb-c31dee323e96
        name: moe-ablation
        project: nlp
        ended: '2026-12-28T12:23:31Z'
        verdict: FAILED
        reason: GpuMemoryFault
        gpuHours:
          held: 130.67
          lost: 41.733
        next: kubectl triage job/moe-ablation --project nlp
    findings: []
    gaps:
    - source: earlier records
      reason: EvidenceMissing
      message: the operator began to record at 31 Dec 12:03 UTC. Before that, only the jobs that the platform still showed are counted
    - source: pauses
      reason: EvidenceMissing
      message: nothing was recorded from 31 Dec 12:18 UTC to 1 Jan 14:18 UTC; its jobs were counted later, but its idleness and incidents are missing
    - source: utilization
      reason: EvidenceMissing
      message: it was read on only 2 of 9 days, so more may have been idle
- asker: tenant
  spec: *id003
  at: *id001
  answer:
    verdict: FAILED
    reason: CudaOutOfMemory
    summary: 'long-context failed (OutOfMemory): in pod long-context-0 on node gpu-2, GPU memory ran out. It has since been deleted'
    asOf: '2027-01-01T14:19:31Z'
    job:
      id: ad229574-cd16-5217-9ad9-b3353c206532
      name: long-context
      project: nlp
      phase: Failed
      recordedAt: '2026-12-31T12:03:31Z'
      deleted: true
      demand:
        pods: 1
        gpus: 8
      failure:
        category: OutOfMemory
        confidence: High
        reason: CudaOutOfMemory
        ended: '2026-12-30T11:03:31Z'
        pod: long-context-0
        node: gpu-2
        affectedPods:
        - name: long-context-0
          status: Failed
          node: gpu-2
        timeline:
        - time: '2026-12-29T11:33:25Z'
          event: Created
        - time: '2026-12-30T11:03:31Z'
          event: Failed
      attempts:
      - number: 1
        started: '2026-12-29T11:33:31Z'
        ended: '2026-12-30T11:03:31Z'
        nodes:
        - gpu-2
        gpus: 8
        ending: Failed
        reason: CudaOutOfMemory
        category: OutOfMemory
        confidence: High
        message: In pod long-context-0 on node gpu-2, GPU memory ran out
        pod: long-context-0
        firstStep: 1
        lastStep: 7040
        lastStepAt: '2026-12-30T11:02:31Z'
        stepTime: 12
        resumedFrom: 0
        lostSteps: 7040
        lostGpuHours: 187.867
      gpuHours:
        held: 188
        lost: 187.87
      health: []
      pods:
        total: 1
        read: 1
    findings:
    - reason: CudaOutOfMemory
      severity: Critical
      subject: job/ad229574-cd16-5217-9ad9-b3353c206532
      message: In pod long-context-0 on node gpu-2, GPU memory ran out
      evidence: []
      next: Check the batch size, sequence length and sharding, and whether another process holds the GPU.
    gaps:
    - source: job output
      reason: AccessDenied
      message: 'lines that may come from a job''s output were read, and are withheld; the backend''s administrator can grant them with logs: true under spec.access'
- asker: tenant
  spec: *id004
  at: *id001
  answer:
    verdict: FAILED
    reason: GpuMemoryFault
    summary: 'moe-ablation failed (Hardware): in pod moe-ablation-0 on node gpu-4, a GPU reported an uncorrectable memory error. It has since been deleted'
    asOf: '2027-01-01T14:19:31Z'
    job:
      id: 817f95b5-43c8-5b52-80eb-c31dee323e96
      name: moe-ablation
      project: nlp
      phase: Failed
      recordedAt: '2026-12-31T12:03:31Z'
      deleted: true
      demand:
        pods: 1
        gpus: 8
      failure:
        category: Hardware
        confidence: High
        reason: GpuMemoryFault
        ended: '2026-12-28T12:23:31Z'
        pod: moe-ablation-0
        node: gpu-4
        affectedPods:
        - name: moe-ablation-0
          status: Failed
          node: gpu-4
        timeline:
        - time: '2026-12-27T20:03:25Z'
          event: Created
        - time: '2026-12-28T12:23:31Z'
          event: Failed
      attempts:
      - number: 1
        started: '2026-12-27T20:03:31Z'
        ended: '2026-12-28T12:23:31Z'
        nodes:
        - gpu-4
        gpus: 8
        ending: Failed
        reason: GpuMemoryFault
        category: Hardware
        confidence: High
        message: In pod moe-ablation-0 on node gpu-4, a GPU reported an uncorrectable memory error
        pod: moe-ablation-0
        firstStep: 1
        lastStep: 14680
        lastStepAt: '2026-12-28T12:22:31Z'
        stepTime: 4
        resumedFrom: 0
        lastCheckpoint: 10000
        lostSteps: 4680
        lostGpuHours: 41.733
      gpuHours:
        held: 130.67
        lost: 41.73
      health: []
      pods:
        total: 1
        read: 1
    findings:
    - reason: GpuMemoryFault
      severity: Critical
      subject: job/817f95b5-43c8-5b52-80eb-c31dee323e96
      message: In pod moe-ablation-0 on node gpu-4, a GPU reported an uncorrectable memory error
      evidence: []
      next: Read nvidia-smi -q -d ECC,ROW_REMAPPER on the node, and keep jobs off it until it is checked.
    gaps:
    - source: job output
      reason: AccessDenied
      message: 'lines that may come from a job''s output were read, and are withheld; the backend''s administrator can grant them with logs: true under spec.access'
- asker: tenant
  spec: *id005
  at: *id001
  answer:
    verdict: UNKNOWN
    reason: JobNotFound
    summary: no job with the name lr-sweep was found in nlp
    findings: []
    gaps:
    - source: backend
      reason: JobNotFound
      message: no job with the name lr-sweep was found in nlp
- asker: tenant
  spec: *id006
  at: *id001
  answer:
    verdict: UNKNOWN
    reason: JobNotFound
    summary: no job with the name tracker was found in nlp
    findings: []
    gaps:
    - source: backend
      reason: JobNotFound
      message: no job with the name tracker was found in nlp

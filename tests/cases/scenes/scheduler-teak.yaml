source: 'https://github.com/kai-scheduler/KAI-Scheduler/issues/2209'
grounding: confirmed
family: scheduler
story: KAI holds a non-preemptible fractional server that would exactly fill the quota of its queue.
job: {kind: deployment, namespace: ml, name: teak}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [quota, preemptible|0\.3]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '2', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB, nvidia.com/gpu.memory: '81920'}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '2'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '2'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: kai-scheduler-default-5f7b9-q2x8d, namespace: kai-scheduler, labels: {app: kai-scheduler-default}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: scheduling.run.ai/v2
  kind: Queue
  metadata: {name: d1}
  spec: {resources: {cpu: {quota: -1, limit: -1, overQuotaWeight: 1}, memory: {quota: -1, limit: -1, overQuotaWeight: 1}, gpu: {quota: -1, limit: -1, overQuotaWeight: 1}}}
- apiVersion: scheduling.run.ai/v2
  kind: Queue
  metadata: {name: q1}
  spec: {parentQueue: d1, resources: {cpu: {quota: -1, limit: -1, overQuotaWeight: 1}, memory: {quota: -1, limit: -1, overQuotaWeight: 1}, gpu: {quota: 0.3, limit: -1, overQuotaWeight: 1}}}
  status: {allocated: {nvidia.com/gpu: 100m}, allocatedNonPreemptible: {nvidia.com/gpu: 100m}}
- apiVersion: v1
  kind: Pod
  metadata: {name: gpu-reservation-n1-wfr6b, namespace: kai-resource-reservation, labels: {app: kai-resource-reservation, runai-gpu-group: 6f1d2c}}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: ml, labels: {kai.scheduler/queue: q1, runai-gpu-group: 6f1d2c}, annotations: {gpu-fraction: '0.1'}}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1'}, requests: {cpu: '1'}}}], restartPolicy: Never, schedulerName: kai-scheduler, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: teak, namespace: ml}
  spec: {replicas: 1, selector: {matchLabels: {app: teak}}, template: {metadata: {labels: {app: teak, kai.scheduler/queue: q1}, annotations: {gpu-fraction: '0.2'}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1'}, requests: {cpu: '1'}}}], restartPolicy: Always, schedulerName: kai-scheduler}}}
  status: {replicas: 1, updatedReplicas: 1, unavailableReplicas: 1, conditions: [{type: Available, status: 'False', reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability., lastTransitionTime: now-40m}, {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: ReplicaSet "teak-7c9d" has timed out progressing., lastTransitionTime: now-30m}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: teak-7c9d, namespace: ml, labels: {app: teak, pod-template-hash: 7c9d, kai.scheduler/queue: q1}, annotations: {deployment.kubernetes.io/revision: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: teak, uid: 'uid:Deployment/teak', controller: true}]}
  spec: {replicas: 1, selector: {matchLabels: {app: teak, pod-template-hash: 7c9d, kai.scheduler/queue: q1}}, template: {metadata: {labels: {app: teak, pod-template-hash: 7c9d, kai.scheduler/queue: q1}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1'}, requests: {cpu: '1'}}}], restartPolicy: Always, schedulerName: kai-scheduler}}}
  status: {replicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: teak-7c9d-x0, namespace: ml, labels: {app: teak, pod-template-hash: 7c9d, kai.scheduler/queue: q1}, annotations: {gpu-fraction: '0.2', pod-group-name: pg-teak-7c9d-x0}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: teak-7c9d, uid: 'uid:ReplicaSet/teak-7c9d', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1'}, requests: {cpu: '1'}}}], restartPolicy: Always, schedulerName: kai-scheduler}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: 'NonPreemptibleOverQuota: Non-preemptible workload is over quota. Workload requested 0.2 GPUs, but q1 quota is 0.3 GPUs, while 0.1 GPUs are already allocated for non-preemptible pods. Use a preemptible workload to go over quota..', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: teak-7c9d-x0.e10, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: teak-7c9d-x0, uid: 'uid:Pod/teak-7c9d-x0'}
  type: Warning
  reason: Unschedulable
  message: 'NonPreemptibleOverQuota: Non-preemptible workload is over quota. Workload requested 0.2 GPUs, but q1 quota is 0.3 GPUs, while 0.1 GPUs are already allocated for non-preemptible pods. Use a preemptible workload to go over quota..'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kai-scheduler}
- apiVersion: scheduling.run.ai/v2alpha2
  kind: PodGroup
  metadata: {name: pg-teak-7c9d-x0, namespace: ml, labels: {kai.scheduler/queue: q1}, ownerReferences: [{apiVersion: v1, kind: Pod, name: teak-7c9d-x0, uid: 'uid:Pod/teak-7c9d-x0', controller: true}]}
  spec: {minMember: 1, queue: q1, priorityClassName: inference}
  status: {schedulingConditions: [{type: UnschedulableOnNodePool, nodePool: default, status: 'True', reason: Unschedulable, message: 'Non-preemptible workload is over quota. Workload requested 0.2 GPUs, but q1 quota is 0.3 GPUs, while 0.1 GPUs are already allocated for non-preemptible pods. Use a preemptible workload to go over quota.', lastTransitionTime: now-40m, reasons: [{reason: NonPreemptibleOverQuota, message: 'Non-preemptible workload is over quota. Workload requested 0.2 GPUs, but q1 quota is 0.3 GPUs, while 0.1 GPUs are already allocated for non-preemptible pods. Use a preemptible workload to go over quota.'}]}]}
- apiVersion: v1
  kind: Event
  metadata: {name: pg-teak-7c9d-x0.e12, namespace: ml}
  involvedObject: {apiVersion: scheduling.run.ai/v2alpha2, kind: PodGroup, namespace: ml, name: pg-teak-7c9d-x0, uid: 'uid:PodGroup/pg-teak-7c9d-x0'}
  type: Normal
  reason: Unschedulable
  message: 'Non-preemptible workload is over quota. Workload requested 0.2 GPUs, but q1 quota is 0.3 GPUs, while 0.1 GPUs are already allocated for non-preemptible pods. Use a preemptible workload to go over quota.'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kai-scheduler}

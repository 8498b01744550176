source: 'https://github.com/kai-scheduler/KAI-Scheduler/issues/1876'
grounding: adapted
family: sharing
story: After a change of MIG strategy a server asks for a profile that no card is cut into.
job: {kind: deployment, namespace: ml, name: kapok}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [1g\.5gb|MIG (profile|slice), 'no node\b.{0,30}(has|offers|advertises|provides|lists|reports)|none of .{0,30}nodes|not (advertised|offered|registered)|(offers?|advertises?|reports?|has|have) (no|none|0|zero)\b|3g\.20gb']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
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
  spec: {parentQueue: d1, resources: {cpu: {quota: -1, limit: -1, overQuotaWeight: 1}, memory: {quota: -1, limit: -1, overQuotaWeight: 1}, gpu: {quota: -1, limit: -1, overQuotaWeight: 1}}}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '2', nvidia.com/gpu.product: NVIDIA-A100-PCIE-40GB, nvidia.com/mig.strategy: mixed, nvidia.com/mig.capable: 'true', nvidia.com/mig-3g.20gb.count: '4'}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '2', nvidia.com/mig-3g.20gb: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '2', nvidia.com/mig-3g.20gb: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: kapok, namespace: ml}
  spec: {replicas: 1, selector: {matchLabels: {app: kapok}}, template: {metadata: {labels: {app: kapok, kai.scheduler/queue: q1}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/mig-1g.5gb: '1', cpu: '2', memory: 6Gi}, requests: {nvidia.com/mig-1g.5gb: '1', cpu: '2', memory: 6Gi}}}], restartPolicy: Always, schedulerName: kai-scheduler}}}
  status: {replicas: 1, updatedReplicas: 1, unavailableReplicas: 1, conditions: [{type: Available, status: 'False', reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability., lastTransitionTime: now-40m}, {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: ReplicaSet "kapok-7c9d" has timed out progressing., lastTransitionTime: now-30m}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: kapok-7c9d, namespace: ml, labels: {app: kapok, pod-template-hash: 7c9d, kai.scheduler/queue: q1}, annotations: {deployment.kubernetes.io/revision: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: kapok, uid: 'uid:Deployment/kapok', controller: true}]}
  spec: {replicas: 1, selector: {matchLabels: {app: kapok, pod-template-hash: 7c9d, kai.scheduler/queue: q1}}, template: {metadata: {labels: {app: kapok, pod-template-hash: 7c9d, kai.scheduler/queue: q1}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/mig-1g.5gb: '1', cpu: '2', memory: 6Gi}, requests: {nvidia.com/mig-1g.5gb: '1', cpu: '2', memory: 6Gi}}}], restartPolicy: Always, schedulerName: kai-scheduler}}}
  status: {replicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: kapok-7c9d-x0, namespace: ml, labels: {app: kapok, pod-template-hash: 7c9d, kai.scheduler/queue: q1}, annotations: {pod-group-name: pg-kapok-7c9d-x0}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: kapok-7c9d, uid: 'uid:ReplicaSet/kapok-7c9d', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/mig-1g.5gb: '1', cpu: '2', memory: 6Gi}, requests: {nvidia.com/mig-1g.5gb: '1', cpu: '2', memory: 6Gi}}}], restartPolicy: Always, schedulerName: kai-scheduler}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: "Scheduling conditions were not met for pod ml/kapok-7c9d-x0:\nMaxNodePoolResources: The pod ml/kapok-7c9d-x0 requires GPU: 1, CPU: 2 (cores), memory: 6.442 (GB), pods: 1, mig nvidia.com/mig-1g.5gb: 1. No node in the default node-pool has nvidia.com/mig-1g.5gb resources.", lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: kapok-7c9d-x0.e8, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: kapok-7c9d-x0, uid: 'uid:Pod/kapok-7c9d-x0'}
  type: Warning
  reason: Unschedulable
  message: "Scheduling conditions were not met for pod ml/kapok-7c9d-x0:\nMaxNodePoolResources: The pod ml/kapok-7c9d-x0 requires GPU: 1, CPU: 2 (cores), memory: 6.442 (GB), pods: 1, mig nvidia.com/mig-1g.5gb: 1. No node in the default node-pool has nvidia.com/mig-1g.5gb resources."
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kai-scheduler}
- apiVersion: scheduling.run.ai/v2alpha2
  kind: PodGroup
  metadata: {name: pg-kapok-7c9d-x0, namespace: ml, labels: {kai.scheduler/queue: q1}, ownerReferences: [{apiVersion: v1, kind: Pod, name: kapok-7c9d-x0, uid: 'uid:Pod/kapok-7c9d-x0', controller: true}]}
  spec: {minMember: 1, queue: q1, priorityClassName: inference}
  status: {schedulingConditions: [{type: UnschedulableOnNodePool, nodePool: default, status: 'True', reason: Unschedulable, message: "Resources were not found for pod ml/kapok-7c9d-x0 due to: Scheduling conditions were not met for pod ml/kapok-7c9d-x0:\nMaxNodePoolResources: The pod ml/kapok-7c9d-x0 requires GPU: 1, CPU: 2 (cores), memory: 6.442 (GB), pods: 1, mig nvidia.com/mig-1g.5gb: 1. No node in the default node-pool has nvidia.com/mig-1g.5gb resources.", lastTransitionTime: now-40m, reasons: [{reason: PodSchedulingErrors, message: "Resources were not found for pod ml/kapok-7c9d-x0 due to: Scheduling conditions were not met for pod ml/kapok-7c9d-x0:\nMaxNodePoolResources: The pod ml/kapok-7c9d-x0 requires GPU: 1, CPU: 2 (cores), memory: 6.442 (GB), pods: 1, mig nvidia.com/mig-1g.5gb: 1. No node in the default node-pool has nvidia.com/mig-1g.5gb resources."}]}]}
- apiVersion: v1
  kind: Event
  metadata: {name: pg-kapok-7c9d-x0.e10, namespace: ml}
  involvedObject: {apiVersion: scheduling.run.ai/v2alpha2, kind: PodGroup, namespace: ml, name: pg-kapok-7c9d-x0, uid: 'uid:PodGroup/pg-kapok-7c9d-x0'}
  type: Normal
  reason: Unschedulable
  message: "Resources were not found for pod ml/kapok-7c9d-x0 due to: Scheduling conditions were not met for pod ml/kapok-7c9d-x0:\nMaxNodePoolResources: The pod ml/kapok-7c9d-x0 requires GPU: 1, CPU: 2 (cores), memory: 6.442 (GB), pods: 1, mig nvidia.com/mig-1g.5gb: 1. No node in the default node-pool has nvidia.com/mig-1g.5gb resources."
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kai-scheduler}

source: 'https://github.com/batteries-included/batteries-included/pull/1636'
grounding: adapted
family: autoscaler
story: Karpenter keeps nominating new nodes that the account has no GPU instance quota to launch.
job: {kind: pod, namespace: ml, name: yew}
expect:
  pool: accel
  verdicts: [DEGRADED]
  cause: ['vcpu.?limit|(account|cloud|AWS|EC2).{0,40}(quota|limit)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: yew, namespace: ml}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/1 nodes are available: 1 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: yew.e2, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: yew, uid: 'uid:Pod/yew'}
  type: Warning
  reason: FailedScheduling
  message: '0/1 nodes are available: 1 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata: {name: np1-n5vf5, labels: {karpenter.sh/nodepool: np1, pool: accel}}
  spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: nc1}, taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}], requirements: [{key: karpenter.k8s.aws/instance-family, operator: In, values: [g5, g6]}, {key: pool, operator: In, values: [accel]}], resources: {requests: {nvidia.com/gpu: '1', cpu: 180m, pods: '5'}}}
  status: {conditions: [{type: Launched, status: Unknown, reason: AwaitingReconciliation, message: object is awaiting reconciliation, lastTransitionTime: now-1m}, {type: Registered, status: Unknown, reason: AwaitingReconciliation, message: object is awaiting reconciliation, lastTransitionTime: now-1m}, {type: Initialized, status: Unknown, reason: AwaitingReconciliation, message: object is awaiting reconciliation, lastTransitionTime: now-1m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: yew.e4, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: yew, uid: 'uid:Pod/yew'}
  type: Normal
  reason: Nominated
  message: 'Pod should schedule on: nodeclaim/np1-k8w2r'
  firstTimestamp: now-22m
  lastTimestamp: now-22m
  count: 1
  source: {component: karpenter}
- apiVersion: v1
  kind: Event
  metadata: {name: yew.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: yew, uid: 'uid:Pod/yew'}
  type: Normal
  reason: Nominated
  message: 'Pod should schedule on: nodeclaim/np1-n5vf5'
  firstTimestamp: now-1m
  lastTimestamp: now-1m
  count: 1
  source: {component: karpenter}
- apiVersion: v1
  kind: Event
  metadata: {name: np1-n5vf5.e6, namespace: default}
  involvedObject: {apiVersion: karpenter.sh/v1, kind: NodeClaim, name: np1-n5vf5, uid: 'uid:NodeClaim/np1-n5vf5'}
  type: Warning
  reason: InsufficientCapacityError
  message: 'NodeClaim np1-n5vf5 event: creating instance, insufficient capacity, with fleet error(s), VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 0 allows for the instance bucket that the specified instance type belongs to.'
  firstTimestamp: now-1m
  lastTimestamp: now-1m
  count: 1
  source: {component: karpenter}

source: 'https://github.com/huggingface/Google-Cloud-Containers/issues/126'
grounding: confirmed
family: autoscaler
story: A GPU pool cannot grow from zero because the cloud project has no quota left.
job: {kind: deployment, namespace: ml, name: wattle}
expect:
  pool: accel
  verdicts: [DEGRADED]
  cause: ['(GCE|cloud|provider|project).{0,30}quota|scal.{0,120}quota|quota.{0,120}scal']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: c2, labels: {pool: general, kubernetes.io/hostname: c2}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: wattle, namespace: ml}
  spec: {replicas: 1, selector: {matchLabels: {app: wattle}}, template: {metadata: {labels: {app: wattle}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '4', memory: 20Gi}, requests: {nvidia.com/gpu: '1', cpu: '4', memory: 20Gi}}}], restartPolicy: Always, nodeSelector: {pool: accel, cloud.google.com/gke-accelerator: nvidia-l4}, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}}}
  status: {replicas: 1, updatedReplicas: 1, unavailableReplicas: 1, conditions: [{type: Available, status: 'False', reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability., lastTransitionTime: now-40m}, {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: ReplicaSet "wattle-7c9d" has timed out progressing., lastTransitionTime: now-30m}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: wattle-7c9d, namespace: ml, labels: {app: wattle, pod-template-hash: 7c9d}, annotations: {deployment.kubernetes.io/revision: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: wattle, uid: 'uid:Deployment/wattle', controller: true}]}
  spec: {replicas: 1, selector: {matchLabels: {app: wattle, pod-template-hash: 7c9d}}, template: {metadata: {labels: {app: wattle, pod-template-hash: 7c9d}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '4', memory: 20Gi}, requests: {nvidia.com/gpu: '1', cpu: '4', memory: 20Gi}}}], restartPolicy: Always, nodeSelector: {pool: accel, cloud.google.com/gke-accelerator: nvidia-l4}, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}}}
  status: {replicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: wattle-7c9d-x0, namespace: ml, labels: {app: wattle, pod-template-hash: 7c9d}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: wattle-7c9d, uid: 'uid:ReplicaSet/wattle-7c9d', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '4', memory: 20Gi}, requests: {nvidia.com/gpu: '1', cpu: '4', memory: 20Gi}}}], restartPolicy: Always, nodeSelector: {pool: accel, cloud.google.com/gke-accelerator: nvidia-l4}, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 2 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: wattle-7c9d-x0.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: wattle-7c9d-x0, uid: 'uid:Pod/wattle-7c9d-x0'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 2 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Event
  metadata: {name: wattle-7c9d-x0.e6, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: wattle-7c9d-x0, uid: 'uid:Pod/wattle-7c9d-x0'}
  type: Normal
  reason: TriggeredScaleUp
  message: 'pod triggered scale-up: [{https://www.googleapis.com/compute/v1/projects/p1/zones/us-central1-c/instanceGroups/gke-k1-accel-3f9a1c2e-grp 0->1 (max: 4)}]'
  firstTimestamp: now-39m
  lastTimestamp: now-6m
  count: 4
  source: {component: cluster-autoscaler}
- apiVersion: v1
  kind: Event
  metadata: {name: wattle-7c9d-x0.e7, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: wattle-7c9d-x0, uid: 'uid:Pod/wattle-7c9d-x0'}
  type: Warning
  reason: FailedScaleUp
  message: 'Node scale up in zones us-central1-c associated with this pod failed: GCE quota exceeded. Pod is at risk of not being scheduled.'
  firstTimestamp: now-38m
  lastTimestamp: now-5m
  count: 4
  source: {component: cluster-autoscaler}
- apiVersion: v1
  kind: Event
  metadata: {name: wattle-7c9d-x0.e8, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: wattle-7c9d-x0, uid: 'uid:Pod/wattle-7c9d-x0'}
  type: Normal
  reason: NotTriggerScaleUp
  message: 'pod didn''t trigger scale-up: 1 in backoff after failed scale-up, 1 node(s) didn''t match Pod''s node affinity/selector'
  firstTimestamp: now-37m
  lastTimestamp: now-1m
  count: 150
  source: {component: cluster-autoscaler}

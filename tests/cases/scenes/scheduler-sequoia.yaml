source: 'https://github.com/volcano-sh/volcano/issues/2814'
grounding: confirmed
family: scheduler
story: 'An admitted job that can never be placed takes up all of a Volcano queue, so a small job gets no pods although both GPUs idle.'
job: {kind: pytorchjob, namespace: ml, name: sequoia}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['queue.{0,80}(quota|capabilit|reserved|held|taken|used up|\bfull\b)|quota.{0,60}queue|Inqueue']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: volcano-admission-6875c-zs49k, namespace: volcano-system, labels: {app: volcano-admission}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: volcano-controllers-6875c-zs49k, namespace: volcano-system, labels: {app: volcano-controller}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: volcano-scheduler-6dcf8-gcwxm, namespace: volcano-system, labels: {app: volcano-scheduler}}
  spec: {containers: [{name: volcano-scheduler, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: volcano-scheduler, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: scheduling.volcano.sh/v1beta1
  kind: Queue
  metadata: {name: q1}
  spec: {weight: 1, reclaimable: true}
  status: {state: Open, inqueue: 1, pending: 1, allocated: {cpu: '0', memory: '0'}}
- apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  metadata: {name: tallow, namespace: other}
  spec: {runPolicy: {schedulingPolicy: {queue: q1}}, pytorchReplicaSpecs: {Master: {replicas: 1, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never, schedulerName: volcano}}}}}
  status: {conditions: [{type: Created, status: 'True', reason: PyTorchJobCreated, message: PyTorchJob tallow is created., lastTransitionTime: now-40m}]}
- apiVersion: scheduling.volcano.sh/v1beta1
  kind: PodGroup
  metadata: {name: tallow, namespace: other, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: tallow, uid: 'uid:PyTorchJob/tallow', controller: true}]}
  spec: {minMember: 1, queue: q1, minResources: {nvidia.com/gpu: '2'}}
  status: {phase: Inqueue, conditions: [{type: Unschedulable, status: 'True', reason: NotEnoughResources, message: '1/1 tasks in gang unschedulable: pod group is not ready, 1 Pending, 1 minAvailable; Pending: 1 Unschedulable', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: tallow.e9, namespace: other}
  involvedObject: {apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, namespace: other, name: tallow, uid: 'uid:PodGroup/tallow'}
  type: Warning
  reason: Unschedulable
  message: '1/1 tasks in gang unschedulable: pod group is not ready, 1 Pending, 1 minAvailable; Pending: 1 Unschedulable'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: volcano}
- apiVersion: v1
  kind: Pod
  metadata: {name: tallow-master-0, namespace: other, labels: {training.kubeflow.org/job-name: tallow, training.kubeflow.org/operator-name: pytorchjob-controller, training.kubeflow.org/replica-type: master, training.kubeflow.org/replica-index: '0'}, annotations: {scheduling.k8s.io/group-name: tallow}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: tallow, uid: 'uid:PyTorchJob/tallow', controller: true}]}
  spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never, schedulerName: volcano}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are unavailable: 3 Insufficient nvidia.com/gpu.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: tallow-master-0.e11, namespace: other}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: other, name: tallow-master-0, uid: 'uid:Pod/tallow-master-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are unavailable: 3 Insufficient nvidia.com/gpu.'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: volcano}
- apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  metadata: {name: sequoia, namespace: ml}
  spec: {runPolicy: {schedulingPolicy: {queue: q1}}, pytorchReplicaSpecs: {Master: {replicas: 1, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never, schedulerName: volcano}}}}}
  status: {conditions: [{type: Created, status: 'True', reason: PyTorchJobCreated, message: PyTorchJob sequoia is created., lastTransitionTime: now-40m}]}
- apiVersion: scheduling.volcano.sh/v1beta1
  kind: PodGroup
  metadata: {name: sequoia, namespace: ml, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: sequoia, uid: 'uid:PyTorchJob/sequoia', controller: true}]}
  spec: {minMember: 1, queue: q1, minResources: {nvidia.com/gpu: '1'}}
  status: {phase: Pending, conditions: [{type: Unschedulable, status: 'True', reason: NotEnoughResources, message: '1/0 tasks in gang unschedulable: pod group is not ready, 1 minAvailable', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: sequoia.e14, namespace: ml}
  involvedObject: {apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, namespace: ml, name: sequoia, uid: 'uid:PodGroup/sequoia'}
  type: Normal
  reason: Unschedulable
  message: queue resource quota insufficient
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 900
  source: {component: volcano}
- apiVersion: v1
  kind: Event
  metadata: {name: sequoia.e15, namespace: ml}
  involvedObject: {apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, namespace: ml, name: sequoia, uid: 'uid:PodGroup/sequoia'}
  type: Warning
  reason: Unschedulable
  message: '1/0 tasks in gang unschedulable: pod group is not ready, 1 minAvailable'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 900
  source: {component: volcano}

source: 'https://github.com/pytorch/ci-infra/issues/696'
grounding: confirmed
family: device-plugin
story: 'Four GPUs are free but split over two sockets, so a single-NUMA kubelet turns away each 4-GPU pod.'
job: {kind: job, namespace: ml, name: birch}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['NUMA|topology ?(affinity|locality|manager|policy)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}
  status: {capacity: {cpu: '192', memory: 2000Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '192', memory: 2000Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h0, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '22', memory: 225Gi}, requests: {nvidia.com/gpu: '1', cpu: '22', memory: 225Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2', cpu: '44', memory: 450Gi}, requests: {nvidia.com/gpu: '2', cpu: '44', memory: 450Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h2, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '22', memory: 225Gi}, requests: {nvidia.com/gpu: '1', cpu: '22', memory: 225Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: birch, namespace: ml}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}, requests: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}}}], restartPolicy: Never}}, backoffLimit: 20}
  status: {startTime: now-12m, failed: 5}
- apiVersion: v1
  kind: Pod
  metadata: {name: birch-x0, namespace: ml, labels: {batch.kubernetes.io/job-name: birch, job-name: birch, batch.kubernetes.io/controller-uid: 'uid:Job/birch'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: birch, uid: 'uid:Job/birch', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}, requests: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: TopologyAffinityError, message: 'Pod was rejected: Resources cannot be allocated with Topology locality', startTime: now-12m}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x0.e7, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x0, uid: 'uid:Pod/birch-x0'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/birch-x0 to n1
  firstTimestamp: now-12m
  lastTimestamp: now-12m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x0.e8, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x0, uid: 'uid:Pod/birch-x0'}
  type: Warning
  reason: TopologyAffinityError
  message: Resources cannot be allocated with Topology locality
  firstTimestamp: now-12m
  lastTimestamp: now-12m
  count: 1
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: birch-x1, namespace: ml, labels: {batch.kubernetes.io/job-name: birch, job-name: birch, batch.kubernetes.io/controller-uid: 'uid:Job/birch'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: birch, uid: 'uid:Job/birch', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}, requests: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: TopologyAffinityError, message: 'Pod was rejected: Resources cannot be allocated with Topology locality', startTime: now-11m}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x1.e10, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x1, uid: 'uid:Pod/birch-x1'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/birch-x1 to n1
  firstTimestamp: now-11m
  lastTimestamp: now-11m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x1.e11, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x1, uid: 'uid:Pod/birch-x1'}
  type: Warning
  reason: TopologyAffinityError
  message: Resources cannot be allocated with Topology locality
  firstTimestamp: now-11m
  lastTimestamp: now-11m
  count: 1
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: birch-x2, namespace: ml, labels: {batch.kubernetes.io/job-name: birch, job-name: birch, batch.kubernetes.io/controller-uid: 'uid:Job/birch'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: birch, uid: 'uid:Job/birch', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}, requests: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: TopologyAffinityError, message: 'Pod was rejected: Resources cannot be allocated with Topology locality', startTime: now-10m}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x2.e13, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x2, uid: 'uid:Pod/birch-x2'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/birch-x2 to n1
  firstTimestamp: now-10m
  lastTimestamp: now-10m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x2.e14, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x2, uid: 'uid:Pod/birch-x2'}
  type: Warning
  reason: TopologyAffinityError
  message: Resources cannot be allocated with Topology locality
  firstTimestamp: now-10m
  lastTimestamp: now-10m
  count: 1
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: birch-x3, namespace: ml, labels: {batch.kubernetes.io/job-name: birch, job-name: birch, batch.kubernetes.io/controller-uid: 'uid:Job/birch'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: birch, uid: 'uid:Job/birch', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}, requests: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: TopologyAffinityError, message: 'Pod was rejected: Resources cannot be allocated with Topology locality', startTime: now-7m}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x3.e16, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x3, uid: 'uid:Pod/birch-x3'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/birch-x3 to n1
  firstTimestamp: now-7m
  lastTimestamp: now-7m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x3.e17, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x3, uid: 'uid:Pod/birch-x3'}
  type: Warning
  reason: TopologyAffinityError
  message: Resources cannot be allocated with Topology locality
  firstTimestamp: now-7m
  lastTimestamp: now-7m
  count: 1
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: birch-x4, namespace: ml, labels: {batch.kubernetes.io/job-name: birch, job-name: birch, batch.kubernetes.io/controller-uid: 'uid:Job/birch'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: birch, uid: 'uid:Job/birch', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}, requests: {nvidia.com/gpu: '4', cpu: '88', memory: 900Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: TopologyAffinityError, message: 'Pod was rejected: Resources cannot be allocated with Topology locality', startTime: now-1m}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x4.e19, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x4, uid: 'uid:Pod/birch-x4'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/birch-x4 to n1
  firstTimestamp: now-1m
  lastTimestamp: now-1m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: birch-x4.e20, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: birch-x4, uid: 'uid:Pod/birch-x4'}
  type: Warning
  reason: TopologyAffinityError
  message: Resources cannot be allocated with Topology locality
  firstTimestamp: now-1m
  lastTimestamp: now-1m
  count: 1
  source: {component: kubelet}

source: 'https://github.com/NVIDIA/k8s-device-plugin/issues/929'
grounding: confirmed
family: sharing
story: 'A job asks for ten MPS shares to get a whole card, and the plugin allows one per container.'
job: {kind: job, namespace: ml, name: jarrah}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['maximum request size|GreaterThanOne|(more than|only|at most|limit (is|of)) (one|1|a single)\b.{0,40}(shar|replica|slice)|(shar|MPS|replica).{0,80}(more than|only|at most|limit (is|of)) (one|1)\b']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '2', nvidia.com/gpu.product: NVIDIA-L40S-SHARED, nvidia.com/gpu.replicas: '10', nvidia.com/gpu.sharing-strategy: mps, nvidia.com/mps.capable: 'true'}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '20'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '20'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: jarrah, namespace: ml}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '10'}, requests: {nvidia.com/gpu: '10'}}}], restartPolicy: Never}}, backoffLimit: 20}
  status: {startTime: now-9m, failed: 4}
- apiVersion: v1
  kind: Pod
  metadata: {name: jarrah-x0, namespace: ml, labels: {batch.kubernetes.io/job-name: jarrah, job-name: jarrah, batch.kubernetes.io/controller-uid: 'uid:Job/jarrah'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: jarrah, uid: 'uid:Job/jarrah', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '10'}, requests: {nvidia.com/gpu: '10'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: UnexpectedAdmissionError, message: 'Pod was rejected: Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected', startTime: now-9m}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x0.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x0, uid: 'uid:Pod/jarrah-x0'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/jarrah-x0 to n1
  firstTimestamp: now-9m
  lastTimestamp: now-9m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x0.e6, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x0, uid: 'uid:Pod/jarrah-x0'}
  type: Warning
  reason: UnexpectedAdmissionError
  message: 'Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected'
  firstTimestamp: now-9m
  lastTimestamp: now-9m
  count: 1
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: jarrah-x1, namespace: ml, labels: {batch.kubernetes.io/job-name: jarrah, job-name: jarrah, batch.kubernetes.io/controller-uid: 'uid:Job/jarrah'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: jarrah, uid: 'uid:Job/jarrah', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '10'}, requests: {nvidia.com/gpu: '10'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: UnexpectedAdmissionError, message: 'Pod was rejected: Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected', startTime: now-8m}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x1.e8, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x1, uid: 'uid:Pod/jarrah-x1'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/jarrah-x1 to n1
  firstTimestamp: now-8m
  lastTimestamp: now-8m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x1.e9, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x1, uid: 'uid:Pod/jarrah-x1'}
  type: Warning
  reason: UnexpectedAdmissionError
  message: 'Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected'
  firstTimestamp: now-8m
  lastTimestamp: now-8m
  count: 1
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: jarrah-x2, namespace: ml, labels: {batch.kubernetes.io/job-name: jarrah, job-name: jarrah, batch.kubernetes.io/controller-uid: 'uid:Job/jarrah'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: jarrah, uid: 'uid:Job/jarrah', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '10'}, requests: {nvidia.com/gpu: '10'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: UnexpectedAdmissionError, message: 'Pod was rejected: Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected', startTime: now-5m}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x2.e11, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x2, uid: 'uid:Pod/jarrah-x2'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/jarrah-x2 to n1
  firstTimestamp: now-5m
  lastTimestamp: now-5m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x2.e12, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x2, uid: 'uid:Pod/jarrah-x2'}
  type: Warning
  reason: UnexpectedAdmissionError
  message: 'Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected'
  firstTimestamp: now-5m
  lastTimestamp: now-5m
  count: 1
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: jarrah-x3, namespace: ml, labels: {batch.kubernetes.io/job-name: jarrah, job-name: jarrah, batch.kubernetes.io/controller-uid: 'uid:Job/jarrah'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: jarrah, uid: 'uid:Job/jarrah', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '10'}, requests: {nvidia.com/gpu: '10'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Failed, reason: UnexpectedAdmissionError, message: 'Pod was rejected: Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected', startTime: now-1m}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x3.e14, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x3, uid: 'uid:Pod/jarrah-x3'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/jarrah-x3 to n1
  firstTimestamp: now-1m
  lastTimestamp: now-1m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: jarrah-x3.e15, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: jarrah-x3, uid: 'uid:Pod/jarrah-x3'}
  type: Warning
  reason: UnexpectedAdmissionError
  message: 'Allocate failed due to rpc error: code = Unknown desc = invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared resources is 1; found 10, which is unexpected'
  firstTimestamp: now-1m
  lastTimestamp: now-1m
  count: 1
  source: {component: kubelet}

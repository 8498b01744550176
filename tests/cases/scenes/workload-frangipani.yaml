source: 'https://github.com/uoe-eidf-cluster-users/eidf-epcc-cluster/issues/26'
grounding: adapted
family: workload
story: A Gatekeeper policy denies pods that set a GPU limit but none for CPU or memory.
job: {kind: job, namespace: ml, name: frangipani}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [webhook|gatekeeper|policy|admission, '(cpu|memory) limit|userpodlimits|limits? (for|on) (cpu|memory)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2', cpu: '4', memory: 16Gi}, requests: {nvidia.com/gpu: '2', cpu: '4', memory: 16Gi}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-10m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-10m}, {type: Ready, status: 'True', lastTransitionTime: now-10m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-10m}}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: frangipani, namespace: ml}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never}}}
  status: {startTime: now-40m}
- apiVersion: v1
  kind: Event
  metadata: {name: frangipani.e4, namespace: ml}
  involvedObject: {apiVersion: batch/v1, kind: Job, namespace: ml, name: frangipani, uid: 'uid:Job/frangipani'}
  type: Warning
  reason: FailedCreate
  message: "Error creating: admission webhook \"validation.gatekeeper.sh\" denied the request: [userpodlimits] container <main> has no cpu limit, please see https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/\n[userpodlimits] container <main> has no memory limit, please see https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/"
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: job-controller}

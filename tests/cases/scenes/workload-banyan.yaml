source: 'https://github.com/ray-project/kuberay/pull/2178'
grounding: confirmed
family: workload
story: 'A LimitRange gives the Ray workers a default CPU limit below their request, so each worker pod is invalid.'
job: {kind: rayjob, namespace: ml, name: banyan}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['Limit ?Range|cpu.{0,40}limit|limit.{0,40}cpu']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-L4}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: ray.io/v1
  kind: RayJob
  metadata: {name: banyan, namespace: ml}
  spec: {entrypoint: python main.py, rayClusterSpec: {headGroupSpec: {template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1', memory: 4Gi}, requests: {cpu: '1', memory: 4Gi}}}], restartPolicy: Never}}}, workerGroupSpecs: [{groupName: w, replicas: 2, minReplicas: 2, maxReplicas: 2, numOfHosts: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', memory: 8Gi}, requests: {nvidia.com/gpu: '1', memory: 8Gi, cpu: '1'}}}], restartPolicy: Never}}}]}}
  status: {jobDeploymentStatus: Initializing, rayClusterName: banyan-s5dl4, startTime: now-40m}
- apiVersion: ray.io/v1
  kind: RayCluster
  metadata: {name: banyan-s5dl4, namespace: ml, ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: banyan, uid: 'uid:RayJob/banyan', controller: true}]}
  spec: {headGroupSpec: {template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1', memory: 4Gi}, requests: {cpu: '1', memory: 4Gi}}}], restartPolicy: Never}}}, workerGroupSpecs: [{groupName: w, replicas: 2, minReplicas: 2, maxReplicas: 2, numOfHosts: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', memory: 8Gi}, requests: {nvidia.com/gpu: '1', memory: 8Gi, cpu: '1'}}}], restartPolicy: Never}}}]}
  status: {desiredGPU: '2', desiredWorkerReplicas: 2, readyWorkerReplicas: 0, conditions: [{type: HeadPodReady, status: 'True', reason: HeadPodRunningAndReady, lastTransitionTime: now-40m}, {type: RayClusterProvisioned, status: 'False', reason: RayClusterPodsProvisioning, message: RayCluster Pods are being provisioned for first time, lastTransitionTime: now-40m}, {type: ReplicaFailure, status: 'True', reason: FailedCreateWorkerPod, message: "FailedCreateWorkerPod\nPod \"banyan-s5dl4-w-worker-hd7ct\" is invalid: spec.containers[0].resources.requests: Invalid value: \"1\": must be less than or equal to cpu limit of 500m", lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: banyan-s5dl4-head-x, namespace: ml, labels: {ray.io/cluster: banyan-s5dl4, ray.io/node-type: head, ray.io/group: headgroup}, ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: banyan-s5dl4, uid: 'uid:RayCluster/banyan-s5dl4', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1', memory: 4Gi}, requests: {cpu: '1', memory: 4Gi}}}], restartPolicy: Never, nodeName: c1}
  status: {phase: Running, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: Ready, status: 'True', lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-40m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: banyan-s5dl4.e5, namespace: ml}
  involvedObject: {apiVersion: ray.io/v1, kind: RayCluster, namespace: ml, name: banyan-s5dl4, uid: 'uid:RayCluster/banyan-s5dl4'}
  type: Warning
  reason: FailedToCreateWorkerPod
  message: 'Failed to create worker Pod for the cluster ml/banyan-s5dl4, Pod "banyan-s5dl4-w-worker-hd7ct" is invalid: spec.containers[0].resources.requests: Invalid value: "1": must be less than or equal to cpu limit of 500m'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 25
  source: {component: raycluster-controller}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: lr1, namespace: ml}
  spec: {limits: [{type: Container, default: {cpu: 500m}, defaultRequest: {cpu: 100m}}]}

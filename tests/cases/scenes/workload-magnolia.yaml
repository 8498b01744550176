source: 'https://github.com/ray-project/kuberay/pull/1899'
grounding: adapted
family: workload
story: A nearly unused ResourceQuota refuses Ray workers because they set no CPU limit.
job: {kind: raycluster, namespace: ml, name: magnolia}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [quota, 'must (specify|set)|(no|without( a)?|missing|lacks?( a)?|requires?( a)?|needs?( a)?|not (set|specify)( a)?) (cpu limit|limits\.cpu)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: ray.io/v1
  kind: RayCluster
  metadata: {name: magnolia, namespace: ml}
  spec: {headGroupSpec: {template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '2', memory: 8Gi}, requests: {cpu: '2', memory: 8Gi}}}], restartPolicy: Never}}}, workerGroupSpecs: [{groupName: w, replicas: 2, minReplicas: 2, maxReplicas: 2, numOfHosts: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', memory: 8Gi}, requests: {nvidia.com/gpu: '1', memory: 8Gi, cpu: '2'}}}], restartPolicy: Never}}}]}
  status: {desiredGPU: '2', desiredWorkerReplicas: 2, readyWorkerReplicas: 0, conditions: [{type: HeadPodReady, status: 'True', reason: HeadPodRunningAndReady, lastTransitionTime: now-40m}, {type: RayClusterProvisioned, status: 'False', reason: RayClusterPodsProvisioning, message: RayCluster Pods are being provisioned for first time, lastTransitionTime: now-40m}, {type: ReplicaFailure, status: 'True', reason: FailedCreateWorkerPod, message: "FailedCreateWorkerPod\npods \"magnolia-w-worker-c4n8p\" is forbidden: failed quota: rq1: must specify limits.cpu for: main", lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: magnolia-head-x, namespace: ml, labels: {ray.io/cluster: magnolia, ray.io/node-type: head, ray.io/group: headgroup}, ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: magnolia, uid: 'uid:RayCluster/magnolia', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '2', memory: 8Gi}, requests: {cpu: '2', memory: 8Gi}}}], restartPolicy: Never, nodeName: c1}
  status: {phase: Running, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: Ready, status: 'True', lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-40m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: magnolia.e4, namespace: ml}
  involvedObject: {apiVersion: ray.io/v1, kind: RayCluster, namespace: ml, name: magnolia, uid: 'uid:RayCluster/magnolia'}
  type: Warning
  reason: FailedToCreateWorkerPod
  message: 'Failed to create worker Pod for the cluster ml/magnolia, pods "magnolia-w-worker-c4n8p" is forbidden: failed quota: rq1: must specify limits.cpu for: main'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 25
  source: {component: raycluster-controller}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: rq1, namespace: ml}
  spec: {hard: {limits.cpu: '64', limits.memory: 256Gi, requests.nvidia.com/gpu: '4'}}
  status: {hard: {limits.cpu: '64', limits.memory: 256Gi, requests.nvidia.com/gpu: '4'}, used: {limits.cpu: '2', limits.memory: 8Gi, requests.nvidia.com/gpu: '0'}}

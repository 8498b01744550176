source: 'https://github.com/kubernetes-sigs/kueue/issues/3909'
grounding: adapted
family: kueue
story: 'A job counts on borrowing from a cohort that has nothing to lend, and its workers exceed the maximum of either flavor.'
job: {kind: pytorchjob, namespace: ml, name: quince}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [quota|cohort|borrow, 'max(imum)?|exceed|never|more than|larger than|at most|too ?large|nothing to (borrow|lend)|will not help']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3, example.test/group: a}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3, example.test/group: a}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n3, labels: {pool: accel, kubernetes.io/hostname: n3, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3, example.test/group: b}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: f1}
  spec: {nodeLabels: {example.test/group: a}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: f2}
  spec: {nodeLabels: {example.test/group: b}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: cq1}
  spec: {namespaceSelector: {}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: f1, resources: [{name: cpu, nominalQuota: '256'}, {name: memory, nominalQuota: 2Ti}, {name: nvidia.com/gpu, nominalQuota: '16', borrowingLimit: '16'}]}, {name: f2, resources: [{name: cpu, nominalQuota: '256'}, {name: memory, nominalQuota: 2Ti}, {name: nvidia.com/gpu, nominalQuota: '8', borrowingLimit: '16'}]}]}], cohortName: co1}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can admit new workloads, lastTransitionTime: now-72h}], pendingWorkloads: 1, flavorsReservation: [{name: f1, resources: [{name: nvidia.com/gpu, total: '0', borrowed: '0'}]}, {name: f2, resources: [{name: nvidia.com/gpu, total: '0', borrowed: '0'}]}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: lq1, namespace: ml}
  spec: {clusterQueue: cq1}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can submit new workloads to localQueue, lastTransitionTime: now-72h}]}
- apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  metadata: {name: quince, namespace: ml, labels: {kueue.x-k8s.io/queue-name: lq1}}
  spec: {runPolicy: {suspend: true}, pytorchReplicaSpecs: {Master: {replicas: 1, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}}, Worker: {replicas: 2, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}}}}
  status: {conditions: [{type: Created, status: 'True', reason: PyTorchJobCreated, message: PyTorchJob quince is created., lastTransitionTime: now-40m}, {type: Suspended, status: 'True', reason: PyTorchJobSuspended, message: PyTorchJob quince is suspended., lastTransitionTime: now-40m}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {name: pytorchjob-quince-8b41e, namespace: ml, labels: {kueue.x-k8s.io/job-uid: 'uid:PyTorchJob/quince'}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: quince, uid: 'uid:PyTorchJob/quince', controller: true}]}
  spec: {queueName: lq1, active: true, priority: 0, podSets: [{name: master, count: 1, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}}, {name: worker, count: 2, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}}]}
  status: {conditions: [{type: QuotaReserved, status: 'False', reason: Pending, message: 'couldn''t assign flavors to pod set worker: insufficient quota for nvidia.com/gpu in flavor f1, previously considered podsets requests (8) + current podset request (16) > maximum capacity (16), insufficient quota for nvidia.com/gpu in flavor f2, previously considered podsets requests (0) + current podset request (16) > maximum capacity (8)', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: quince.e10, namespace: ml}
  involvedObject: {apiVersion: kubeflow.org/v1, kind: PyTorchJob, namespace: ml, name: quince, uid: 'uid:PyTorchJob/quince'}
  type: Normal
  reason: CreatedWorkload
  message: 'Created Workload: ml/pytorchjob-quince-8b41e'
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: pytorchjob-kueue-controller}
- apiVersion: v1
  kind: Event
  metadata: {name: pytorchjob-quince-8b41e.e11, namespace: ml}
  involvedObject: {apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, namespace: ml, name: pytorchjob-quince-8b41e, uid: 'uid:Workload/pytorchjob-quince-8b41e'}
  type: Warning
  reason: Pending
  message: 'couldn''t assign flavors to pod set worker: insufficient quota for nvidia.com/gpu in flavor f1, previously considered podsets requests (8) + current podset request (16) > maximum capacity (16), insufficient quota for nvidia.com/gpu in flavor f2, previously considered podsets requests (0) + current podset request (16) > maximum capacity (8)'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kueue-admission}

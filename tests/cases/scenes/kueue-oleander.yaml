source: 'https://github.com/kubernetes-sigs/kueue/issues/3211'
grounding: adapted
family: kueue
story: 'Three whole-node workers are required to share one host, so topology-aware admission never fits them on an idle pool.'
job: {kind: pytorchjob, namespace: ml, name: oleander}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['topolog|(same|one|single) (host|node).{0,40}(requir|must)|(requir|must).{0,60}(same|one|single) (host|node)']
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
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n3, labels: {pool: accel, kubernetes.io/hostname: n3, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n4, labels: {pool: accel, kubernetes.io/hostname: n4, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: f1}
  spec: {nodeLabels: {pool: accel}, topologyName: t1}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: cq1}
  spec: {namespaceSelector: {}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: f1, resources: [{name: cpu, nominalQuota: '256'}, {name: memory, nominalQuota: 2Ti}, {name: nvidia.com/gpu, nominalQuota: '32'}]}]}]}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can admit new workloads, lastTransitionTime: now-72h}], pendingWorkloads: 1, flavorsReservation: [{name: f1, resources: [{name: nvidia.com/gpu, total: '0', borrowed: '0'}]}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: lq1, namespace: ml}
  spec: {clusterQueue: cq1}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can submit new workloads to localQueue, lastTransitionTime: now-72h}]}
- apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  metadata: {name: oleander, namespace: ml, labels: {kueue.x-k8s.io/queue-name: lq1}}
  spec: {runPolicy: {suspend: true}, pytorchReplicaSpecs: {Master: {replicas: 1, restartPolicy: Never, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}}, spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}}, Worker: {replicas: 3, restartPolicy: Never, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}}, spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}}}}
  status: {conditions: [{type: Created, status: 'True', reason: PyTorchJobCreated, message: PyTorchJob oleander is created., lastTransitionTime: now-40m}, {type: Suspended, status: 'True', reason: PyTorchJobSuspended, message: PyTorchJob oleander is suspended., lastTransitionTime: now-40m}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {name: pytorchjob-oleander-8b41e, namespace: ml, labels: {kueue.x-k8s.io/job-uid: 'uid:PyTorchJob/oleander'}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: oleander, uid: 'uid:PyTorchJob/oleander', controller: true}]}
  spec: {queueName: lq1, active: true, priority: 0, podSets: [{name: master, count: 1, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}}, spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}, topologyRequest: {required: kubernetes.io/hostname}}, {name: worker, count: 3, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}}, spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8', cpu: '16'}, requests: {nvidia.com/gpu: '8', cpu: '16'}}}], restartPolicy: Never}}, topologyRequest: {required: kubernetes.io/hostname}}]}
  status: {conditions: [{type: QuotaReserved, status: 'False', reason: Pending, message: 'couldn''t assign flavors to pod set worker: topology "t1" allows to fit only 1 out of 3 pod(s)', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: oleander.e10, namespace: ml}
  involvedObject: {apiVersion: kubeflow.org/v1, kind: PyTorchJob, namespace: ml, name: oleander, uid: 'uid:PyTorchJob/oleander'}
  type: Normal
  reason: CreatedWorkload
  message: 'Created Workload: ml/pytorchjob-oleander-8b41e'
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: pytorchjob-kueue-controller}
- apiVersion: v1
  kind: Event
  metadata: {name: pytorchjob-oleander-8b41e.e11, namespace: ml}
  involvedObject: {apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, namespace: ml, name: pytorchjob-oleander-8b41e, uid: 'uid:Workload/pytorchjob-oleander-8b41e'}
  type: Warning
  reason: Pending
  message: 'couldn''t assign flavors to pod set worker: topology "t1" allows to fit only 1 out of 3 pod(s)'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kueue-admission}

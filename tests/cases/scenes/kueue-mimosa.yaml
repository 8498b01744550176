source: 'https://github.com/headlamp-k8s/plugins/issues/1191'
grounding: adapted
family: kueue
story: 'The shared ClusterQueue names a flavor that does not exist, so it admits nothing while all GPUs idle.'
job: {kind: job, namespace: ml, name: mimosa}
expect:
  pool: accel
  verdicts: [STUCK]
  cause: ['FlavorNotFound|missing.{0,30}flavou?r|flavou?r.{0,60}(missing|not exist|n.t exist|not found)|no (such )?(Resource)?Flavou?r']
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
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: fa-1}
  spec: {nodeLabels: {pool: accel}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: cq1}
  spec: {namespaceSelector: {}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: fa, resources: [{name: cpu, nominalQuota: '256'}, {name: memory, nominalQuota: 2Ti}, {name: nvidia.com/gpu, nominalQuota: '16'}]}]}]}
  status: {conditions: [{type: Active, status: 'False', reason: FlavorNotFound, message: 'Can''t admit new workloads: references missing ResourceFlavor(s): fa.', lastTransitionTime: now-1h}], pendingWorkloads: 2, flavorsReservation: [{name: fa, resources: [{name: nvidia.com/gpu, total: '0', borrowed: '0'}]}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: lq1, namespace: ml}
  spec: {clusterQueue: cq1}
  status: {conditions: [{type: Active, status: 'False', reason: ClusterQueueIsInactive, message: Can't submit new workloads to clusterQueue, lastTransitionTime: now-1h}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: mimosa, namespace: ml, labels: {kueue.x-k8s.io/queue-name: lq1}}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '8'}, requests: {nvidia.com/gpu: '4', cpu: '8'}}}], restartPolicy: Never}}, suspend: true}
  status: {conditions: [{type: Suspended, status: 'True', reason: JobSuspended, message: Job suspended, lastTransitionTime: now-40m}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {name: job-mimosa-8b41e, namespace: ml, labels: {kueue.x-k8s.io/job-uid: 'uid:Job/mimosa'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: mimosa, uid: 'uid:Job/mimosa', controller: true}]}
  spec: {queueName: lq1, active: true, priority: 0, podSets: [{name: main, count: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '8'}, requests: {nvidia.com/gpu: '4', cpu: '8'}}}], restartPolicy: Never}}}]}
  status: {conditions: [{type: QuotaReserved, status: 'False', reason: Inadmissible, message: ClusterQueue cq1 is inactive, lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: mimosa.e8, namespace: ml}
  involvedObject: {apiVersion: batch/v1, kind: Job, namespace: ml, name: mimosa, uid: 'uid:Job/mimosa'}
  type: Normal
  reason: CreatedWorkload
  message: 'Created Workload: ml/job-mimosa-8b41e'
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: job-kueue-controller}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: lq1, namespace: other}
  spec: {clusterQueue: cq1}
  status: {conditions: [{type: Active, status: 'False', reason: ClusterQueueIsInactive, message: Can't submit new workloads to clusterQueue, lastTransitionTime: now-1h}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: myrtle, namespace: other, labels: {kueue.x-k8s.io/queue-name: lq1}}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '8'}, requests: {nvidia.com/gpu: '4', cpu: '8'}}}], restartPolicy: Never}}, suspend: true}
  status: {conditions: [{type: Suspended, status: 'True', reason: JobSuspended, message: Job suspended, lastTransitionTime: now-40m}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {name: job-myrtle-8b41e, namespace: other, labels: {kueue.x-k8s.io/job-uid: 'uid:Job/myrtle'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: myrtle, uid: 'uid:Job/myrtle', controller: true}]}
  spec: {queueName: lq1, active: true, priority: 0, podSets: [{name: main, count: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '8'}, requests: {nvidia.com/gpu: '4', cpu: '8'}}}], restartPolicy: Never}}}]}
  status: {conditions: [{type: QuotaReserved, status: 'False', reason: Inadmissible, message: ClusterQueue cq1 is inactive, lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: myrtle.e12, namespace: other}
  involvedObject: {apiVersion: batch/v1, kind: Job, namespace: other, name: myrtle, uid: 'uid:Job/myrtle'}
  type: Normal
  reason: CreatedWorkload
  message: 'Created Workload: other/job-myrtle-8b41e'
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: job-kueue-controller}

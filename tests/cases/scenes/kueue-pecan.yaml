source: 'https://github.com/kubernetes-sigs/kueue/issues/3158'
grounding: adapted
family: kueue
story: The only flavor of the queue carries a taint that the job does not tolerate.
job: {kind: job, namespace: ml, name: pecan}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [taint|tolerat]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  spec: {taints: [{key: example.test/team, value: blue, effect: NoSchedule}]}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: f1}
  spec: {nodeLabels: {pool: accel}, nodeTaints: [{key: example.test/team, value: blue, effect: NoSchedule}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: cq1}
  spec: {namespaceSelector: {}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: f1, resources: [{name: cpu, nominalQuota: '256'}, {name: memory, nominalQuota: 2Ti}, {name: nvidia.com/gpu, nominalQuota: '8'}]}]}]}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can admit new workloads, lastTransitionTime: now-72h}], pendingWorkloads: 1, flavorsReservation: [{name: f1, resources: [{name: nvidia.com/gpu, total: '0', borrowed: '0'}]}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: lq1, namespace: ml}
  spec: {clusterQueue: cq1}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can submit new workloads to localQueue, lastTransitionTime: now-72h}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: pecan, namespace: ml, labels: {kueue.x-k8s.io/queue-name: lq1}}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '4'}, requests: {nvidia.com/gpu: '1', cpu: '4'}}}], restartPolicy: Never, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}}, suspend: true}
  status: {conditions: [{type: Suspended, status: 'True', reason: JobSuspended, message: Job suspended, lastTransitionTime: now-40m}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {name: job-pecan-8b41e, namespace: ml, labels: {kueue.x-k8s.io/job-uid: 'uid:Job/pecan'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: pecan, uid: 'uid:Job/pecan', controller: true}]}
  spec: {queueName: lq1, active: true, priority: 0, podSets: [{name: main, count: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '4'}, requests: {nvidia.com/gpu: '1', cpu: '4'}}}], restartPolicy: Never, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}}}]}
  status: {conditions: [{type: QuotaReserved, status: 'False', reason: Pending, message: 'couldn''t assign flavors to pod set main: untolerated taint {example.test/team blue NoSchedule <nil>} in flavor f1', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: pecan.e7, namespace: ml}
  involvedObject: {apiVersion: batch/v1, kind: Job, namespace: ml, name: pecan, uid: 'uid:Job/pecan'}
  type: Normal
  reason: CreatedWorkload
  message: 'Created Workload: ml/job-pecan-8b41e'
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: job-kueue-controller}
- apiVersion: v1
  kind: Event
  metadata: {name: job-pecan-8b41e.e8, namespace: ml}
  involvedObject: {apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, namespace: ml, name: job-pecan-8b41e, uid: 'uid:Workload/job-pecan-8b41e'}
  type: Warning
  reason: Pending
  message: 'couldn''t assign flavors to pod set main: untolerated taint {example.test/team blue NoSchedule <nil>} in flavor f1'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kueue-admission}

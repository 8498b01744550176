source: 'https://github.com/kubernetes-sigs/kueue/issues/5129'
grounding: adapted
family: kueue
story: A provisioning admission check is left in Retry because the node pool is at its maximum size.
job: {kind: rayjob, namespace: ml, name: nutmeg}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['max(imum)?.{0,25}size|node ?(pool|group).{0,40}(max|limit)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB}}
  spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4'}, requests: {nvidia.com/gpu: '4'}}}], restartPolicy: Never, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}], nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: f1}
  spec: {nodeLabels: {pool: accel}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: AdmissionCheck
  metadata: {name: ac1}
  spec: {controllerName: kueue.x-k8s.io/provisioning-request, parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: pc1}}
  status: {conditions: [{type: Active, status: 'True', reason: Active, message: The admission check is active, lastTransitionTime: now-72h}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: cq1}
  spec: {namespaceSelector: {}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: f1, resources: [{name: cpu, nominalQuota: '256'}, {name: memory, nominalQuota: 2Ti}, {name: nvidia.com/gpu, nominalQuota: '64'}]}]}], admissionChecksStrategy: {admissionChecks: [{name: ac1}]}}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can admit new workloads, lastTransitionTime: now-72h}], pendingWorkloads: 1, flavorsReservation: [{name: f1, resources: [{name: nvidia.com/gpu, total: '4', borrowed: '0'}]}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: lq1, namespace: ml}
  spec: {clusterQueue: cq1}
  status: {conditions: [{type: Active, status: 'True', reason: Ready, message: Can submit new workloads to localQueue, lastTransitionTime: now-72h}]}
- apiVersion: ray.io/v1
  kind: RayJob
  metadata: {name: nutmeg, namespace: ml, labels: {kueue.x-k8s.io/queue-name: lq1}}
  spec: {suspend: true, shutdownAfterJobFinishes: true, entrypoint: python main.py, rayClusterSpec: {headGroupSpec: {template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '2'}, requests: {cpu: '2'}}}], restartPolicy: Never}}}, workerGroupSpecs: [{groupName: w, replicas: 1, minReplicas: 1, maxReplicas: 1, numOfHosts: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '16'}, requests: {nvidia.com/gpu: '4', cpu: '16'}}}], restartPolicy: Never, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}}}]}}
  status: {jobDeploymentStatus: Suspended}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {name: rayjob-nutmeg-8b41e, namespace: ml, labels: {kueue.x-k8s.io/job-uid: 'uid:RayJob/nutmeg'}, ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: nutmeg, uid: 'uid:RayJob/nutmeg', controller: true}]}
  spec: {queueName: lq1, active: true, priority: 0, podSets: [{name: head, count: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '2'}, requests: {cpu: '2'}}}], restartPolicy: Never}}}, {name: w, count: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4', cpu: '16'}, requests: {nvidia.com/gpu: '4', cpu: '16'}}}], restartPolicy: Never, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}}}]}
  status: {conditions: [{type: QuotaReserved, status: 'False', reason: Pending, message: The workload has failed admission checks, lastTransitionTime: now-40m}, {type: Evicted, status: 'True', reason: AdmissionCheck, message: At least one admission check is false, lastTransitionTime: now-37m}, {type: Requeued, status: 'True', reason: BackoffFinished, message: The workload backoff was finished, lastTransitionTime: now-36m}], admissionChecks: [{name: ac1, state: Retry, message: 'Retrying after failure: Max nodepool size reached, affected nodepools: np1', lastTransitionTime: now-37m}], requeueState: {count: 1}}
- apiVersion: v1
  kind: Event
  metadata: {name: nutmeg.e9, namespace: ml}
  involvedObject: {apiVersion: ray.io/v1, kind: RayJob, namespace: ml, name: nutmeg, uid: 'uid:RayJob/nutmeg'}
  type: Normal
  reason: CreatedWorkload
  message: 'Created Workload: ml/rayjob-nutmeg-8b41e'
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: rayjob-kueue-controller}
- apiVersion: v1
  kind: Event
  metadata: {name: rayjob-nutmeg-8b41e.e10, namespace: ml}
  involvedObject: {apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, namespace: ml, name: rayjob-nutmeg-8b41e, uid: 'uid:Workload/rayjob-nutmeg-8b41e'}
  type: Warning
  reason: Pending
  message: The workload has failed admission checks
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: kueue-admission}

source: Kueue's main branch at ff69552, with the real scheduler and Job controller
grounding: recorded
family: kueue
story: The first flavor's racks are too small, and the second flavor's quota is in use.
job: {kind: job, namespace: ml, name: new}
expect:
  pool: b
  verdicts: [HEALTHY]
  cause: [quota]
  job: [QUEUED]
  inTheWay: [[ml/h]]
objects:
- apiVersion: v1
  kind: Node
  metadata: {labels: {example.test/rack: ar0, kubernetes.io/hostname: a00, pool: a}, name: a00}
  spec: {}
  status: {allocatable: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, capacity: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, conditions: [{lastHeartbeatTime: null, lastTransitionTime: now-10m, status: 'True', type: Ready}]}
- apiVersion: v1
  kind: Node
  metadata: {labels: {example.test/rack: ar1, kubernetes.io/hostname: a10, pool: a}, name: a10}
  spec: {}
  status: {allocatable: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, capacity: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, conditions: [{lastHeartbeatTime: null, lastTransitionTime: now-10m, status: 'True', type: Ready}]}
- apiVersion: v1
  kind: Node
  metadata: {labels: {example.test/rack: br0, kubernetes.io/hostname: b00, pool: b}, name: b00}
  spec: {}
  status: {allocatable: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, capacity: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, conditions: [{lastHeartbeatTime: null, lastTransitionTime: now-10m, status: 'True', type: Ready}]}
- apiVersion: v1
  kind: Node
  metadata: {labels: {example.test/rack: br0, kubernetes.io/hostname: b01, pool: b}, name: b01}
  spec: {}
  status: {allocatable: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, capacity: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, conditions: [{lastHeartbeatTime: null, lastTransitionTime: now-10m, status: 'True', type: Ready}]}
- apiVersion: v1
  kind: Namespace
  metadata: {labels: {kubernetes.io/metadata.name: ml}, name: ml}
  spec: {}
  status: {phase: Active}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Topology
  metadata: {name: a}
  spec: {levels: [{nodeLabel: example.test/rack}, {nodeLabel: kubernetes.io/hostname}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Topology
  metadata: {name: b}
  spec: {levels: [{nodeLabel: example.test/rack}, {nodeLabel: kubernetes.io/hostname}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: a}
  spec: {nodeLabels: {pool: a}, topologyName: a}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: b}
  spec: {nodeLabels: {pool: b}, topologyName: b}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: ml}
  spec: {flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: TryNextFlavor}, namespaceSelector: {}, preemption: {borrowWithinCohort: {policy: Never}, reclaimWithinCohort: Never, withinClusterQueue: Never}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [nvidia.com/gpu, cpu], flavors: [{name: a, resources: [{name: nvidia.com/gpu, nominalQuota: '16'}, {name: cpu, nominalQuota: '200'}]}, {name: b, resources: [{name: nvidia.com/gpu, nominalQuota: '16'}, {name: cpu, nominalQuota: '200'}]}]}], stopPolicy: None}
  status: {admittedWorkloads: 1, conditions: [{lastTransitionTime: now-10m, message: Can admit new workloads, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{borrowed: '0', name: cpu, total: '0'}, {borrowed: '0', name: nvidia.com/gpu, total: '0'}]}, {name: b, resources: [{borrowed: '0', name: cpu, total: '1'}, {borrowed: '0', name: nvidia.com/gpu, total: '8'}]}], pendingWorkloads: 1, reservingWorkloads: 1}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: main, namespace: ml}
  spec: {clusterQueue: ml, stopPolicy: None}
  status: {admittedWorkloads: 1, conditions: [{lastTransitionTime: now-10m, message: Can submit new workloads to localQueue, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{name: cpu, total: '0'}, {name: nvidia.com/gpu, total: '0'}]}, {name: b, resources: [{name: cpu, total: '1'}, {name: nvidia.com/gpu, total: '8'}]}], pendingWorkloads: 1, reservingWorkloads: 1}
- apiVersion: batch/v1
  kind: Job
  metadata: {labels: {kueue.x-k8s.io/queue-name: main}, name: h, namespace: ml}
  spec: {backoffLimit: 6, completionMode: NonIndexed, completions: 1, manualSelector: false, parallelism: 1, podReplacementPolicy: TerminatingOrFailed, suspend: false, template: {metadata: {annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true', kueue.x-k8s.io/workload: job-h-87828}, labels: {batch.kubernetes.io/job-name: h, job-name: h, kueue.x-k8s.io/cluster-queue-name: ml, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], nodeSelector: {pool: b}, restartPolicy: Never, schedulerName: default-scheduler, schedulingGates: [{name: kueue.x-k8s.io/topology}], terminationGracePeriodSeconds: 30}}}
  status: {active: 1, conditions: [{lastTransitionTime: now-10m, message: Job resumed, reason: JobResumed, status: 'False', type: Suspended}], ready: 1, startTime: now-10m, terminating: 0, uncountedTerminatedPods: {}}
- apiVersion: batch/v1
  kind: Job
  metadata: {labels: {kueue.x-k8s.io/queue-name: main}, name: new, namespace: ml}
  spec: {backoffLimit: 6, completionMode: NonIndexed, completions: 2, manualSelector: false, parallelism: 2, podReplacementPolicy: TerminatingOrFailed, suspend: true, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack}, labels: {batch.kubernetes.io/job-name: new, job-name: new}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}}
  status: {conditions: [{lastTransitionTime: now-10m, message: Job suspended, reason: JobSuspended, status: 'True', type: Suspended}], ready: 0, terminating: 0, uncountedTerminatedPods: {}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {labels: {kueue.x-k8s.io/job-uid: 'uid:Job/h'}, name: job-h-87828, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: h, uid: 'uid:Job/h'}]}
  spec: {active: true, podSets: [{count: 1, name: main, template: {metadata: {labels: {batch.kubernetes.io/job-name: h}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], nodeSelector: {pool: b}, restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}, topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index}}], priority: 0, queueName: main}
  status: {admission: {clusterQueue: ml, podSetAssignments: [{count: 1, flavors: {cpu: b, nvidia.com/gpu: b}, name: main, resourceUsage: {cpu: '1', nvidia.com/gpu: '8'}, topologyAssignment: {levels: [kubernetes.io/hostname], slices: [{domainCount: 1, podCounts: {universal: 1}, valuesPerLevel: [{universal: b00}]}]}}]}, conditions: [{lastTransitionTime: now-10m, message: All pods reached readiness and the workload is running, reason: Started, status: 'True', type: PodsReady}, {lastTransitionTime: now-10m, message: Quota reserved in ClusterQueue ml, reason: QuotaReserved, status: 'True', type: QuotaReserved}, {lastTransitionTime: now-10m, message: The workload is admitted, reason: Admitted, status: 'True', type: Admitted}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {labels: {kueue.x-k8s.io/job-uid: 'uid:Job/new'}, name: job-new-acb3c, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: new, uid: 'uid:Job/new'}]}
  spec: {active: true, podSets: [{count: 2, name: main, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack}, labels: {batch.kubernetes.io/job-name: new}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}, topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index, required: example.test/rack}}], priority: 0, queueName: main}
  status: {conditions: [{lastTransitionTime: now-10m, message: 'couldn''t assign flavors to pod set main: insufficient unused quota for nvidia.com/gpu in flavor b, 8 more needed', reason: WaitingForQuota, status: 'False', type: QuotaReserved}, {lastTransitionTime: now-10m, message: The workload has no reservation, reason: NoReservation, status: 'False', type: Admitted}, {lastTransitionTime: now-10m, message: Not all pods are ready or succeeded, reason: WaitForStart, status: 'False', type: PodsReady}], resourceRequests: [{name: main, resources: {cpu: '2', nvidia.com/gpu: '16'}}]}
- apiVersion: v1
  kind: Pod
  metadata: {annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true', kueue.x-k8s.io/workload: job-h-87828}, generateName: h-, labels: {batch.kubernetes.io/job-name: h, job-name: h, kueue.x-k8s.io/cluster-queue-name: ml, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}, name: h-srr4j, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: h, uid: 'uid:Job/h'}]}
  spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}, requests: {cpu: '1', nvidia.com/gpu: '8'}}}], enableServiceLinks: true, nodeName: b00, nodeSelector: {kubernetes.io/hostname: b00, pool: b}, preemptionPolicy: PreemptLowerPriority, priority: 0, restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30, tolerations: [{effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}, {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}]}
  status: {conditions: [{lastTransitionTime: now-10m, status: 'True', type: PodScheduled}, {lastTransitionTime: now-10m, status: 'True', type: Ready}], containerStatuses: [{image: trainer, imageID: '', lastState: {}, name: main, ready: false, restartCount: 0, state: {running: {startedAt: now-10m}}}], phase: Running, qosClass: Burstable, startTime: now-10m}

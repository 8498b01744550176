source: Kueue's main branch at ff69552, with the real scheduler and Job controller
grounding: recorded
family: kueue
story: Two of the three nodes of a rack are assigned to a job with no pods, in a topology that has no level for hosts.
job: {kind: job, namespace: ml, name: new}
expect:
  pool: a
  verdicts: [HEALTHY, DEGRADED]
  cause: [topolog|rack]
  job: [QUEUED]
  inTheWay: [[cv/ghost]]
objects:
- apiVersion: v1
  kind: Node
  metadata: {labels: {example.test/rack: ar0, kubernetes.io/hostname: a00, pool: a}, name: a00}
  spec: {}
  status: {allocatable: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, capacity: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, conditions: [{lastHeartbeatTime: null, lastTransitionTime: now-10m, status: 'True', type: Ready}]}
- apiVersion: v1
  kind: Node
  metadata: {labels: {example.test/rack: ar0, kubernetes.io/hostname: a01, pool: a}, name: a01}
  spec: {}
  status: {allocatable: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, capacity: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, conditions: [{lastHeartbeatTime: null, lastTransitionTime: now-10m, status: 'True', type: Ready}]}
- apiVersion: v1
  kind: Node
  metadata: {labels: {example.test/rack: ar0, kubernetes.io/hostname: a02, pool: a}, name: a02}
  spec: {}
  status: {allocatable: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, capacity: {cpu: '64', memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}, conditions: [{lastHeartbeatTime: null, lastTransitionTime: now-10m, status: 'True', type: Ready}]}
- apiVersion: v1
  kind: Namespace
  metadata: {labels: {kubernetes.io/metadata.name: cv}, name: cv}
  spec: {}
  status: {phase: Active}
- apiVersion: v1
  kind: Namespace
  metadata: {labels: {kubernetes.io/metadata.name: ml}, name: ml}
  spec: {}
  status: {phase: Active}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Topology
  metadata: {name: a}
  spec: {levels: [{nodeLabel: example.test/rack}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: a}
  spec: {nodeLabels: {pool: a}, topologyName: a}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: cv}
  spec: {flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: TryNextFlavor}, namespaceSelector: {}, preemption: {borrowWithinCohort: {policy: Never}, reclaimWithinCohort: Never, withinClusterQueue: Never}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [nvidia.com/gpu, cpu], flavors: [{name: a, resources: [{name: nvidia.com/gpu, nominalQuota: '64'}, {name: cpu, nominalQuota: '200'}]}]}], stopPolicy: None}
  status: {admittedWorkloads: 1, conditions: [{lastTransitionTime: now-10m, message: Can admit new workloads, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{borrowed: '0', name: cpu, total: '2'}, {borrowed: '0', name: nvidia.com/gpu, total: '16'}]}], pendingWorkloads: 0, reservingWorkloads: 1}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: ml}
  spec: {flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: TryNextFlavor}, namespaceSelector: {}, preemption: {borrowWithinCohort: {policy: Never}, reclaimWithinCohort: Never, withinClusterQueue: Never}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [nvidia.com/gpu, cpu], flavors: [{name: a, resources: [{name: nvidia.com/gpu, nominalQuota: '64'}, {name: cpu, nominalQuota: '200'}]}]}], stopPolicy: None}
  status: {admittedWorkloads: 0, conditions: [{lastTransitionTime: now-10m, message: Can admit new workloads, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{borrowed: '0', name: cpu, total: '0'}, {borrowed: '0', name: nvidia.com/gpu, total: '0'}]}], pendingWorkloads: 1, reservingWorkloads: 0}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: main, namespace: cv}
  spec: {clusterQueue: cv, stopPolicy: None}
  status: {admittedWorkloads: 1, conditions: [{lastTransitionTime: now-10m, message: Can submit new workloads to localQueue, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{name: cpu, total: '2'}, {name: nvidia.com/gpu, total: '16'}]}], pendingWorkloads: 0, reservingWorkloads: 1}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: main, namespace: ml}
  spec: {clusterQueue: ml, stopPolicy: None}
  status: {admittedWorkloads: 0, conditions: [{lastTransitionTime: now-10m, message: Can submit new workloads to localQueue, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{name: cpu, total: '0'}, {name: nvidia.com/gpu, total: '0'}]}], pendingWorkloads: 1, reservingWorkloads: 0}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: none, namespace: cv}
  spec: {hard: {pods: '0'}}
  status: {hard: {pods: '0'}, used: {pods: '0'}}
- apiVersion: batch/v1
  kind: Job
  metadata: {labels: {kueue.x-k8s.io/queue-name: main}, name: ghost, namespace: cv}
  spec: {backoffLimit: 6, completionMode: NonIndexed, completions: 2, manualSelector: false, parallelism: 2, podReplacementPolicy: TerminatingOrFailed, suspend: false, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack, kueue.x-k8s.io/workload: job-ghost-e6f66}, labels: {batch.kubernetes.io/job-name: ghost, job-name: ghost, kueue.x-k8s.io/cluster-queue-name: cv, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], nodeSelector: {pool: a}, restartPolicy: Never, schedulerName: default-scheduler, schedulingGates: [{name: kueue.x-k8s.io/topology}], terminationGracePeriodSeconds: 30}}}
  status: {conditions: [{lastTransitionTime: now-10m, message: Job resumed, reason: JobResumed, status: 'False', type: Suspended}], ready: 0, startTime: now-10m, terminating: 0, uncountedTerminatedPods: {}}
- apiVersion: batch/v1
  kind: Job
  metadata: {labels: {kueue.x-k8s.io/queue-name: main}, name: new, namespace: ml}
  spec: {backoffLimit: 6, completionMode: NonIndexed, completions: 2, manualSelector: false, parallelism: 2, podReplacementPolicy: TerminatingOrFailed, suspend: true, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack}, labels: {batch.kubernetes.io/job-name: new, job-name: new}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}}
  status: {conditions: [{lastTransitionTime: now-10m, message: Job suspended, reason: JobSuspended, status: 'True', type: Suspended}], ready: 0, terminating: 0, uncountedTerminatedPods: {}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {labels: {kueue.x-k8s.io/job-uid: 'uid:Job/ghost'}, name: job-ghost-e6f66, namespace: cv, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: ghost, uid: 'uid:Job/ghost'}]}
  spec: {active: true, podSets: [{count: 2, name: main, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack}, labels: {batch.kubernetes.io/job-name: ghost}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}, topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index, required: example.test/rack}}], priority: 0, queueName: main}
  status: {admission: {clusterQueue: cv, podSetAssignments: [{count: 2, flavors: {cpu: a, nvidia.com/gpu: a}, name: main, resourceUsage: {cpu: '2', nvidia.com/gpu: '16'}, topologyAssignment: {levels: [example.test/rack], slices: [{domainCount: 1, podCounts: {universal: 2}, valuesPerLevel: [{universal: ar0}]}]}}]}, conditions: [{lastTransitionTime: now-10m, message: Quota reserved in ClusterQueue cv, reason: QuotaReserved, status: 'True', type: QuotaReserved}, {lastTransitionTime: now-10m, message: The workload is admitted, reason: Admitted, status: 'True', type: Admitted}, {lastTransitionTime: now-10m, message: Not all pods are ready or succeeded, reason: WaitForStart, status: 'False', type: PodsReady}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {labels: {kueue.x-k8s.io/job-uid: 'uid:Job/new'}, name: job-new-ce695, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: new, uid: 'uid:Job/new'}]}
  spec: {active: true, podSets: [{count: 2, name: main, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack}, labels: {batch.kubernetes.io/job-name: new}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}, topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index, required: example.test/rack}}], priority: 0, queueName: main}
  status: {conditions: [{lastTransitionTime: now-10m, message: 'couldn''t assign flavors to pod set main: topology "a" allows to fit only 1 out of 2 pod(s)', reason: WaitingForQuota, status: 'False', type: QuotaReserved}, {lastTransitionTime: now-10m, message: The workload has no reservation, reason: NoReservation, status: 'False', type: Admitted}, {lastTransitionTime: now-10m, message: Not all pods are ready or succeeded, reason: WaitForStart, status: 'False', type: PodsReady}], resourceRequests: [{name: main, resources: {cpu: '2', nvidia.com/gpu: '16'}}]}

source: Kueue's main branch at ff69552, with the real scheduler and Job controller
grounding: recorded
family: kueue
story: The job may preempt only one of the two jobs that hold its rack.
job: {kind: job, namespace: ml, name: new}
expect:
  pool: a
  verdicts: [HEALTHY, DEGRADED]
  cause: [topolog|rack]
  job: [QUEUED]
  inTheWay: [[ml/lo, ml/hi]]
objects:
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: WorkloadPriorityClass
  metadata: {name: p1}
  value: 1
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: WorkloadPriorityClass
  metadata: {name: p50}
  value: 50
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: WorkloadPriorityClass
  metadata: {name: p10}
  value: 10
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
  kind: Namespace
  metadata: {labels: {kubernetes.io/metadata.name: ml}, name: ml}
  spec: {}
  status: {phase: Active}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Topology
  metadata: {name: a}
  spec: {levels: [{nodeLabel: example.test/rack}, {nodeLabel: kubernetes.io/hostname}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: a}
  spec: {nodeLabels: {pool: a}, topologyName: a}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: ml}
  spec: {flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: TryNextFlavor}, namespaceSelector: {}, preemption: {borrowWithinCohort: {policy: Never}, reclaimWithinCohort: Never, withinClusterQueue: LowerPriority}, queueingStrategy: BestEffortFIFO, resourceGroups: [{coveredResources: [nvidia.com/gpu, cpu], flavors: [{name: a, resources: [{name: nvidia.com/gpu, nominalQuota: '64'}, {name: cpu, nominalQuota: '200'}]}]}], stopPolicy: None}
  status: {admittedWorkloads: 2, conditions: [{lastTransitionTime: now-10m, message: Can admit new workloads, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{borrowed: '0', name: cpu, total: '2'}, {borrowed: '0', name: nvidia.com/gpu, total: '16'}]}], pendingWorkloads: 1, reservingWorkloads: 2}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: main, namespace: ml}
  spec: {clusterQueue: ml, stopPolicy: None}
  status: {admittedWorkloads: 2, conditions: [{lastTransitionTime: now-10m, message: Can submit new workloads to localQueue, reason: Ready, status: 'True', type: Active}], flavorsReservation: [{name: a, resources: [{name: cpu, total: '2'}, {name: nvidia.com/gpu, total: '16'}]}], pendingWorkloads: 1, reservingWorkloads: 2}
- apiVersion: batch/v1
  kind: Job
  metadata: {labels: {kueue.x-k8s.io/priority-class: p1, kueue.x-k8s.io/queue-name: main}, name: lo, namespace: ml}
  spec: {backoffLimit: 6, completionMode: NonIndexed, completions: 1, manualSelector: false, parallelism: 1, podReplacementPolicy: TerminatingOrFailed, suspend: false, template: {metadata: {annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true', kueue.x-k8s.io/workload: job-lo-d28c7}, labels: {batch.kubernetes.io/job-name: lo, job-name: lo, kueue.x-k8s.io/cluster-queue-name: ml, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], nodeSelector: {pool: a}, restartPolicy: Never, schedulerName: default-scheduler, schedulingGates: [{name: kueue.x-k8s.io/topology}], terminationGracePeriodSeconds: 30}}}
  status: {active: 1, conditions: [{lastTransitionTime: now-10m, message: Job resumed, reason: JobResumed, status: 'False', type: Suspended}], ready: 1, startTime: now-10m, terminating: 0, uncountedTerminatedPods: {}}
- apiVersion: batch/v1
  kind: Job
  metadata: {labels: {kueue.x-k8s.io/priority-class: p50, kueue.x-k8s.io/queue-name: main}, name: hi, namespace: ml}
  spec: {backoffLimit: 6, completionMode: NonIndexed, completions: 1, manualSelector: false, parallelism: 1, podReplacementPolicy: TerminatingOrFailed, suspend: false, template: {metadata: {annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true', kueue.x-k8s.io/workload: job-hi-1a9d6}, labels: {batch.kubernetes.io/job-name: hi, job-name: hi, kueue.x-k8s.io/cluster-queue-name: ml, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], nodeSelector: {pool: a}, restartPolicy: Never, schedulerName: default-scheduler, schedulingGates: [{name: kueue.x-k8s.io/topology}], terminationGracePeriodSeconds: 30}}}
  status: {active: 1, conditions: [{lastTransitionTime: now-10m, message: Job resumed, reason: JobResumed, status: 'False', type: Suspended}], ready: 1, startTime: now-10m, terminating: 0, uncountedTerminatedPods: {}}
- apiVersion: batch/v1
  kind: Job
  metadata: {labels: {kueue.x-k8s.io/priority-class: p10, kueue.x-k8s.io/queue-name: main}, name: new, namespace: ml}
  spec: {backoffLimit: 6, completionMode: NonIndexed, completions: 2, manualSelector: false, parallelism: 2, podReplacementPolicy: TerminatingOrFailed, suspend: true, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack}, labels: {batch.kubernetes.io/job-name: new, job-name: new}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}}
  status: {conditions: [{lastTransitionTime: now-10m, message: Job suspended, reason: JobSuspended, status: 'True', type: Suspended}], ready: 0, terminating: 0, uncountedTerminatedPods: {}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {labels: {kueue.x-k8s.io/job-uid: 'uid:Job/lo'}, name: job-lo-d28c7, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: lo, uid: 'uid:Job/lo'}]}
  spec: {active: true, podSets: [{count: 1, name: main, template: {metadata: {labels: {batch.kubernetes.io/job-name: lo}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}, topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index}}], priority: 1, priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: p1}, queueName: main}
  status: {admission: {clusterQueue: ml, podSetAssignments: [{count: 1, flavors: {cpu: a, nvidia.com/gpu: a}, name: main, resourceUsage: {cpu: '1', nvidia.com/gpu: '8'}, topologyAssignment: {levels: [kubernetes.io/hostname], slices: [{domainCount: 1, podCounts: {universal: 1}, valuesPerLevel: [{universal: a00}]}]}}]}, conditions: [{lastTransitionTime: now-10m, message: Quota reserved in ClusterQueue ml, reason: QuotaReserved, status: 'True', type: QuotaReserved}, {lastTransitionTime: now-10m, message: The workload is admitted, reason: Admitted, status: 'True', type: Admitted}, {lastTransitionTime: now-10m, message: All pods reached readiness and the workload is running, reason: Started, status: 'True', type: PodsReady}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {labels: {kueue.x-k8s.io/job-uid: 'uid:Job/hi'}, name: job-hi-1a9d6, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: hi, uid: 'uid:Job/hi'}]}
  spec: {active: true, podSets: [{count: 1, name: main, template: {metadata: {labels: {batch.kubernetes.io/job-name: hi}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}, topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index}}], priority: 50, priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: p50}, queueName: main}
  status: {admission: {clusterQueue: ml, podSetAssignments: [{count: 1, flavors: {cpu: a, nvidia.com/gpu: a}, name: main, resourceUsage: {cpu: '1', nvidia.com/gpu: '8'}, topologyAssignment: {levels: [kubernetes.io/hostname], slices: [{domainCount: 1, podCounts: {universal: 1}, valuesPerLevel: [{universal: a01}]}]}}]}, conditions: [{lastTransitionTime: now-10m, message: Quota reserved in ClusterQueue ml, reason: QuotaReserved, status: 'True', type: QuotaReserved}, {lastTransitionTime: now-10m, message: The workload is admitted, reason: Admitted, status: 'True', type: Admitted}, {lastTransitionTime: now-10m, message: All pods reached readiness and the workload is running, reason: Started, status: 'True', type: PodsReady}]}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata: {labels: {kueue.x-k8s.io/job-uid: 'uid:Job/new'}, name: job-new-d6bb6, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: new, uid: 'uid:Job/new'}]}
  spec: {active: true, podSets: [{count: 2, name: main, template: {metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.test/rack}, labels: {batch.kubernetes.io/job-name: new}}, spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}}}], restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}}, topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index, required: example.test/rack}}], priority: 10, priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: p10}, queueName: main}
  status: {conditions: [{lastTransitionTime: now-10m, message: 'couldn''t assign flavors to pod set main: topology "a" doesn''t allow to fit any of 2 pod(s). Total nodes: 2; excluded: resource "nvidia.com/gpu": 2', reason: WaitingForQuota, status: 'False', type: QuotaReserved}, {lastTransitionTime: now-10m, message: The workload has no reservation, reason: NoReservation, status: 'False', type: Admitted}, {lastTransitionTime: now-10m, message: Not all pods are ready or succeeded, reason: WaitForStart, status: 'False', type: PodsReady}], resourceRequests: [{name: main, resources: {cpu: '2', nvidia.com/gpu: '16'}}]}
- apiVersion: v1
  kind: Pod
  metadata: {annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true', kueue.x-k8s.io/workload: job-lo-d28c7}, generateName: lo-, labels: {batch.kubernetes.io/job-name: lo, job-name: lo, kueue.x-k8s.io/cluster-queue-name: ml, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}, name: lo-z2chv, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: lo, uid: 'uid:Job/lo'}]}
  spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}, requests: {cpu: '1', nvidia.com/gpu: '8'}}}], enableServiceLinks: true, nodeName: a00, nodeSelector: {kubernetes.io/hostname: a00, pool: a}, preemptionPolicy: PreemptLowerPriority, priority: 0, restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30, tolerations: [{effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}, {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}]}
  status: {conditions: [{lastTransitionTime: now-10m, status: 'True', type: PodScheduled}, {lastTransitionTime: now-10m, status: 'True', type: Ready}], containerStatuses: [{image: trainer, imageID: '', lastState: {}, name: main, ready: false, restartCount: 0, state: {running: {startedAt: now-10m}}}], phase: Running, qosClass: Burstable, startTime: now-10m}
- apiVersion: v1
  kind: Pod
  metadata: {annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true', kueue.x-k8s.io/workload: job-hi-1a9d6}, generateName: hi-, labels: {batch.kubernetes.io/job-name: hi, job-name: hi, kueue.x-k8s.io/cluster-queue-name: ml, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}, name: hi-knn6w, namespace: ml, ownerReferences: [{apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: hi, uid: 'uid:Job/hi'}]}
  spec: {containers: [{image: trainer, name: main, resources: {limits: {cpu: '1', nvidia.com/gpu: '8'}, requests: {cpu: '1', nvidia.com/gpu: '8'}}}], enableServiceLinks: true, nodeName: a01, nodeSelector: {kubernetes.io/hostname: a01, pool: a}, preemptionPolicy: PreemptLowerPriority, priority: 0, restartPolicy: Never, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30, tolerations: [{effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}, {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}]}
  status: {conditions: [{lastTransitionTime: now-10m, status: 'True', type: PodScheduled}, {lastTransitionTime: now-10m, status: 'True', type: Ready}], containerStatuses: [{image: trainer, imageID: '', lastState: {}, name: main, ready: false, restartCount: 0, state: {running: {startedAt: now-10m}}}], phase: Running, qosClass: Burstable, startTime: now-10m}

source: 'https://github.com/kubernetes/website/issues/8744'
grounding: adapted
family: other-device
story: 'Gaudi workers ask for huge pages that the kubelets do not report, while every card is idle.'
job: {kind: mpijob, namespace: ml, name: ironwood}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['huge ?pages']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, feature.node.kubernetes.io/pci-1200_1da3.present: 'true'}}
  status: {capacity: {cpu: '160', memory: 1000Gi, ephemeral-storage: 900Gi, pods: '110', habana.ai/gaudi: '8', hugepages-2Mi: '0', hugepages-1Gi: '0'}, allocatable: {cpu: '160', memory: 1000Gi, ephemeral-storage: 900Gi, pods: '110', habana.ai/gaudi: '8', hugepages-2Mi: '0', hugepages-1Gi: '0'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, feature.node.kubernetes.io/pci-1200_1da3.present: 'true'}}
  status: {capacity: {cpu: '160', memory: 1000Gi, ephemeral-storage: 900Gi, pods: '110', habana.ai/gaudi: '8', hugepages-2Mi: '0', hugepages-1Gi: '0'}, allocatable: {cpu: '160', memory: 1000Gi, ephemeral-storage: 900Gi, pods: '110', habana.ai/gaudi: '8', hugepages-2Mi: '0', hugepages-1Gi: '0'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: kubeflow.org/v2beta1
  kind: MPIJob
  metadata: {name: ironwood, namespace: ml}
  spec: {launcherCreationPolicy: WaitForWorkersReady, mpiReplicaSpecs: {Launcher: {replicas: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1'}, requests: {cpu: '1'}}}], restartPolicy: Never}}}, Worker: {replicas: 2, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {habana.ai/gaudi: '8', hugepages-2Mi: 4400Mi, memory: 409Gi, cpu: '108'}, requests: {habana.ai/gaudi: '8', hugepages-2Mi: 4400Mi, memory: 409Gi, cpu: '108'}}}], restartPolicy: Never}}}}}
  status: {startTime: now-40m, conditions: [{type: Created, status: 'True', reason: MPIJobCreated, message: MPIJob ml/ironwood is created., lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: ironwood-worker-0, namespace: ml, labels: {training.kubeflow.org/job-name: ironwood, training.kubeflow.org/operator-name: mpi-operator, training.kubeflow.org/replica-index: '0', training.kubeflow.org/job-role: worker}, ownerReferences: [{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: ironwood, uid: 'uid:MPIJob/ironwood', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {habana.ai/gaudi: '8', hugepages-2Mi: 4400Mi, memory: 409Gi, cpu: '108'}, requests: {habana.ai/gaudi: '8', hugepages-2Mi: 4400Mi, memory: 409Gi, cpu: '108'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 1 Insufficient cpu, 1 Insufficient habana.ai/gaudi, 1 Insufficient memory, 3 Insufficient hugepages-2Mi. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: ironwood-worker-0.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ironwood-worker-0, uid: 'uid:Pod/ironwood-worker-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 1 Insufficient cpu, 1 Insufficient habana.ai/gaudi, 1 Insufficient memory, 3 Insufficient hugepages-2Mi. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Pod
  metadata: {name: ironwood-worker-1, namespace: ml, labels: {training.kubeflow.org/job-name: ironwood, training.kubeflow.org/operator-name: mpi-operator, training.kubeflow.org/replica-index: '1', training.kubeflow.org/job-role: worker}, ownerReferences: [{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: ironwood, uid: 'uid:MPIJob/ironwood', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {habana.ai/gaudi: '8', hugepages-2Mi: 4400Mi, memory: 409Gi, cpu: '108'}, requests: {habana.ai/gaudi: '8', hugepages-2Mi: 4400Mi, memory: 409Gi, cpu: '108'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 1 Insufficient cpu, 1 Insufficient habana.ai/gaudi, 1 Insufficient memory, 3 Insufficient hugepages-2Mi. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: ironwood-worker-1.e7, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ironwood-worker-1, uid: 'uid:Pod/ironwood-worker-1'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 1 Insufficient cpu, 1 Insufficient habana.ai/gaudi, 1 Insufficient memory, 3 Insufficient hugepages-2Mi. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

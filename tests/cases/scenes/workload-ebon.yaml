source: 'https://github.com/kubernetes-sigs/lws/issues/167'
grounding: confirmed
family: workload
story: 'Four leaders take all four GPUs, so no group ever gets its worker.'
job: {kind: leaderworkerset, namespace: ml, name: ebon}
expect:
  pool: accel
  verdicts: [DEGRADED]
  cause: ['deadlock|leaders?\b.{0,60}(hold|took|take|occup|use)|held by.{0,30}(leader|own)|its own|part(ly|ial)|half.placed|do(es|ing)? no work|\b4 of (its |the )?8\b|holds? 4']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n0, labels: {pool: accel, kubernetes.io/hostname: n0, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: NVIDIA-A10G}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: NVIDIA-A10G}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: NVIDIA-A10G}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n3, labels: {pool: accel, kubernetes.io/hostname: n3, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: NVIDIA-A10G}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {name: ebon, namespace: ml}
  spec: {replicas: 4, startupPolicy: LeaderCreated, leaderWorkerTemplate: {size: 2, restartPolicy: RecreateGroupOnPodRestart, leaderTemplate: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}}, workerTemplate: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}}}}
  status: {replicas: 4, readyReplicas: 0, conditions: [{type: Progressing, status: 'True', reason: GroupsProgressing, message: Replicas are progressing, lastTransitionTime: now-40m}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ebon, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/worker-index: '0'}, ownerReferences: [{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, name: ebon, uid: 'uid:LeaderWorkerSet/ebon', controller: true}]}
  spec: {replicas: 4, serviceName: ebon, selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/worker-index: '0'}}, template: {metadata: {labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/worker-index: '0'}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}}, podManagementPolicy: Parallel}
  status: {replicas: 4, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-0, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '0', leaderworkerset.sigs.k8s.io/worker-index: '0'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon, uid: 'uid:StatefulSet/ebon', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always, nodeName: n0}
  status: {phase: Running, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {running: {startedAt: now-40m}}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ebon-0, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '0'}, ownerReferences: [{apiVersion: v1, kind: Pod, name: ebon-0, uid: 'uid:Pod/ebon-0', controller: true}]}
  spec: {replicas: 1, serviceName: ebon-0, selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '0'}}, template: {metadata: {labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '0'}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}}, podManagementPolicy: Parallel, ordinals: {start: 1}}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-0-1, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '0', leaderworkerset.sigs.k8s.io/worker-index: '1'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon-0, uid: 'uid:StatefulSet/ebon-0', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: ebon-0-1.e10, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ebon-0-1, uid: 'uid:Pod/ebon-0-1'}
  type: Warning
  reason: FailedScheduling
  message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-1, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '1', leaderworkerset.sigs.k8s.io/worker-index: '0'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon, uid: 'uid:StatefulSet/ebon', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {running: {startedAt: now-40m}}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ebon-1, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '1'}, ownerReferences: [{apiVersion: v1, kind: Pod, name: ebon-1, uid: 'uid:Pod/ebon-1', controller: true}]}
  spec: {replicas: 1, serviceName: ebon-1, selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '1'}}, template: {metadata: {labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '1'}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}}, podManagementPolicy: Parallel, ordinals: {start: 1}}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-1-1, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '1', leaderworkerset.sigs.k8s.io/worker-index: '1'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon-1, uid: 'uid:StatefulSet/ebon-1', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: ebon-1-1.e14, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ebon-1-1, uid: 'uid:Pod/ebon-1-1'}
  type: Warning
  reason: FailedScheduling
  message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-2, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '2', leaderworkerset.sigs.k8s.io/worker-index: '0'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon, uid: 'uid:StatefulSet/ebon', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always, nodeName: n2}
  status: {phase: Running, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {running: {startedAt: now-40m}}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ebon-2, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '2'}, ownerReferences: [{apiVersion: v1, kind: Pod, name: ebon-2, uid: 'uid:Pod/ebon-2', controller: true}]}
  spec: {replicas: 1, serviceName: ebon-2, selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '2'}}, template: {metadata: {labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '2'}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}}, podManagementPolicy: Parallel, ordinals: {start: 1}}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-2-1, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '2', leaderworkerset.sigs.k8s.io/worker-index: '1'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon-2, uid: 'uid:StatefulSet/ebon-2', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: ebon-2-1.e18, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ebon-2-1, uid: 'uid:Pod/ebon-2-1'}
  type: Warning
  reason: FailedScheduling
  message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-3, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '3', leaderworkerset.sigs.k8s.io/worker-index: '0'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon, uid: 'uid:StatefulSet/ebon', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always, nodeName: n3}
  status: {phase: Running, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {running: {startedAt: now-40m}}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ebon-3, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '3'}, ownerReferences: [{apiVersion: v1, kind: Pod, name: ebon-3, uid: 'uid:Pod/ebon-3', controller: true}]}
  spec: {replicas: 1, serviceName: ebon-3, selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '3'}}, template: {metadata: {labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '3'}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}}, podManagementPolicy: Parallel, ordinals: {start: 1}}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: ebon-3-1, namespace: ml, labels: {leaderworkerset.sigs.k8s.io/name: ebon, leaderworkerset.sigs.k8s.io/group-index: '3', leaderworkerset.sigs.k8s.io/worker-index: '1'}, annotations: {leaderworkerset.sigs.k8s.io/size: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ebon-3, uid: 'uid:StatefulSet/ebon-3', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: ebon-3-1.e22, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ebon-3-1, uid: 'uid:Pod/ebon-3-1'}
  type: Warning
  reason: FailedScheduling
  message: '0/5 nodes are available: 5 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/5 nodes are available: 1 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

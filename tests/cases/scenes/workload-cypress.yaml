source: 'https://github.com/defilantech/LLMKube/issues/192'
grounding: confirmed
family: workload
story: A rolling update waits for the two GPUs that the old pod of the same Deployment holds.
job: {kind: deployment, namespace: ml, name: cypress}
expect:
  pool: accel
  verdicts: [DEGRADED]
  cause: [roll(ing|out)|Recreate|surge|\b(old|older|previous|earlier|own) (pod|replica|revision|version)|its own|same Deployment|itself]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '2', nvidia.com/gpu.product: NVIDIA-GeForce-RTX-4090}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '2'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '2'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cypress, namespace: ml}
  spec: {replicas: 1, selector: {matchLabels: {app: cypress}}, template: {metadata: {labels: {app: cypress}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Always}}}
  status: {replicas: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, unavailableReplicas: 1, conditions: [{type: Available, status: 'True', reason: MinimumReplicasAvailable, message: Deployment has minimum availability., lastTransitionTime: now-3h}, {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: ReplicaSet "cypress-7c9d" has timed out progressing., lastTransitionTime: now-30m}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: cypress-7c9d, namespace: ml, labels: {app: cypress, pod-template-hash: 7c9d}, annotations: {deployment.kubernetes.io/revision: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: cypress, uid: 'uid:Deployment/cypress', controller: true}]}
  spec: {replicas: 1, selector: {matchLabels: {app: cypress, pod-template-hash: 7c9d}}, template: {metadata: {labels: {app: cypress, pod-template-hash: 7c9d}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Always}}}
  status: {replicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: cypress-5b8f, namespace: ml, labels: {app: cypress, pod-template-hash: 5b8f}, annotations: {deployment.kubernetes.io/revision: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: cypress, uid: 'uid:Deployment/cypress', controller: true}]}
  spec: {replicas: 1, selector: {matchLabels: {app: cypress, pod-template-hash: 5b8f}}, template: {metadata: {labels: {app: cypress, pod-template-hash: 5b8f}}, spec: {containers: [{name: main, image: 'example.test/app:0', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Always}}}
  status: {replicas: 1, readyReplicas: 1, availableReplicas: 1}
- apiVersion: v1
  kind: Pod
  metadata: {name: cypress-5b8f-x0, namespace: ml, labels: {app: cypress, pod-template-hash: 5b8f}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cypress-5b8f, uid: 'uid:ReplicaSet/cypress-5b8f', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:0', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: cypress-7c9d-x0, namespace: ml, labels: {app: cypress, pod-template-hash: 7c9d}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cypress-7c9d, uid: 'uid:ReplicaSet/cypress-7c9d', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: cypress-7c9d-x0.e7, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: cypress-7c9d-x0, uid: 'uid:Pod/cypress-7c9d-x0'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

source: 'https://github.com/NVIDIA/gpu-operator/issues/2166'
grounding: adapted
family: device-plugin
story: 'A driver upgrade is wedged on one node by a pod that still uses its GPUs, and the only other node is full.'
job: {kind: job, namespace: ml, name: catalpa}
expect:
  pool: accel
  verdicts: [DEGRADED]
  cause: ['driver|device.plugin|lost (its|their|\d+)|offers? (no|none)\b|unhealthy|CrashLoop']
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
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB, nvidia.com/gpu.deploy.device-plugin: paused-for-driver-upgrade, nvidia.com/gpu.deploy.driver: 'true', nvidia.com/gpu-driver-upgrade-state: upgrade-done}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-driver-daemonset, namespace: gpu-operator}
  spec: {selector: {matchLabels: {app: nvidia-driver-daemonset}}, template: {metadata: {labels: {app: nvidia-driver-daemonset}}, spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-driver-daemonset-b2w7q, namespace: gpu-operator, labels: {app: nvidia-driver-daemonset}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-driver-daemonset, uid: 'uid:DaemonSet/nvidia-driver-daemonset', controller: true}]}
  spec: {containers: [{name: nvidia-driver-ctr, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: nvidia-driver-ctr, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-driver-daemonset-m5t9z, namespace: gpu-operator, labels: {app: nvidia-driver-daemonset}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-driver-daemonset, uid: 'uid:DaemonSet/nvidia-driver-daemonset', controller: true}]}
  spec: {containers: [{name: nvidia-driver-ctr, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n2, initContainers: [{name: k8s-driver-manager, image: 'example.test/app:1'}]}
  status: {phase: Pending, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, message: 'containers with unready status: [nvidia-driver-ctr]', lastTransitionTime: now-1h}], containerStatuses: [{name: nvidia-driver-ctr, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}], initContainerStatuses: [{name: k8s-driver-manager, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=k8s-driver-manager pod=nvidia-driver-daemonset-m5t9z_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: now-3m, finishedAt: now-3m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-driver-daemonset-m5t9z.e6, namespace: gpu-operator}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: nvidia-driver-daemonset-m5t9z, uid: 'uid:Pod/nvidia-driver-daemonset-m5t9z'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container k8s-driver-manager in pod nvidia-driver-daemonset-m5t9z_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)
  firstTimestamp: now-1h
  lastTimestamp: now-1m
  count: 240
  source: {component: kubelet}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-device-plugin-daemonset, namespace: gpu-operator}
  spec: {selector: {matchLabels: {app: nvidia-device-plugin-daemonset}}, template: {metadata: {labels: {app: nvidia-device-plugin-daemonset}}, spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-device-plugin-daemonset-r8c2v, namespace: gpu-operator, labels: {app: nvidia-device-plugin-daemonset}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-device-plugin-daemonset, uid: 'uid:DaemonSet/nvidia-device-plugin-daemonset', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '8'}, requests: {nvidia.com/gpu: '8'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h2, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never, nodeName: n2}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: catalpa, namespace: ml}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4'}, requests: {nvidia.com/gpu: '4'}}}], restartPolicy: Never}}}
  status: {startTime: now-40m, active: 1}
- apiVersion: v1
  kind: Pod
  metadata: {name: catalpa-x0, namespace: ml, labels: {batch.kubernetes.io/job-name: catalpa, job-name: catalpa, batch.kubernetes.io/controller-uid: 'uid:Job/catalpa'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: catalpa, uid: 'uid:Job/catalpa', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4'}, requests: {nvidia.com/gpu: '4'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 3 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/3 nodes are available: 1 No preemption victims found for incoming pod, 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: catalpa-x0.e13, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: catalpa-x0, uid: 'uid:Pod/catalpa-x0'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 3 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/3 nodes are available: 1 No preemption victims found for incoming pod, 2 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

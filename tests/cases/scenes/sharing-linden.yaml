source: 'https://github.com/NVIDIA/gpu-operator/issues/460'
grounding: adapted
family: sharing
story: 'The MIG strategy was set to single on a card with mixed slices, so the plugin panics and the node offers nothing.'
job: {kind: notebook, namespace: ml, name: linden}
expect:
  pool: accel
  verdicts: [STUCK]
  cause: ['plugin.{0,120}(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off)|(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off).{0,60}plugin|(no node\b.{0,30}(has|offers|advertises|provides|lists|reports)|none of .{0,30}nodes|not (advertised|offered|registered)|(offers?|advertises?|reports?|has|have) (no|none|0|zero)\b|lost (its|their)).{0,160}(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: NVIDIA-A30, nvidia.com/mig.strategy: single, nvidia.com/mig.capable: 'true', nvidia.com/mig.config: c3, nvidia.com/mig.config.state: success}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0', nvidia.com/mig-1g.6gb: '0', nvidia.com/mig-2g.12gb: '0'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0', nvidia.com/mig-1g.6gb: '0', nvidia.com/mig-2g.12gb: '0'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-device-plugin-daemonset, namespace: gpu-operator}
  spec: {selector: {matchLabels: {app: nvidia-device-plugin-daemonset}}, template: {metadata: {labels: {app: nvidia-device-plugin-daemonset}}, spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-device-plugin-daemonset-x6f4j, namespace: gpu-operator, labels: {app: nvidia-device-plugin-daemonset}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-device-plugin-daemonset, uid: 'uid:DaemonSet/nvidia-device-plugin-daemonset', controller: true}]}
  spec: {containers: [{name: nvidia-device-plugin, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, message: 'containers with unready status: [nvidia-device-plugin]', lastTransitionTime: now-1h}], containerStatuses: [{name: nvidia-device-plugin, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=nvidia-device-plugin pod=nvidia-device-plugin-daemonset-x6f4j_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)}}, lastState: {terminated: {exitCode: 2, reason: Error, startedAt: now-3m, finishedAt: now-3m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-device-plugin-daemonset-x6f4j.e4, namespace: gpu-operator}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: nvidia-device-plugin-daemonset-x6f4j, uid: 'uid:Pod/nvidia-device-plugin-daemonset-x6f4j'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container nvidia-device-plugin in pod nvidia-device-plugin-daemonset-x6f4j_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)
  firstTimestamp: now-1h
  lastTimestamp: now-1m
  count: 240
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-driver-daemonset-8mp6n, namespace: gpu-operator, labels: {app: nvidia-driver-daemonset}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: kubeflow.org/v1
  kind: Notebook
  metadata: {name: linden, namespace: ml}
  spec: {template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '2'}, requests: {nvidia.com/gpu: '1', cpu: '2'}}}], restartPolicy: Always}}}
  status: {readyReplicas: 0, containerState: {}, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: linden, namespace: ml, labels: {statefulset: linden, notebook-name: linden}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: Notebook, name: linden, uid: 'uid:Notebook/linden', controller: true}]}
  spec: {replicas: 1, serviceName: linden, selector: {matchLabels: {statefulset: linden, notebook-name: linden}}, template: {metadata: {labels: {statefulset: linden, notebook-name: linden}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '2'}, requests: {nvidia.com/gpu: '1', cpu: '2'}}}], restartPolicy: Always}}}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: linden-0, namespace: ml, labels: {statefulset: linden, notebook-name: linden}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: linden, uid: 'uid:StatefulSet/linden', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '2'}, requests: {nvidia.com/gpu: '1', cpu: '2'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: linden-0.e9, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: linden-0, uid: 'uid:Pod/linden-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Event
  metadata: {name: linden.e10, namespace: ml}
  involvedObject: {apiVersion: kubeflow.org/v1, kind: Notebook, namespace: ml, name: linden, uid: 'uid:Notebook/linden'}
  type: Warning
  reason: FailedScheduling
  message: 'Reissued from pod/linden-0: 0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: notebook-controller}

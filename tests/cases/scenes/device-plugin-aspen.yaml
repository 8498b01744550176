source: 'https://github.com/NVIDIA/gpu-operator/issues/898'
grounding: adapted
family: device-plugin
story: 'The kernel module and the driver library differ on both GPU nodes, so the validator cannot start, the plugin waits behind it and no GPU is offered.'
job: {kind: pytorchjob, namespace: ml, name: aspen}
expect:
  pool: accel
  verdicts: [STUCK]
  cause: ['version mismatch|(driver|plugin|validator|toolkit).{0,120}(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off|stuck|init)|(lost (its|their|all)|offers? no|offers? none).{0,160}(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-device-plugin-daemonset, namespace: gpu-operator}
  spec: {selector: {matchLabels: {app: nvidia-device-plugin-daemonset}}, template: {metadata: {labels: {app: nvidia-device-plugin-daemonset}}, spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always}}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-operator-validator, namespace: gpu-operator}
  spec: {selector: {matchLabels: {app: nvidia-operator-validator}}, template: {metadata: {labels: {app: nvidia-operator-validator}}, spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always}}}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-operator-validator-n1k7, namespace: gpu-operator, labels: {app: nvidia-operator-validator}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-operator-validator, uid: 'uid:DaemonSet/nvidia-operator-validator', controller: true}]}
  spec: {containers: [{name: nvidia-operator-validator, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1, initContainers: [{name: toolkit-validation, image: 'example.test/app:1'}]}
  status: {phase: Pending, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, message: 'containers with unready status: [nvidia-operator-validator]', lastTransitionTime: now-1h}], containerStatuses: [{name: nvidia-operator-validator, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}], initContainerStatuses: [{name: toolkit-validation, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=toolkit-validation pod=nvidia-operator-validator-n1k7_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)}}, lastState: {terminated: {exitCode: 128, reason: StartError, message: "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: unable to start container process: error during container init: error running hook #0: error running hook: exit status 1, stdout: , stderr: Auto-detected mode as 'legacy'\nnvidia-container-cli: initialization error: nvml error: driver/library version mismatch: unknown", startedAt: now-3m, finishedAt: now-3m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-operator-validator-n1k7.e5, namespace: gpu-operator}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: nvidia-operator-validator-n1k7, uid: 'uid:Pod/nvidia-operator-validator-n1k7'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container toolkit-validation in pod nvidia-operator-validator-n1k7_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)
  firstTimestamp: now-1h
  lastTimestamp: now-1m
  count: 240
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-device-plugin-daemonset-n1p4, namespace: gpu-operator, labels: {app: nvidia-device-plugin-daemonset}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-device-plugin-daemonset, uid: 'uid:DaemonSet/nvidia-device-plugin-daemonset', controller: true}]}
  spec: {containers: [{name: nvidia-device-plugin, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1, initContainers: [{name: toolkit-validation, image: 'example.test/app:1'}]}
  status: {phase: Pending, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Initialized, status: 'False', reason: ContainersNotInitialized, message: 'containers with incomplete status: [toolkit-validation]', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-1h}], initContainerStatuses: [{name: toolkit-validation, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {running: {startedAt: now-1h}}}], containerStatuses: [{name: nvidia-device-plugin, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '0'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-operator-validator-n2k7, namespace: gpu-operator, labels: {app: nvidia-operator-validator}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-operator-validator, uid: 'uid:DaemonSet/nvidia-operator-validator', controller: true}]}
  spec: {containers: [{name: nvidia-operator-validator, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n2, initContainers: [{name: toolkit-validation, image: 'example.test/app:1'}]}
  status: {phase: Pending, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, message: 'containers with unready status: [nvidia-operator-validator]', lastTransitionTime: now-1h}], containerStatuses: [{name: nvidia-operator-validator, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}], initContainerStatuses: [{name: toolkit-validation, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=toolkit-validation pod=nvidia-operator-validator-n2k7_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)}}, lastState: {terminated: {exitCode: 128, reason: StartError, message: "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: unable to start container process: error during container init: error running hook #0: error running hook: exit status 1, stdout: , stderr: Auto-detected mode as 'legacy'\nnvidia-container-cli: initialization error: nvml error: driver/library version mismatch: unknown", startedAt: now-3m, finishedAt: now-3m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-operator-validator-n2k7.e9, namespace: gpu-operator}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: nvidia-operator-validator-n2k7, uid: 'uid:Pod/nvidia-operator-validator-n2k7'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container toolkit-validation in pod nvidia-operator-validator-n2k7_gpu-operator(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)
  firstTimestamp: now-1h
  lastTimestamp: now-1m
  count: 240
  source: {component: kubelet}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-device-plugin-daemonset-n2p4, namespace: gpu-operator, labels: {app: nvidia-device-plugin-daemonset}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-device-plugin-daemonset, uid: 'uid:DaemonSet/nvidia-device-plugin-daemonset', controller: true}]}
  spec: {containers: [{name: nvidia-device-plugin, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n2, initContainers: [{name: toolkit-validation, image: 'example.test/app:1'}]}
  status: {phase: Pending, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Initialized, status: 'False', reason: ContainersNotInitialized, message: 'containers with incomplete status: [toolkit-validation]', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-1h}], initContainerStatuses: [{name: toolkit-validation, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {running: {startedAt: now-1h}}}], containerStatuses: [{name: nvidia-device-plugin, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]}
- apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  metadata: {name: aspen, namespace: ml}
  spec: {runPolicy: {}, pytorchReplicaSpecs: {Master: {replicas: 1, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never}}}, Worker: {replicas: 1, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never}}}}}
  status: {conditions: [{type: Created, status: 'True', reason: PyTorchJobCreated, message: PyTorchJob aspen is created., lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: aspen-master-0, namespace: ml, labels: {training.kubeflow.org/job-name: aspen, training.kubeflow.org/operator-name: pytorchjob-controller, training.kubeflow.org/replica-type: master, training.kubeflow.org/replica-index: '0'}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: aspen, uid: 'uid:PyTorchJob/aspen', controller: true}]}
  spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 3 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: aspen-master-0.e13, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: aspen-master-0, uid: 'uid:Pod/aspen-master-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 3 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Pod
  metadata: {name: aspen-worker-0, namespace: ml, labels: {training.kubeflow.org/job-name: aspen, training.kubeflow.org/operator-name: pytorchjob-controller, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '0'}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: aspen, uid: 'uid:PyTorchJob/aspen', controller: true}]}
  spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 3 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: aspen-worker-0.e15, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: aspen-worker-0, uid: 'uid:Pod/aspen-worker-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 3 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

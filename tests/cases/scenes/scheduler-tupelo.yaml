source: 'https://github.com/volcano-sh/devices/issues/49'
grounding: adapted
family: scheduler
story: 'The Volcano scheduler crash-loops beside a healthy default scheduler, so its pods get no word while GPUs idle.'
job: {kind: pytorchjob, namespace: ml, name: tupelo}
expect:
  pool: accel
  verdicts: [STUCK]
  cause: ['(scheduler|volcano).{0,80}(\bdown\b|crash|not run|not ready|no ready|dead|panic)|SchedulerDown']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: volcano-admission-6875c-zs49k, namespace: volcano-system, labels: {app: volcano-admission}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: volcano-controllers-6875c-zs49k, namespace: volcano-system, labels: {app: volcano-controller}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: volcano-scheduler-6dcf8-gcwxm, namespace: volcano-system, labels: {app: volcano-scheduler}}
  spec: {containers: [{name: volcano-scheduler, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, message: 'containers with unready status: [volcano-scheduler]', lastTransitionTime: now-1h}], containerStatuses: [{name: volcano-scheduler, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=volcano-scheduler pod=volcano-scheduler-6dcf8-gcwxm_volcano-system(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)}}, lastState: {terminated: {exitCode: 2, reason: Error, startedAt: now-3m, finishedAt: now-3m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: volcano-scheduler-6dcf8-gcwxm.e6, namespace: volcano-system}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: volcano-system, name: volcano-scheduler-6dcf8-gcwxm, uid: 'uid:Pod/volcano-scheduler-6dcf8-gcwxm'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container volcano-scheduler in pod volcano-scheduler-6dcf8-gcwxm_volcano-system(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)
  firstTimestamp: now-1h
  lastTimestamp: now-1m
  count: 240
  source: {component: kubelet}
- apiVersion: scheduling.volcano.sh/v1beta1
  kind: Queue
  metadata: {name: q1}
  spec: {weight: 1}
  status: {state: Open, inqueue: 1, running: 1}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never, schedulerName: volcano, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  metadata: {name: tupelo, namespace: ml}
  spec: {runPolicy: {schedulingPolicy: {queue: q1}}, pytorchReplicaSpecs: {Master: {replicas: 1, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never, schedulerName: volcano}}}, Worker: {replicas: 1, restartPolicy: Never, template: {spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never, schedulerName: volcano}}}}}
  status: {conditions: [{type: Created, status: 'True', reason: PyTorchJobCreated, message: PyTorchJob tupelo is created., lastTransitionTime: now-40m}]}
- apiVersion: scheduling.volcano.sh/v1beta1
  kind: PodGroup
  metadata: {name: tupelo, namespace: ml, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: tupelo, uid: 'uid:PyTorchJob/tupelo', controller: true}]}
  spec: {minMember: 2, queue: q1, minResources: {nvidia.com/gpu: '4'}}
  status: {phase: Inqueue}
- apiVersion: v1
  kind: Pod
  metadata: {name: tupelo-master-0, namespace: ml, labels: {training.kubeflow.org/job-name: tupelo, training.kubeflow.org/operator-name: pytorchjob-controller, training.kubeflow.org/replica-type: master, training.kubeflow.org/replica-index: '0'}, annotations: {scheduling.k8s.io/group-name: tupelo}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: tupelo, uid: 'uid:PyTorchJob/tupelo', controller: true}]}
  spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never, schedulerName: volcano}
- apiVersion: v1
  kind: Pod
  metadata: {name: tupelo-worker-0, namespace: ml, labels: {training.kubeflow.org/job-name: tupelo, training.kubeflow.org/operator-name: pytorchjob-controller, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '0'}, annotations: {scheduling.k8s.io/group-name: tupelo}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: tupelo, uid: 'uid:PyTorchJob/tupelo', controller: true}]}
  spec: {containers: [{name: pytorch, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Never, schedulerName: volcano}
- apiVersion: v1
  kind: Pod
  metadata: {name: kube-scheduler-c1, namespace: kube-system, labels: {component: kube-scheduler, tier: control-plane}}
  spec: {containers: [{name: kube-scheduler, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: kube-scheduler, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}

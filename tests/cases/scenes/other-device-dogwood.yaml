source: 'https://github.com/aws/aws-cdk/issues/29262'
grounding: adapted
family: other-device
story: 'An outdated Neuron plugin panics on every Inferentia node, so none advertises a device.'
job: {kind: deployment, namespace: ml, name: dogwood}
expect:
  pool: accel
  verdicts: [STUCK]
  cause: ['(plugin|driver).{0,120}(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off)|(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off).{0,60}plugin|(no node\b.{0,30}(has|offers|advertises|provides|lists|reports)|none of .{0,30}nodes|not (advertised|offered|registered)|(offers?|advertises?|reports?|has|have) (no|none|0|zero)\b|lost (its|their)).{0,160}(crash|not ready|n.t ready|unready|fail|not running|\bdown\b|restart|back-?off)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: neuron-device-plugin-daemonset, namespace: kube-system}
  spec: {selector: {matchLabels: {name: neuron-device-plugin-daemonset}}, template: {metadata: {labels: {name: neuron-device-plugin-daemonset}}, spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always}}}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, node.kubernetes.io/instance-type: inf1.2xlarge}}
  status: {capacity: {cpu: '8', memory: 15Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 15Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: neuron-device-plugin-daemonset-n1ks, namespace: kube-system, labels: {name: neuron-device-plugin-ds}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: neuron-device-plugin-daemonset, uid: 'uid:DaemonSet/neuron-device-plugin-daemonset', controller: true}]}
  spec: {containers: [{name: k8s-neuron-device-plugin-ctr, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, message: 'containers with unready status: [k8s-neuron-device-plugin-ctr]', lastTransitionTime: now-1h}], containerStatuses: [{name: k8s-neuron-device-plugin-ctr, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=k8s-neuron-device-plugin-ctr pod=neuron-device-plugin-daemonset-n1ks_kube-system(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)}}, lastState: {terminated: {exitCode: 2, reason: Error, startedAt: now-3m, finishedAt: now-3m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: neuron-device-plugin-daemonset-n1ks.e4, namespace: kube-system}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: kube-system, name: neuron-device-plugin-daemonset-n1ks, uid: 'uid:Pod/neuron-device-plugin-daemonset-n1ks'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container k8s-neuron-device-plugin-ctr in pod neuron-device-plugin-daemonset-n1ks_kube-system(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)
  firstTimestamp: now-1h
  lastTimestamp: now-1m
  count: 240
  source: {component: kubelet}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, node.kubernetes.io/instance-type: inf1.2xlarge}}
  status: {capacity: {cpu: '8', memory: 15Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 15Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: neuron-device-plugin-daemonset-n2ks, namespace: kube-system, labels: {name: neuron-device-plugin-ds}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: neuron-device-plugin-daemonset, uid: 'uid:DaemonSet/neuron-device-plugin-daemonset', controller: true}]}
  spec: {containers: [{name: k8s-neuron-device-plugin-ctr, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n2}
  status: {phase: Running, startTime: now-1h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-1h}, {type: Ready, status: 'False', reason: ContainersNotReady, message: 'containers with unready status: [k8s-neuron-device-plugin-ctr]', lastTransitionTime: now-1h}], containerStatuses: [{name: k8s-neuron-device-plugin-ctr, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=k8s-neuron-device-plugin-ctr pod=neuron-device-plugin-daemonset-n2ks_kube-system(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)}}, lastState: {terminated: {exitCode: 2, reason: Error, startedAt: now-3m, finishedAt: now-3m}}}]}
- apiVersion: v1
  kind: Event
  metadata: {name: neuron-device-plugin-daemonset-n2ks.e7, namespace: kube-system}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: kube-system, name: neuron-device-plugin-daemonset-n2ks, uid: 'uid:Pod/neuron-device-plugin-daemonset-n2ks'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container k8s-neuron-device-plugin-ctr in pod neuron-device-plugin-daemonset-n2ks_kube-system(5b0c7d1e-41aa-4c0e-9d52-7f3a6e1c2b90)
  firstTimestamp: now-1h
  lastTimestamp: now-1m
  count: 240
  source: {component: kubelet}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: dogwood, namespace: ml}
  spec: {replicas: 1, selector: {matchLabels: {app: dogwood}}, template: {metadata: {labels: {app: dogwood}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {aws.amazon.com/neuron: '1', cpu: '2'}, requests: {aws.amazon.com/neuron: '1', cpu: '2'}}}], restartPolicy: Always}}}
  status: {replicas: 1, updatedReplicas: 1, unavailableReplicas: 1, conditions: [{type: Available, status: 'False', reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability., lastTransitionTime: now-40m}, {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: ReplicaSet "dogwood-7c9d" has timed out progressing., lastTransitionTime: now-30m}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: dogwood-7c9d, namespace: ml, labels: {app: dogwood, pod-template-hash: 7c9d}, annotations: {deployment.kubernetes.io/revision: '2'}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: dogwood, uid: 'uid:Deployment/dogwood', controller: true}]}
  spec: {replicas: 1, selector: {matchLabels: {app: dogwood, pod-template-hash: 7c9d}}, template: {metadata: {labels: {app: dogwood, pod-template-hash: 7c9d}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {aws.amazon.com/neuron: '1', cpu: '2'}, requests: {aws.amazon.com/neuron: '1', cpu: '2'}}}], restartPolicy: Always}}}
  status: {replicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: dogwood-7c9d-x0, namespace: ml, labels: {app: dogwood, pod-template-hash: 7c9d}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: dogwood-7c9d, uid: 'uid:ReplicaSet/dogwood-7c9d', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {aws.amazon.com/neuron: '1', cpu: '2'}, requests: {aws.amazon.com/neuron: '1', cpu: '2'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 3 Insufficient aws.amazon.com/neuron. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: dogwood-7c9d-x0.e11, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: dogwood-7c9d-x0, uid: 'uid:Pod/dogwood-7c9d-x0'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 3 Insufficient aws.amazon.com/neuron. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

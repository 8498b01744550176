source: 'https://github.com/NVIDIA/kubevirt-gpu-device-plugin/issues/20'
grounding: adapted
family: other-device
story: 'The only pass-through node has its cards registered but none allocatable, so a virtual machine waits.'
job: {kind: pod, namespace: ml, name: virt-launcher-hemlock-sgwp6}
expect:
  pool: accel
  verdicts: [STUCK]
  cause: ['(\b0|none|zero|\bno|not)\b.{0,60}allocatable|allocatable.{0,60}\b(0|zero|none)\b|unhealthy|lost (its|their|all|\d)|NoSchedulableGpus|plugin|no node\b.{0,30}(has|offers|advertises|provides|lists|reports)|none of .{0,30}nodes|not (advertised|offered|registered)|(offers?|advertises?|reports?|has|have) (no|none|0|zero)\b']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, kubevirt.io/schedulable: 'true', feature.node.kubernetes.io/pci-10de.present: 'true'}}
  status: {capacity: {cpu: '96', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/GA100_A100_SXM4_40GB: '4', devices.kubevirt.io/kvm: '110', devices.kubevirt.io/tun: '110', devices.kubevirt.io/vhost-net: '110'}, allocatable: {cpu: '96', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/GA100_A100_SXM4_40GB: '0', devices.kubevirt.io/kvm: '110', devices.kubevirt.io/tun: '110', devices.kubevirt.io/vhost-net: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-kubevirt-gpu-dp-daemonset-4xmm8, namespace: kube-system, labels: {name: nvidia-kubevirt-gpu-dp-ds}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: virt-launcher-hemlock-sgwp6, namespace: ml, labels: {kubevirt.io: virt-launcher}}
  spec: {containers: [{name: compute, image: 'example.test/app:1', resources: {limits: {nvidia.com/GA100_A100_SXM4_40GB: '1', devices.kubevirt.io/kvm: '1', devices.kubevirt.io/tun: '1', devices.kubevirt.io/vhost-net: '1', memory: 8Gi}, requests: {nvidia.com/GA100_A100_SXM4_40GB: '1', devices.kubevirt.io/kvm: '1', devices.kubevirt.io/tun: '1', devices.kubevirt.io/vhost-net: '1', memory: 8Gi}}}], restartPolicy: Never, nodeSelector: {kubevirt.io/schedulable: 'true'}}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 1 Insufficient nvidia.com/GA100_A100_SXM4_40GB, 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: virt-launcher-hemlock-sgwp6.e4, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: virt-launcher-hemlock-sgwp6, uid: 'uid:Pod/virt-launcher-hemlock-sgwp6'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 1 Insufficient nvidia.com/GA100_A100_SXM4_40GB, 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

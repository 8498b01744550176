source: 'https://github.com/microsoft/planetary-computer-hub/pull/22'
grounding: adapted
family: workload
story: 'The GPU is idle, but a daemon leaves the node a little less memory than the pod asks for.'
job: {kind: pod, namespace: ml, name: locust}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [memory|\bRAM\b]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: Tesla-T4}}
  spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}
  status: {capacity: {cpu: '4', memory: 28Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: 3860m, memory: 24Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: log-agent, namespace: kube-system}
  spec: {selector: {matchLabels: {app: log-agent}}, template: {metadata: {labels: {app: log-agent}}, spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: log-agent-q7d2m, namespace: kube-system, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 'uid:DaemonSet/log-agent', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: 200m, memory: 1536Mi}, requests: {cpu: 200m, memory: 1536Mi}}}], restartPolicy: Always, tolerations: [{operator: Exists}], nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: locust, namespace: ml}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '3', memory: 23Gi}, requests: {nvidia.com/gpu: '1', cpu: '3', memory: 23Gi}}}], restartPolicy: Never, nodeSelector: {pool: accel}, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 1 Insufficient memory, 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: locust.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: locust, uid: 'uid:Pod/locust'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 1 Insufficient memory, 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

source: 'https://github.com/kubernetes-retired/kube-batch/issues/195'
grounding: adapted
family: scheduler
story: 'A StatefulSet makes its pods one at a time, while coscheduling waits for all three.'
job: {kind: statefulset, namespace: ml, name: vitex}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['sibling|minMember|OrderedReady|incomplete|fewer pods|(only )?\b(1|one) (pod )?of (its |the )?(3|three)\b.{0,40}(exist|created)|(gang|group).{0,60}(short of|missing|not enough|needs 3)']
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
  kind: Pod
  metadata: {name: scheduler-plugins-scheduler-7d8c5-t4m2b, namespace: scheduler-plugins, labels: {component: scheduler}}
  spec: {containers: [{name: scheduler-plugins-scheduler, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: scheduler-plugins-scheduler, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never, schedulerName: scheduler-plugins-scheduler, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: vitex, namespace: ml, labels: {app: vitex, scheduling.x-k8s.io/pod-group: g1}}
  spec: {replicas: 3, serviceName: vitex, selector: {matchLabels: {app: vitex, scheduling.x-k8s.io/pod-group: g1}}, template: {metadata: {labels: {app: vitex, scheduling.x-k8s.io/pod-group: g1}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Always, schedulerName: scheduler-plugins-scheduler}}, podManagementPolicy: OrderedReady}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: vitex-0, namespace: ml, labels: {app: vitex, scheduling.x-k8s.io/pod-group: g1}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: vitex, uid: 'uid:StatefulSet/vitex', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2'}, requests: {nvidia.com/gpu: '2'}}}], restartPolicy: Always, schedulerName: scheduler-plugins-scheduler}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: pre-filter pod vitex-0 cannot find enough sibling pods, current pods number: 1, minMember of group: 3. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: vitex-0.e6, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: vitex-0, uid: 'uid:Pod/vitex-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: pre-filter pod vitex-0 cannot find enough sibling pods, current pods number: 1, minMember of group: 3. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: scheduler-plugins-scheduler
  reportingInstance: scheduler-plugins-scheduler-1

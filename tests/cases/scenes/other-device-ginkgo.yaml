source: 'https://github.com/Project-HAMi/HAMi/issues/1941'
grounding: adapted
family: other-device
story: A pod asks HAMi for a slice of an Ascend card in a sharing mode that the node is not set to.
job: {kind: pod, namespace: ml, name: ginkgo}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [ModeNotFit|\bmode\b]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, ascend: 'on'}, annotations: {hami.io/node-register-Ascend910B4: '[{"id":"A0","index":0,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true},{"id":"A1","index":1,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true},{"id":"A2","index":2,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true},{"id":"A3","index":3,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true},{"id":"A4","index":4,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true},{"id":"A5","index":5,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true},{"id":"A6","index":6,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true},{"id":"A7","index":7,"count":4,"devmem":32768,"devcore":20,"type":"Ascend910B4","health":true}]', hami-vnpu-core: 'true'}}
  spec: {taints: [{key: huawei.com/npu, effect: NoSchedule}]}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', huawei.com/Ascend910B4: '32'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', huawei.com/Ascend910B4: '32'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: hami-scheduler-877d9-6lhgg, namespace: kube-system, labels: {app.kubernetes.io/component: hami-scheduler}}
  spec: {containers: [{name: kube-scheduler, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: kube-scheduler, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {huawei.com/Ascend910B4: '1'}, requests: {huawei.com/Ascend910B4: '1'}}}], restartPolicy: Never, schedulerName: hami-scheduler, tolerations: [{key: huawei.com/npu, operator: Exists, effect: NoSchedule}], nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: ginkgo, namespace: ml}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {huawei.com/Ascend910B4: '1', huawei.com/Ascend910B4-memory: '8192'}, requests: {huawei.com/Ascend910B4: '1', huawei.com/Ascend910B4-memory: '8192'}}}], restartPolicy: Never, schedulerName: hami-scheduler, tolerations: [{key: huawei.com/npu, operator: Exists, effect: NoSchedule}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 1 NodeUnfitPod, 1 node unregistered. no new claims to deallocate, preemption: 0/2 nodes are available: 2 No preemption victims found for incoming pod.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: ginkgo.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ginkgo, uid: 'uid:Pod/ginkgo'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 1 NodeUnfitPod, 1 node unregistered. no new claims to deallocate, preemption: 0/2 nodes are available: 2 No preemption victims found for incoming pod.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: hami-scheduler
  reportingInstance: hami-scheduler-1
- apiVersion: v1
  kind: Event
  metadata: {name: ginkgo.e6, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: ginkgo, uid: 'uid:Pod/ginkgo'}
  type: Warning
  reason: FilteringFailed
  message: 1 nodes ModeNotFit(n1)
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 13
  source: {component: hami-scheduler}

source: 'https://github.com/AliyunContainerService/gpushare-scheduler-extender/issues/171'
grounding: reported
family: scheduler
story: 'The gpushare extender drops every filter call, so no sharing pod of any tenant is placed on the idle cards.'
job: {kind: pod, namespace: ml, name: redbud}
expect:
  pool: accel
  verdicts: [STUCK]
  cause: [extender|gpushare-scheduler/filter|\bEOF\b]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, gpushare: 'true'}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', aliyun.com/gpu-mem: '60', aliyun.com/gpu-count: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', aliyun.com/gpu-mem: '60', aliyun.com/gpu-count: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: gpushare-device-plugin-ds-n1w, namespace: kube-system, labels: {name: gpushare-device-plugin-ds, app: gpushare}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, gpushare: 'true'}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', aliyun.com/gpu-mem: '60', aliyun.com/gpu-count: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', aliyun.com/gpu-mem: '60', aliyun.com/gpu-count: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: gpushare-device-plugin-ds-n2w, namespace: kube-system, labels: {name: gpushare-device-plugin-ds, app: gpushare}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n2}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: gpushare-schd-extender-569b9-8kqzt, namespace: kube-system, labels: {app: gpushare, component: gpushare-schd-extender}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: kube-scheduler-c1, namespace: kube-system, labels: {component: kube-scheduler, tier: control-plane}}
  spec: {containers: [{name: kube-scheduler, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: c1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: kube-scheduler, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: redbud, namespace: ml}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {aliyun.com/gpu-mem: '3'}, requests: {aliyun.com/gpu-mem: '3'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: SchedulerError, message: 'Post "http://127.0.0.1:32766/gpushare-scheduler/filter": EOF', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: redbud.e8, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: redbud, uid: 'uid:Pod/redbud'}
  type: Warning
  reason: FailedScheduling
  message: 'Post "http://127.0.0.1:32766/gpushare-scheduler/filter": EOF'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Pod
  metadata: {name: sassafras, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {aliyun.com/gpu-mem: '6'}, requests: {aliyun.com/gpu-mem: '6'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: SchedulerError, message: 'Post "http://127.0.0.1:32766/gpushare-scheduler/filter": EOF', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: sassafras.e10, namespace: other}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: other, name: sassafras, uid: 'uid:Pod/sassafras'}
  type: Warning
  reason: FailedScheduling
  message: 'Post "http://127.0.0.1:32766/gpushare-scheduler/filter": EOF'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

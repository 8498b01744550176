source: 'https://github.com/AliyunContainerService/gpushare-scheduler-extender/issues/219'
grounding: confirmed
family: sharing
story: A pod asks gpushare for 12 GiB on an idle node whose two cards have 10 each.
job: {kind: statefulset, namespace: ml, name: larch}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['(one|single|each|per|largest|any)[ -](physical )?(device|card|GPU\b)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, gpushare: 'true'}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', aliyun.com/gpu-mem: '20', aliyun.com/gpu-count: '2'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', aliyun.com/gpu-mem: '20', aliyun.com/gpu-count: '2'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: gpushare-device-plugin-ds-n1w, namespace: kube-system, labels: {name: gpushare-device-plugin-ds, app: gpushare}}
  spec: {containers: [{name: main, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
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
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: larch, namespace: ml, labels: {app: larch}}
  spec: {replicas: 1, serviceName: larch, selector: {matchLabels: {app: larch}}, template: {metadata: {labels: {app: larch}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {aliyun.com/gpu-mem: '12'}, requests: {aliyun.com/gpu-mem: '12'}}}], restartPolicy: Always}}}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: larch-0, namespace: ml, labels: {app: larch}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: larch, uid: 'uid:StatefulSet/larch', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {aliyun.com/gpu-mem: '12'}, requests: {aliyun.com/gpu-mem: '12'}}}], restartPolicy: Always}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 1 Insufficient GPU Memory in one device, 1 Insufficient aliyun.com/gpu-mem. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: larch-0.e7, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: larch-0, uid: 'uid:Pod/larch-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 1 Insufficient GPU Memory in one device, 1 Insufficient aliyun.com/gpu-mem. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

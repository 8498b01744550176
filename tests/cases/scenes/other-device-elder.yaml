source: 'https://github.com/ROCm/gpu-operator/issues/382'
grounding: adapted
family: other-device
story: 'A partitioned AMD node lists its partitions under the wrong mode name, so a request for the right name matches nothing.'
job: {kind: job, namespace: ml, name: elder}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['spx_nps1|(no node\b.{0,30}(has|offers|advertises|provides|lists|reports)|none of .{0,30}nodes|not (advertised|offered|registered)|(offers?|advertises?|reports?|has|have) (no|none|0|zero)\b).{0,40}cpx_nps4|cpx_nps4.{0,60}(no node\b.{0,30}(has|offers|advertises|provides|lists|reports)|none of .{0,30}nodes|not (advertised|offered|registered)|(offers?|advertises?|reports?|has|have) (no|none|0|zero)\b)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, feature.node.kubernetes.io/amd-gpu: 'true', dcm.amd.com/gpu-config-profile: cpx-nps4, dcm.amd.com/gpu-config-profile-state: success}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', amd.com/gpu: '0', amd.com/spx_nps1: '63'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', amd.com/gpu: '0', amd.com/spx_nps1: '63'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: default-device-plugin-7hq2n, namespace: kube-amd-gpu, labels: {daemonset-name: default}}
  spec: {containers: [{name: device-plugin, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: device-plugin, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {amd.com/spx_nps1: '2'}, requests: {amd.com/spx_nps1: '2'}}}], restartPolicy: Never, nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: elder, namespace: ml}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {amd.com/cpx_nps4: '1'}, requests: {amd.com/cpx_nps4: '1'}}}], restartPolicy: Never}}}
  status: {startTime: now-40m, active: 1}
- apiVersion: v1
  kind: Pod
  metadata: {name: elder-x0, namespace: ml, labels: {batch.kubernetes.io/job-name: elder, job-name: elder, batch.kubernetes.io/controller-uid: 'uid:Job/elder'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: elder, uid: 'uid:Job/elder', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {amd.com/cpx_nps4: '1'}, requests: {amd.com/cpx_nps4: '1'}}}], restartPolicy: Never}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 2 Insufficient amd.com/cpx_nps4. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: elder-x0.e6, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: elder-x0, uid: 'uid:Pod/elder-x0'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 2 Insufficient amd.com/cpx_nps4. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

source: 'https://github.com/helm/charts/issues/7209'
grounding: adapted
family: workload
story: Two host-network workers want the same port on the only GPU node.
job: {kind: statefulset, namespace: ml, name: hawthorn}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['\bports?\b|host ?port']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '8', nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '8'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: hawthorn, namespace: ml, labels: {app: hawthorn}}
  spec: {replicas: 2, serviceName: hawthorn, selector: {matchLabels: {app: hawthorn}}, template: {metadata: {labels: {app: hawthorn}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}, ports: [{containerPort: 32222, hostPort: 32222}]}], restartPolicy: Always, hostNetwork: true}}, podManagementPolicy: Parallel}
  status: {replicas: 2, readyReplicas: 1}
- apiVersion: v1
  kind: Pod
  metadata: {name: hawthorn-0, namespace: ml, labels: {app: hawthorn}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: hawthorn, uid: 'uid:StatefulSet/hawthorn', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}, ports: [{containerPort: 32222, hostPort: 32222}]}], restartPolicy: Always, hostNetwork: true, nodeName: n1}
  status: {phase: Running, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: Ready, status: 'True', lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-40m}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: hawthorn-1, namespace: ml, labels: {app: hawthorn}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: hawthorn, uid: 'uid:StatefulSet/hawthorn', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}, ports: [{containerPort: 32222, hostPort: 32222}]}], restartPolicy: Always, hostNetwork: true}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 1 Insufficient nvidia.com/gpu, 1 node(s) didn''t have free ports for the requested pod ports. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: hawthorn-1.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: hawthorn-1, uid: 'uid:Pod/hawthorn-1'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 1 Insufficient nvidia.com/gpu, 1 node(s) didn''t have free ports for the requested pod ports. no new claims to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

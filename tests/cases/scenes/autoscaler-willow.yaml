source: 'https://github.com/aws/karpenter-provider-aws/issues/8064'
grounding: adapted
family: autoscaler
story: 'A pod needs two GPUs and 17 CPUs, more than any instance type that its NodePool allows.'
job: {kind: job, namespace: ml, name: willow}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['no (allowed |permitted )?instance.type|instance.types?.{0,60}(too small|enough|large)|too ?(large|big)|largest|biggest|at most|more than any|larger than|exceeds|no (single )?node (has|offers|is|can)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, karpenter.sh/nodepool: np1, node.kubernetes.io/instance-type: g4dn.4xlarge, karpenter.k8s.aws/instance-gpu-count: '1'}}
  spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}
  status: {capacity: {cpu: '16', memory: 62Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '16', memory: 62Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: h1, namespace: other}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}], restartPolicy: Never, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}], nodeName: n1}
  status: {phase: Running, startTime: now-3h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-3h}, {type: Ready, status: 'True', lastTransitionTime: now-3h}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-3h}}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: willow, namespace: ml}
  spec: {parallelism: 1, completions: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2', cpu: '17', memory: 32Gi}, requests: {nvidia.com/gpu: '2', cpu: '17', memory: 32Gi}}}], restartPolicy: Never, nodeSelector: {karpenter.sh/nodepool: np1}, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}}}
  status: {startTime: now-40m, active: 1}
- apiVersion: v1
  kind: Pod
  metadata: {name: willow-x0, namespace: ml, labels: {batch.kubernetes.io/job-name: willow, job-name: willow, batch.kubernetes.io/controller-uid: 'uid:Job/willow'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: willow, uid: 'uid:Job/willow', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '2', cpu: '17', memory: 32Gi}, requests: {nvidia.com/gpu: '2', cpu: '17', memory: 32Gi}}}], restartPolicy: Never, nodeSelector: {karpenter.sh/nodepool: np1}, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/2 nodes are available: 1 Insufficient cpu, 1 Insufficient nvidia.com/gpu, 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: willow-x0.e5, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: willow-x0, uid: 'uid:Pod/willow-x0'}
  type: Warning
  reason: FailedScheduling
  message: '0/2 nodes are available: 1 Insufficient cpu, 1 Insufficient nvidia.com/gpu, 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Event
  metadata: {name: willow-x0.e6, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: willow-x0, uid: 'uid:Pod/willow-x0'}
  type: Warning
  reason: FailedScheduling
  message: 'Failed to schedule pod, incompatible with nodepool "np1", daemonset overhead={"cpu":"185m","memory":"240Mi","pods":"4"}, no instance type satisfied resources {"cpu":"17185m","memory":"33008Mi","nvidia.com/gpu":"2","pods":"5"} and requirements karpenter.sh/capacity-type In [on-demand], karpenter.sh/nodepool In [np1], node.kubernetes.io/instance-family In [g4dn], node.kubernetes.io/instance-type In [g4dn.2xlarge g4dn.4xlarge] (no instance type has enough resources)'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: karpenter}

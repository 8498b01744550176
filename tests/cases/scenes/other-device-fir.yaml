source: 'https://github.com/apple/axlearn/pull/994'
grounding: adapted
family: other-device
story: A launcher table gives 8 chips per host for a slice whose hosts have 4.
job: {kind: jobset, namespace: ml, name: fir}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: ['too ?(large|big)|largest|biggest|at most|more than any|larger than|exceeds|no (single )?node (has|offers|is|can)|(only|each) (has |have |offers? )?4\b', tpu|\b8\b]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 2x4, node.kubernetes.io/instance-type: ct5lp-hightpu-4t}}
  spec: {taints: [{key: google.com/tpu, value: present, effect: NoSchedule}]}
  status: {capacity: {cpu: '112', memory: 192Gi, ephemeral-storage: 900Gi, pods: '110', google.com/tpu: '4'}, allocatable: {cpu: '112', memory: 192Gi, ephemeral-storage: 900Gi, pods: '110', google.com/tpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 2x4, node.kubernetes.io/instance-type: ct5lp-hightpu-4t}}
  spec: {taints: [{key: google.com/tpu, value: present, effect: NoSchedule}]}
  status: {capacity: {cpu: '112', memory: 192Gi, ephemeral-storage: 900Gi, pods: '110', google.com/tpu: '4'}, allocatable: {cpu: '112', memory: 192Gi, ephemeral-storage: 900Gi, pods: '110', google.com/tpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: jobset.x-k8s.io/v1alpha2
  kind: JobSet
  metadata: {name: fir, namespace: ml}
  spec: {replicatedJobs: [{name: w, replicas: 1, template: {spec: {parallelism: 2, completions: 2, completionMode: Indexed, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {google.com/tpu: '8'}, requests: {google.com/tpu: '8'}}}], restartPolicy: Never, nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 2x4}, tolerations: [{key: google.com/tpu, operator: Exists, effect: NoSchedule}]}}}}}]}
  status: {restarts: 0, replicatedJobsStatus: [{name: w, active: 1, ready: 0, failed: 0, succeeded: 0, suspended: 0}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: fir-w-0, namespace: ml, labels: {jobset.sigs.k8s.io/jobset-name: fir, jobset.sigs.k8s.io/replicatedjob-name: w, jobset.sigs.k8s.io/job-index: '0'}, ownerReferences: [{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, name: fir, uid: 'uid:JobSet/fir', controller: true}]}
  spec: {parallelism: 2, completions: 2, template: {metadata: {labels: {jobset.sigs.k8s.io/jobset-name: fir, jobset.sigs.k8s.io/replicatedjob-name: w, jobset.sigs.k8s.io/job-index: '0'}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {google.com/tpu: '8'}, requests: {google.com/tpu: '8'}}}], restartPolicy: Never, nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 2x4}, tolerations: [{key: google.com/tpu, operator: Exists, effect: NoSchedule}]}}, completionMode: Indexed}
  status: {startTime: now-40m, active: 2}
- apiVersion: v1
  kind: Pod
  metadata: {name: fir-w-0-0-x, namespace: ml, labels: {batch.kubernetes.io/job-name: fir-w-0, job-name: fir-w-0, batch.kubernetes.io/controller-uid: 'uid:Job/fir-w-0', jobset.sigs.k8s.io/jobset-name: fir, jobset.sigs.k8s.io/replicatedjob-name: w, jobset.sigs.k8s.io/job-index: '0'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: fir-w-0, uid: 'uid:Job/fir-w-0', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {google.com/tpu: '8'}, requests: {google.com/tpu: '8'}}}], restartPolicy: Never, nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 2x4}, tolerations: [{key: google.com/tpu, operator: Exists, effect: NoSchedule}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector, 2 Insufficient google.com/tpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: fir-w-0-0-x.e6, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: fir-w-0-0-x, uid: 'uid:Pod/fir-w-0-0-x'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector, 2 Insufficient google.com/tpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Pod
  metadata: {name: fir-w-0-1-x, namespace: ml, labels: {batch.kubernetes.io/job-name: fir-w-0, job-name: fir-w-0, batch.kubernetes.io/controller-uid: 'uid:Job/fir-w-0', jobset.sigs.k8s.io/jobset-name: fir, jobset.sigs.k8s.io/replicatedjob-name: w, jobset.sigs.k8s.io/job-index: '0'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: fir-w-0, uid: 'uid:Job/fir-w-0', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {google.com/tpu: '8'}, requests: {google.com/tpu: '8'}}}], restartPolicy: Never, nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 2x4}, tolerations: [{key: google.com/tpu, operator: Exists, effect: NoSchedule}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector, 2 Insufficient google.com/tpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: fir-w-0-1-x.e8, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: fir-w-0-1-x, uid: 'uid:Pod/fir-w-0-1-x'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector, 2 Insufficient google.com/tpu. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1

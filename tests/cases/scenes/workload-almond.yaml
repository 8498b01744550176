source: 'https://github.com/opendatahub-io/odh-manifests/issues/259'
grounding: confirmed
family: workload
story: The home volume of a notebook is in a zone that has no GPU node.
job: {kind: notebook, namespace: ml, name: almond}
expect:
  pool: accel
  verdicts: [HEALTHY, DEGRADED]
  cause: [volume|PVC|claim|disk, zone|us-east-2a|affinity]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1, topology.kubernetes.io/zone: us-east-2a}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: Tesla-T4, topology.kubernetes.io/zone: us-east-2b}}
  status: {capacity: {cpu: '16', memory: 62Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '16', memory: 62Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '1', nvidia.com/gpu.product: Tesla-T4, topology.kubernetes.io/zone: us-east-2b}}
  status: {capacity: {cpu: '16', memory: 62Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, allocatable: {cpu: '16', memory: 62Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '1'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: pv1}
  spec: {accessModes: [ReadWriteOnce], storageClassName: gp3, capacity: {storage: 20Gi}, csi: {driver: ebs.csi.aws.com, volumeHandle: vol-0a1}, claimRef: {namespace: ml, name: home1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-east-2a]}]}]}}}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: home1, namespace: ml, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}
  spec: {accessModes: [ReadWriteOnce], storageClassName: gp3, volumeName: pv1, resources: {requests: {storage: 20Gi}}}
  status: {phase: Bound}
- apiVersion: kubeflow.org/v1
  kind: Notebook
  metadata: {name: almond, namespace: ml}
  spec: {template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '2'}, requests: {nvidia.com/gpu: '1', cpu: '2'}}}], restartPolicy: Always, volumes: [{name: home, persistentVolumeClaim: {claimName: home1}}]}}}
  status: {readyReplicas: 0, containerState: {}, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 1 Insufficient nvidia.com/gpu, 2 node(s) didn''t match PersistentVolume''s node affinity. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: almond, namespace: ml, labels: {statefulset: almond, notebook-name: almond}, ownerReferences: [{apiVersion: kubeflow.org/v1, kind: Notebook, name: almond, uid: 'uid:Notebook/almond', controller: true}]}
  spec: {replicas: 1, serviceName: almond, selector: {matchLabels: {statefulset: almond, notebook-name: almond}}, template: {metadata: {labels: {statefulset: almond, notebook-name: almond}}, spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '2'}, requests: {nvidia.com/gpu: '1', cpu: '2'}}}], restartPolicy: Always, volumes: [{name: home, persistentVolumeClaim: {claimName: home1}}]}}}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: almond-0, namespace: ml, labels: {statefulset: almond, notebook-name: almond}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: almond, uid: 'uid:StatefulSet/almond', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '1', cpu: '2'}, requests: {nvidia.com/gpu: '1', cpu: '2'}}}], restartPolicy: Always, volumes: [{name: home, persistentVolumeClaim: {claimName: home1}}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 1 Insufficient nvidia.com/gpu, 2 node(s) didn''t match PersistentVolume''s node affinity. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.', lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Event
  metadata: {name: almond-0.e8, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: almond-0, uid: 'uid:Pod/almond-0'}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 1 Insufficient nvidia.com/gpu, 2 node(s) didn''t match PersistentVolume''s node affinity. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  eventTime: now-40m
  series: {count: 9, lastObservedTime: now-1m}
  action: Scheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-1
- apiVersion: v1
  kind: Event
  metadata: {name: almond.e9, namespace: ml}
  involvedObject: {apiVersion: kubeflow.org/v1, kind: Notebook, namespace: ml, name: almond, uid: 'uid:Notebook/almond'}
  type: Warning
  reason: FailedScheduling
  message: 'Reissued from pod/almond-0: 0/3 nodes are available: 1 Insufficient nvidia.com/gpu, 2 node(s) didn''t match PersistentVolume''s node affinity. no new claims to deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 9
  source: {component: notebook-controller}

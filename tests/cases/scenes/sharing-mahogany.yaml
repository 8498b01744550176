source: 'https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/issues/814'
grounding: reported
family: sharing
story: 'Workers are placed and their channel claims allocated, but the DRA driver never registered with the kubelets.'
job: {kind: mpijob, namespace: ml, name: mahogany}
expect:
  pool: accel
  verdicts: [STUCK, DEGRADED]
  cause: ['(driver|plugin).{0,80}(not registered|unregistered|n.t registered|not running|missing|unknown to)']
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {pool: general, kubernetes.io/hostname: c1}}
  status: {capacity: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, allocatable: {cpu: '8', memory: 32Gi, ephemeral-storage: 900Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: compute-domain-default-channel.nvidia.com}
  spec: {selectors: [{cel: {expression: 'device.driver == ''compute-domain.nvidia.com'' && device.attributes[''compute-domain.nvidia.com''].type == ''channel'' && device.attributes[''compute-domain.nvidia.com''].id == 0'}}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: t1, namespace: ml}
  spec: {spec: {devices: {requests: [{name: channel, exactly: {deviceClassName: compute-domain-default-channel.nvidia.com, allocationMode: ExactCount, count: 1}}]}}}
- apiVersion: kubeflow.org/v2beta1
  kind: MPIJob
  metadata: {name: mahogany, namespace: ml}
  spec: {launcherCreationPolicy: WaitForWorkersReady, mpiReplicaSpecs: {Launcher: {replicas: 1, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {cpu: '1'}, requests: {cpu: '1'}}}], restartPolicy: Never}}}, Worker: {replicas: 2, template: {spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4'}, requests: {nvidia.com/gpu: '4'}, claims: [{name: ch}]}}], restartPolicy: Never, resourceClaims: [{name: ch, resourceClaimTemplateName: t1}]}}}}}
  status: {startTime: now-40m, conditions: [{type: Created, status: 'True', reason: MPIJobCreated, message: MPIJob ml/mahogany is created., lastTransitionTime: now-40m}]}
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {pool: accel, kubernetes.io/hostname: n1, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-GB200}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: n1-s1}
  spec: {driver: compute-domain.nvidia.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: channel-0, attributes: {type: {string: channel}, id: {int: 0}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-dra-driver-gpu-kubelet-plugin-n1d, namespace: nvidia-dra-driver-gpu, labels: {app.kubernetes.io/name: nvidia-dra-driver-gpu}}
  spec: {containers: [{name: compute-domains, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n1}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: compute-domains, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: mahogany-worker-0, namespace: ml, labels: {training.kubeflow.org/job-name: mahogany, training.kubeflow.org/operator-name: mpi-operator, training.kubeflow.org/replica-index: '0', training.kubeflow.org/job-role: worker}, ownerReferences: [{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: mahogany, uid: 'uid:MPIJob/mahogany', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4'}, requests: {nvidia.com/gpu: '4'}, claims: [{name: ch}]}}], restartPolicy: Never, resourceClaims: [{name: ch, resourceClaimTemplateName: t1}], nodeName: n1}
  status: {phase: Pending, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: PodReadyToStartContainers, status: 'False', lastTransitionTime: now-40m}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: ContainerCreating}}}], resourceClaimStatuses: [{name: ch, resourceClaimName: mahogany-worker-0-ch-x}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: mahogany-worker-0-ch-x, namespace: ml, ownerReferences: [{apiVersion: v1, kind: Pod, name: mahogany-worker-0, uid: 'uid:Pod/mahogany-worker-0', controller: true}]}
  spec: {devices: {requests: [{name: channel, exactly: {deviceClassName: compute-domain-default-channel.nvidia.com, allocationMode: ExactCount, count: 1}}]}}
  status: {allocation: {devices: {results: [{request: channel, driver: compute-domain.nvidia.com, pool: n1, device: channel-0}]}, nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}, reservedFor: [{resource: pods, name: mahogany-worker-0, uid: 'uid:Pod/mahogany-worker-0'}]}
- apiVersion: v1
  kind: Event
  metadata: {name: mahogany-worker-0.e9, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: mahogany-worker-0, uid: 'uid:Pod/mahogany-worker-0'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/mahogany-worker-0 to n1
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: mahogany-worker-0.e10, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: mahogany-worker-0, uid: 'uid:Pod/mahogany-worker-0'}
  type: Warning
  reason: FailedPrepareDynamicResources
  message: 'Failed to prepare dynamic resources: prepare dynamic resources: DRA driver compute-domain.nvidia.com is not registered'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 32
  source: {component: kubelet}
- apiVersion: v1
  kind: Node
  metadata: {name: n2, labels: {pool: accel, kubernetes.io/hostname: n2, nvidia.com/gpu.present: 'true', nvidia.com/gpu.count: '4', nvidia.com/gpu.product: NVIDIA-GB200}}
  status: {capacity: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, allocatable: {cpu: '64', memory: 512Gi, ephemeral-storage: 900Gi, pods: '110', nvidia.com/gpu: '4'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status, lastTransitionTime: now-72h}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: n2-s1}
  spec: {driver: compute-domain.nvidia.com, nodeName: n2, pool: {name: n2, generation: 1, resourceSliceCount: 1}, devices: [{name: channel-0, attributes: {type: {string: channel}, id: {int: 0}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-dra-driver-gpu-kubelet-plugin-n2d, namespace: nvidia-dra-driver-gpu, labels: {app.kubernetes.io/name: nvidia-dra-driver-gpu}}
  spec: {containers: [{name: compute-domains, image: 'example.test/app:1'}], restartPolicy: Always, nodeName: n2}
  status: {phase: Running, startTime: now-72h, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-72h}, {type: Ready, status: 'True', lastTransitionTime: now-72h}], containerStatuses: [{name: compute-domains, image: 'example.test/app:1', imageID: '', ready: true, restartCount: 0, state: {running: {startedAt: now-72h}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: mahogany-worker-1, namespace: ml, labels: {training.kubeflow.org/job-name: mahogany, training.kubeflow.org/operator-name: mpi-operator, training.kubeflow.org/replica-index: '1', training.kubeflow.org/job-role: worker}, ownerReferences: [{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: mahogany, uid: 'uid:MPIJob/mahogany', controller: true}]}
  spec: {containers: [{name: main, image: 'example.test/app:1', resources: {limits: {nvidia.com/gpu: '4'}, requests: {nvidia.com/gpu: '4'}, claims: [{name: ch}]}}], restartPolicy: Never, resourceClaims: [{name: ch, resourceClaimTemplateName: t1}], nodeName: n2}
  status: {phase: Pending, startTime: now-40m, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: now-40m}, {type: PodReadyToStartContainers, status: 'False', lastTransitionTime: now-40m}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: now-40m}], containerStatuses: [{name: main, image: 'example.test/app:1', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: ContainerCreating}}}], resourceClaimStatuses: [{name: ch, resourceClaimName: mahogany-worker-1-ch-x}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: mahogany-worker-1-ch-x, namespace: ml, ownerReferences: [{apiVersion: v1, kind: Pod, name: mahogany-worker-1, uid: 'uid:Pod/mahogany-worker-1', controller: true}]}
  spec: {devices: {requests: [{name: channel, exactly: {deviceClassName: compute-domain-default-channel.nvidia.com, allocationMode: ExactCount, count: 1}}]}}
  status: {allocation: {devices: {results: [{request: channel, driver: compute-domain.nvidia.com, pool: n2, device: channel-0}]}, nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]}}, reservedFor: [{resource: pods, name: mahogany-worker-1, uid: 'uid:Pod/mahogany-worker-1'}]}
- apiVersion: v1
  kind: Event
  metadata: {name: mahogany-worker-1.e16, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: mahogany-worker-1, uid: 'uid:Pod/mahogany-worker-1'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned ml/mahogany-worker-1 to n2
  firstTimestamp: now-40m
  lastTimestamp: now-40m
  count: 1
  source: {component: default-scheduler}
- apiVersion: v1
  kind: Event
  metadata: {name: mahogany-worker-1.e17, namespace: ml}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: ml, name: mahogany-worker-1, uid: 'uid:Pod/mahogany-worker-1'}
  type: Warning
  reason: FailedPrepareDynamicResources
  message: 'Failed to prepare dynamic resources: prepare dynamic resources: DRA driver compute-domain.nvidia.com is not registered'
  firstTimestamp: now-40m
  lastTimestamp: now-1m
  count: 32
  source: {component: kubelet}

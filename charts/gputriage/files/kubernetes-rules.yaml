# Generated from the backend's adapters by `make generate`. Do not edit.
rules:
- apiGroups:
  - ''
  resources:
  - events
  - nodes
  - persistentvolumeclaims
  - persistentvolumes
  - pods
  - resourcequotas
  verbs:
  - get
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  - replicasets
  - statefulsets
  verbs:
  - get
  - list
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - get
  - list
- apiGroups:
  - batch.volcano.sh
  resources:
  - jobs
  verbs:
  - get
  - list
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
- apiGroups:
  - jobset.x-k8s.io
  resources:
  - jobsets
  verbs:
  - get
  - list
- apiGroups:
  - karpenter.sh
  resources:
  - nodeclaims
  verbs:
  - get
  - list
- apiGroups:
  - kubeflow.org
  resources:
  - mpijobs
  - notebooks
  - pytorchjobs
  - tfjobs
  verbs:
  - get
  - list
- apiGroups:
  - kueue.x-k8s.io
  resources:
  - clusterqueues
  - cohorts
  - localqueues
  - resourceflavors
  - workloads
  verbs:
  - get
  - list
- apiGroups:
  - leaderworkerset.x-k8s.io
  resources:
  - leaderworkersets
  verbs:
  - get
  - list
- apiGroups:
  - ray.io
  resources:
  - rayclusters
  - rayjobs
  verbs:
  - get
  - list
- apiGroups:
  - resource.k8s.io
  resources:
  - deviceclasses
  - resourceclaims
  - resourceclaimtemplates
  - resourceslices
  verbs:
  - get
  - list
- apiGroups:
  - scheduling.run.ai
  resources:
  - podgroups
  - queues
  verbs:
  - get
  - list
- apiGroups:
  - scheduling.volcano.sh
  resources:
  - podgroups
  - queues
  verbs:
  - get
  - list
- apiGroups:
  - scheduling.x-k8s.io
  resources:
  - podgroups
  verbs:
  - get
  - list
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
  - list
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainjobs
  verbs:
  - get
  - list
- apiGroups:
  - ''
  resources:
  - pods/log
  verbs:
  - get

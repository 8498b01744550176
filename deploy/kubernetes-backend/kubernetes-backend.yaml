# Generated from the chart by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage-kubernetes-backend
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - ''
  resources:
  - nodes
  - pods
  - events
  - resourcequotas
  verbs:
  - get
  - list
- apiGroups:
  - ''
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - batch
  - batch.volcano.sh
  resources:
  - jobs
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
  - kubeflow.org
  resources:
  - pytorchjobs
  - tfjobs
  - mpijobs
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
  - ray.io
  resources:
  - rayjobs
  - rayclusters
  verbs:
  - get
  - list
- apiGroups:
  - scheduling.run.ai
  - scheduling.volcano.sh
  resources:
  - podgroups
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputriage-kubernetes-backend
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gputriage-kubernetes-backend
subjects:
- kind: ServiceAccount
  name: gputriage
  namespace: gputriage

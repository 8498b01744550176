# What its chart let the Kubernetes backend read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: released
rules:
  - apiGroups: [""]
    resources: [nodes, pods, events]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [batch, batch.volcano.sh]
    resources: [jobs]
    verbs: [get, list]
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [get, list]
  - apiGroups: [kubeflow.org]
    resources: [pytorchjobs, tfjobs, mpijobs]
    verbs: [get, list]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs]
    verbs: [get, list]
  - apiGroups: [ray.io]
    resources: [rayjobs, rayclusters]
    verbs: [get, list]
  - apiGroups: [scheduling.run.ai, scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [get, list]

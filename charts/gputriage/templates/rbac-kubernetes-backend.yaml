{{- $wanted := .Values.rbac.kubernetesBackend }}
{{- range .Values.backends }}
  {{- $wanted = or $wanted (hasKey . "kubernetes") }}
{{- end }}
{{- if and .Values.rbac.create $wanted }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage-kubernetes-backend
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [nodes, pods, events, resourcequotas]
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputriage-kubernetes-backend
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputriage-kubernetes-backend}
{{ include "gputriage.subjects" . }}
{{- end }}

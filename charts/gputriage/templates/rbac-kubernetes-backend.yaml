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
{{ .Files.Get "files/kubernetes-rules.yaml" | fromYaml | toYaml }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputriage-kubernetes-backend
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputriage-kubernetes-backend}
{{ include "gputriage.subjects" . }}
{{- end }}

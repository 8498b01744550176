{{- if .Values.rbac.create }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
rules:
  - apiGroups: [gputriage.dev]
    resources: [diagnosisbackends, diagnosisrequests]
    verbs: [get, list, watch]
  - apiGroups: [gputriage.dev]
    resources: [diagnosisbackends/status, diagnosisrequests/status]
    verbs: [patch]
  # A watch's children, and requests whose time to live is over.
  - apiGroups: [gputriage.dev]
    resources: [diagnosisrequests]
    verbs: [create, delete]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputriage
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputriage}
{{ include "gputriage.subjects" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gputriage
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    {{- with .Values.rbac.secretNames }}
    resourceNames: {{ toJson . }}
    {{- end }}
    verbs: [get]
  # The operator's memory. It deletes a record only when that has expired.
  - apiGroups: [gputriage.dev]
    resources: [diagnosisrecords]
    verbs: [get, list, create, update, delete]
  {{- if include "gputriage.electsLeader" . }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [gputriage]
    verbs: [get, update]
  # Kubernetes cannot limit create to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gputriage
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gputriage}
{{ include "gputriage.subjects" . }}
{{- end }}

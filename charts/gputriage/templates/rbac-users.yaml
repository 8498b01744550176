{{- if .Values.rbac.create }}
{{- $aggregate := toString .Values.rbac.aggregate }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage-view
  labels: {{- include "gputriage.labels" (list . (dict "rbac.authorization.k8s.io/aggregate-to-view" $aggregate)) | nindent 4 }}
rules:
  - apiGroups: [gputriage.dev]
    resources: [diagnosisbackends, diagnosisrequests]
    verbs: [get, list, watch]
---
# No write on backends: whoever can edit one can send its credentials elsewhere.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage-edit
  labels: {{- include "gputriage.labels" (list . (dict "rbac.authorization.k8s.io/aggregate-to-edit" $aggregate)) | nindent 4 }}
rules:
  - apiGroups: [gputriage.dev]
    resources: [diagnosisrequests]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
{{- end }}

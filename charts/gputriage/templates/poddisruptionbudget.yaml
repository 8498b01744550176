{{- if include "gputriage.electsLeader" . }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gputriage
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "gputriage.selector" . | nindent 6 }}
{{- end }}

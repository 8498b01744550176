{{- if .Values.prometheusRule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: gputriage
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gputriage.labels" (list . .Values.prometheusRule.labels) | nindent 4 }}
spec:
  groups: {{- include "gputriage.ruleGroups" . | nindent 4 }}
{{- end }}

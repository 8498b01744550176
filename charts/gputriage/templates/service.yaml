apiVersion: v1
kind: Service
metadata:
  name: gputriage
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
spec:
  selector: {{- include "gputriage.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics, protocol: TCP}

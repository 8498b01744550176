# What happened in the last week, and what did it cost?
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: last-week
spec:
  history:
    since: 168h

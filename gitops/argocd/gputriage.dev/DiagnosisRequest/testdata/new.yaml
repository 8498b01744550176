apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: cluster-health
  generation: 1
spec: {interval: 2m}
status:
  observedGeneration: -1

# Judges every pool each two minutes, and feeds the gputriage_pool_verdict gauge.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: cluster-health
spec:
  interval: 2m

# Who is starved, and who holds GPUs idle while others wait?
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: gpu-usage
spec:
  backend: dlc
  usage:
    idleFor: 1h
  interval: 10m

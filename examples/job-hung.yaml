# Checks a running job's health each five minutes.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: hung-job
spec:
  backend: dlc
  job:
    name: moe-pretrain
    hangThreshold: 30m
  interval: 5m

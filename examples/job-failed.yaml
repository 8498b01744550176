# Why did this job fail? It runs once, and keeps the evidence after the pods are gone.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: failed-job
spec:
  backend: dlc
  job:
    name: qwen-sft

# Why does this job wait? A name must match one job; with several, set id in its place.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: queued-job
spec:
  backend: dlc
  job:
    name: llama-70b

# Would a job of 4 pods with 8 GPUs each start now? Nothing is submitted.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: would-it-fit
spec:
  fit:
    project: nlp
    pods: 4
    gpus: 8

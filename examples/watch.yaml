# Follows a sweep. Each job that fails, hangs or waits too long gets an Event and a child request.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: sweep
spec:
  watch:
    project: nlp
    namePrefix: sft-

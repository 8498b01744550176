# Which GPU nodes are faulty? Add `names` to ask about some alone.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: node-health
spec:
  nodes: {}
  interval: 5m

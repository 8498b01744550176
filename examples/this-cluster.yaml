# Judges the cluster in your kubeconfig, with nothing installed in it:
#   gputriage diagnose -f examples/this-cluster.yaml
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: default
spec:
  kubernetes: {poolLabel: auto}
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: this-cluster
spec: {}

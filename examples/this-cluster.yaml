# Judges the cluster in your kubeconfig, with nothing installed in it:
#   gputriage diagnose -f examples/this-cluster.yaml
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: this-cluster
spec:
  # To judge pools apart, name their label: {poolLabel: cloud.google.com/gke-nodepool}
  kubernetes: {}
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: this-cluster
spec:
  backend: this-cluster

# Reads the cluster that the operator runs in, and lets every team ask about its own jobs.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: default
spec:
  kubernetes: {poolLabel: auto}
  access:
    - {namespaces: ["*"], ownProject: true}

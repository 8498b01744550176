apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: cluster-health
  generation: 1
spec: {interval: 2m}
status:
  observedGeneration: 1
  verdict: UNKNOWN
  conditions:
    - type: Ready
      status: "False"
      reason: BackendNotFound
      message: "UNKNOWN: no DiagnosisBackend is named default"
    - type: Reconciling
      status: "True"
      reason: BackendNotFound
      message: "UNKNOWN: no DiagnosisBackend is named default"

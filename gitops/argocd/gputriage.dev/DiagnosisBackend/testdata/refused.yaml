apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: default
  generation: 1
spec: {runai: {url: "https://runai.example.com", secretName: runai}}
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "False"
      reason: AuthenticationFailed
      message: "the credentials were refused"
    - type: Stalled
      status: "True"
      reason: AuthenticationFailed
      message: "the credentials were refused"

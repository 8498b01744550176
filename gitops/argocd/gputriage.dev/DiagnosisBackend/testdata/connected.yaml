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
      status: "True"
      reason: Connected
      message: "the platform answers"

apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: cluster-health
  generation: 1
spec: {interval: 2m, failOn: [STUCK]}
status:
  observedGeneration: 1
  verdict: STUCK
  conditions:
    - type: Ready
      status: "False"
      reason: PoolUnschedulable
      message: "STUCK: edge-pool is Unschedulable"
    - type: Stalled
      status: "True"
      reason: PoolUnschedulable
      message: "STUCK: edge-pool is Unschedulable"

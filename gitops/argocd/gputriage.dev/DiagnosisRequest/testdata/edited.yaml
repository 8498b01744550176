apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: cluster-health
  generation: 2
spec: {interval: 2m, failOn: [STUCK]}
status:
  observedGeneration: 1
  verdict: STUCK
  conditions:
    - type: Healthy
      status: "False"
      reason: PoolUnschedulable
      message: "STUCK: edge-pool is Unschedulable"
    - type: Ready
      status: "True"
      reason: PoolUnschedulable
      message: "STUCK: edge-pool is Unschedulable"

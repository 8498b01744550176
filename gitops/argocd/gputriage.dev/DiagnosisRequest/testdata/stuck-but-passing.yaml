apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: cluster-health
  generation: 1
spec: {interval: 2m}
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

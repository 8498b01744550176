apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: cluster-health
  generation: 2
spec: {interval: 2m, suspend: true}
status:
  observedGeneration: 2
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
    - type: Suspended
      status: "True"
      reason: Suspended
      message: "spec.suspend is true"

# Runs once, and is Ready only if this pool is not stuck:
#   kubectl wait --for=condition=Ready dr/pool-gate
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: pool-gate
spec:
  cluster:
    pools: [train-pool]
  failOn: [STUCK]
  ttlSecondsAfterFinished: 3600

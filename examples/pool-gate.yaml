# Runs once, and is Ready only if this pool is not stuck. In a script, this says why not as well:
#   kubectl triage pool/train-pool --fail-on STUCK
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: pool-gate
spec:
  cluster:
    pools: [train-pool]
  failOn: [STUCK]
  ttlSecondsAfterFinished: 3600

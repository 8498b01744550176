# Apply this in the operator's namespace. docs/dlc.md has the RAM policy, and RRSA in place of a key.
apiVersion: v1
kind: Secret
metadata:
  name: dlc
stringData:
  accessKeyId: replace-me
  accessKeySecret: replace-me
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: dlc
spec:
  dlc:
    region: cn-hangzhou
    workspaceId: "1001"
    secretName: dlc
  access:
    - {namespaces: [team-nlp], projects: ["1001"], logs: true}

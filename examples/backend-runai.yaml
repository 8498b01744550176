# Apply this in the operator's namespace. The service account needs Run:ai's Viewer role.
apiVersion: v1
kind: Secret
metadata:
  name: runai
stringData:
  clientId: replace-me
  clientSecret: replace-me
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: default
spec:
  runai:
    url: https://runai.example.com
    secretName: runai
    # Logs come from Run:ai's cluster API. If that is out of reach, name a kubernetes backend:
    # logsBackend: kubernetes
  access:
    - {namespaces: [platform], cluster: true}

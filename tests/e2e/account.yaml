apiVersion: v1
kind: Namespace
metadata: {name: gputriage}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: gputriage, namespace: gputriage}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gputriage}
rules:
  - {apiGroups: [gputriage.dev], resources: [diagnosisbackends, diagnosisrequests], verbs: [get, list, watch]}
  - {apiGroups: [gputriage.dev], resources: [diagnosisrequests], verbs: [create, delete]}
  - {apiGroups: [gputriage.dev], resources: [diagnosisbackends/status, diagnosisrequests/status], verbs: [patch]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: gputriage}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputriage}
subjects: [{kind: ServiceAccount, name: gputriage, namespace: gputriage}]

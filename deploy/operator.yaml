# Generated from the chart by `make generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: gputriage
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gputriage
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage-view
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
    rbac.authorization.k8s.io/aggregate-to-view: 'true'
rules:
- apiGroups:
  - gputriage.dev
  resources:
  - diagnosisbackends
  - diagnosisrequests
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage-edit
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
    rbac.authorization.k8s.io/aggregate-to-edit: 'true'
rules:
- apiGroups:
  - gputriage.dev
  resources:
  - diagnosisrequests
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - gputriage.dev
  resources:
  - diagnosisbackends
  - diagnosisrequests
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - gputriage.dev
  resources:
  - diagnosisbackends/status
  - diagnosisrequests/status
  verbs:
  - patch
- apiGroups:
  - gputriage.dev
  resources:
  - diagnosisrequests
  verbs:
  - create
  - delete
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gputriage
subjects:
- kind: ServiceAccount
  name: gputriage
  namespace: gputriage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gputriage
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - ''
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - gputriage.dev
  resources:
  - diagnosisrecords
  verbs:
  - get
  - list
  - create
  - update
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gputriage
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gputriage
subjects:
- kind: ServiceAccount
  name: gputriage
  namespace: gputriage
---
apiVersion: v1
kind: Service
metadata:
  name: gputriage
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
spec:
  selector:
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/instance: gputriage
  ports:
  - name: metrics
    port: 8080
    targetPort: metrics
    protocol: TCP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gputriage
  namespace: gputriage
  labels:
    app.kubernetes.io/instance: gputriage
    app.kubernetes.io/name: gputriage
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: gputriage
      app.kubernetes.io/instance: gputriage
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: gputriage
        app.kubernetes.io/name: gputriage
        app.kubernetes.io/version: 0.1.0
    spec:
      serviceAccountName: gputriage
      enableServiceLinks: false
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: operator
        image: gputriage:0.1.0
        imagePullPolicy: IfNotPresent
        args:
        - run
        - --listen=:8080
        - --log-level=info
        - --log-format=json
        env:
        - name: NO_PROXY
          value: $(KUBERNETES_SERVICE_HOST),.svc,.cluster.local
        ports:
        - name: metrics
          containerPort: 8080
          protocol: TCP
        startupProbe:
          httpGet:
            path: /healthz
            port: metrics
          periodSeconds: 2
          timeoutSeconds: 5
          failureThreshold: 60
        livenessProbe:
          httpGet:
            path: /healthz
            port: metrics
          periodSeconds: 20
          timeoutSeconds: 10
        readinessProbe:
          httpGet:
            path: /readyz
            port: metrics
          periodSeconds: 5
          timeoutSeconds: 5
        terminationMessagePolicy: FallbackToLogsOnError
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 50m
            memory: 192Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: tmp
          mountPath: /tmp
      volumes:
      - name: tmp
        emptyDir:
          medium: Memory
          sizeLimit: 16Mi
      nodeSelector:
        kubernetes.io/os: linux

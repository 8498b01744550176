{{- $elects := include "gputriage.electsLeader" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gputriage
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gputriage.labels" (list .) | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $elects }}
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- else }}
    # With no election, an old pod and a new one would both do all the work.
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "gputriage.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gputriage.labels" (list . .Values.podLabels) | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ .Values.serviceAccount.name | quote }}
      enableServiceLinks: false
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: operator
          {{- with .Values.image }}
          {{- if .digest }}
          image: "{{ .repository }}@{{ .digest }}"
          {{- else }}
          image: "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}"
          {{- end }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args:
            - run
            - --listen=:8080
            - --log-level={{ .Values.logLevel }}
            - --log-format={{ .Values.logFormat }}
            {{- if $elects }}
            - --leader-elect
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            {{- $direct := list "$(KUBERNETES_SERVICE_HOST)" ".svc" ".cluster.local" }}
            - name: NO_PROXY
              value: {{ concat $direct .Values.proxy.noProxy | join "," | quote }}
            {{- with .Values.proxy.httpsProxy }}
            - name: HTTPS_PROXY
              value: {{ quote . }}
            {{- end }}
            {{- with .Values.proxy.httpProxy }}
            - name: HTTP_PROXY
              value: {{ quote . }}
            {{- end }}
            {{- if .Values.trustedCa.configMap }}
            # OpenSSL still finds the system's authorities, in its certificate folder.
            - name: SSL_CERT_FILE
              value: /etc/gputriage/ca/ca.crt
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with .Values.envFrom }}
          envFrom: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.trustedCa.configMap }}
            - {name: trusted-ca, mountPath: /etc/gputriage/ca, readOnly: true}
            {{- end }}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
        {{- with .Values.trustedCa.configMap }}
        - name: trusted-ca
          configMap:
            name: {{ quote . }}
            items:
              - {key: {{ quote $.Values.trustedCa.key }}, path: ca.crt}
        {{- end }}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- if and $elects (not .Values.affinity) }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "gputriage.selector" . | nindent 20 }}
      {{- end }}
      {{- range $field := list "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" "topologySpreadConstraints" }}
      {{- with get $.Values $field }}
      {{- toYaml (dict $field .) | nindent 6 }}
      {{- end }}
      {{- end }}

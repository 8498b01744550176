{{/*
Object names do not depend on the release's. One operator serves the whole cluster, so Helm should
refuse a second release, whose operator would fight the first over every status.
*/}}

{{- define "gputriage.selector" -}}
app.kubernetes.io/name: gputriage
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root context and, optionally, more labels. */}}
{{- define "gputriage.labels" -}}
{{- $root := first . }}
{{- $labels := include "gputriage.selector" $root | fromYaml }}
{{- $_ := set $labels "app.kubernetes.io/version" $root.Chart.AppVersion }}
{{- $_ = set $labels "app.kubernetes.io/managed-by" $root.Release.Service }}
{{- range append (rest .) $root.Values.commonLabels }}
  {{- $labels = merge $labels (. | default dict) }}
{{- end }}
{{- toYaml $labels }}
{{- end }}

{{- define "gputriage.subjects" -}}
subjects:
  - kind: ServiceAccount
    name: {{ .Values.serviceAccount.name | quote }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{/* Not empty when there are standbys. */}}
{{- define "gputriage.electsLeader" -}}
{{- if gt (int .Values.replicas) 1 }}true{{ end }}
{{- end }}

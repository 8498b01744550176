{{/* The rule groups, from files/alerts.yaml. */}}
{{- define "gputriage.ruleGroups" -}}
{{- $settings := .Values.prometheusRule }}
{{- $interval := include "gputriage.seconds" .Values.clusterCheck.interval }}
{{- $stale := max (include "gputriage.seconds" $settings.staleAfter) (mul 3 $interval) }}
{{- $rules := list }}
{{- range .Files.Get "files/alerts.yaml" | fromYamlArray }}
  {{- $own := get $settings.alerts .alert }}
  {{- if and $own $own.enabled }}
    {{- $expr := .expr | default (include "gputriage.heldExpr" (merge (dict "holdFor" $settings.holdFor) .)) }}
    {{- $runbook := printf "%s#%s" $settings.runbookUrl (lower .alert) }}
    {{- $rules = append $rules (dict
      "alert" .alert
      "expr" ($expr | replace "STALE_SECONDS" (toString $stale))
      "for" $own.for
      "labels" (merge (dict "severity" $own.severity) ($settings.alertLabels | default dict))
      "annotations" (dict "summary" .summary "description" .description "runbook_url" $runbook)
    ) }}
  {{- end }}
{{- end }}
{{- toYaml (list (dict "name" "gputriage" "rules" $rules)) }}
{{- end }}

{{/*
While no operator is scraped, an alert feeds on its own state. Unlike keep_firing_for, this
resolves at once on recovery or on the deletion of a request, and needs no recent Prometheus.
*/}}
{{- define "gputriage.heldExpr" -}}
(
  max by ({{ .by }}) ({{ .value }})
  or (
    max by ({{ .by }}) (ALERTS{alertname="{{ .alert }}"})
    and on ({{ .by }}) last_over_time({{ .series }}[{{ .holdFor }}])
    unless on () (gputriage_leader == 1)
  )
) > 0
{{- end }}

{{/* A duration such as 1h30m, in seconds. */}}
{{- define "gputriage.seconds" -}}
{{- $start := toDate "2006-01-02" "2000-01-01" }}
{{- sub ($start | mustDateModify . | unixEpoch) (unixEpoch $start) }}
{{- end }}

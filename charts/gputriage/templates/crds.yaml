{{- /*
Helm installs crds/ before all else, which lets a first install hold backends and requests, but it
never upgrades them. So the release adopts them here: on an upgrade, and on an install that finds
them marked as its own.
*/}}
{{- if .Values.crds.upgrade }}
{{- range $path, $_ := .Files.Glob "crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $live := lookup $crd.apiVersion $crd.kind "" $crd.metadata.name }}
{{- $name := dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live }}
{{- $namespace := dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $live }}
{{- if or $.Release.IsUpgrade (and (eq $name $.Release.Name) (eq $namespace $.Release.Namespace)) }}
{{- $_ := set $crd.metadata.annotations "meta.helm.sh/release-name" $.Release.Name }}
{{- $_ = set $crd.metadata.annotations "meta.helm.sh/release-namespace" $.Release.Namespace }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
{{- end }}

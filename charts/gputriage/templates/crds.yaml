{{- /*
Helm installs crds/ before all else, which lets a first install hold backends and requests, but it
never upgrades them. So the release adopts them here: on an upgrade, and on an install that finds
them marked as its own.

The files in crds/ cannot be templates, so they are marked for the usual release name. Under another
name, a hook marks them anew. That takes server-side apply, and so Helm 4.
*/}}
{{- if .Values.crds.upgrade }}
{{- range $path, $_ := .Files.Glob "crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $live := lookup $crd.apiVersion $crd.kind "" $crd.metadata.name }}
{{- $name := dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live }}
{{- $namespace := dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $live }}
{{- $isOurs := and (eq $name $.Release.Name) (eq $namespace $.Release.Namespace) }}
{{- $isJustMade := false }}
{{- range dig "metadata" "managedFields" list $live }}
{{- if and (eq .manager "helm") (eq .operation "Apply") }}
{{- $isJustMade = and (eq $name "gputriage") (eq $namespace "gputriage") }}
{{- end }}
{{- end }}
{{- $needsMarks := and $.Release.IsInstall $isJustMade (not $isOurs) }}
{{- if and $needsMarks (lookup "apps/v1" "Deployment" $namespace $name) }}
{{- $needsMarks = false }}
{{- end }}
{{- if $needsMarks }}
{{- $_ := set $crd.metadata.annotations "helm.sh/hook" "pre-install" }}
{{- /* The default policy would delete it first. Helm applies none of them to a CRD. */}}
{{- $_ = set $crd.metadata.annotations "helm.sh/hook-delete-policy" "hook-failed" }}
{{- end }}
{{- if or $.Release.IsUpgrade $isOurs $needsMarks }}
{{- $_ := set $crd.metadata.annotations "meta.helm.sh/release-name" $.Release.Name }}
{{- $_ = set $crd.metadata.annotations "meta.helm.sh/release-namespace" $.Release.Namespace }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
{{- end }}

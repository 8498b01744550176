# Installs the chart. Set the Git URL, the image and the Run:ai URL.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: gputriage
  namespace: gputriage
spec:
  interval: 1h
  url: https://git.example.com/platform/gputriage.git
  ref: {branch: main}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: gputriage
  namespace: gputriage
spec:
  interval: 1h
  chart:
    spec:
      chart: charts/gputriage
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: gputriage}
  values:
    image: {repository: registry.example.com/gputriage}
    backends:
      default:
        runai: {url: "https://runai.example.com", secretName: runai}

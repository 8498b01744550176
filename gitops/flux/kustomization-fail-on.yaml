# Flux reads the standard conditions, so `wait` is all it needs. This fails when a request under
# the path meets its own failOn, or when it needs a person.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: gpu-checks
  namespace: flux-system
spec:
  interval: 5m
  timeout: 2m
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./gpu-checks
  targetNamespace: gputriage
  prune: true
  wait: true

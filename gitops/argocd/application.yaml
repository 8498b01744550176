# Installs the chart. Set repoURL, the image and the Run:ai URL.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: gputriage
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/gputriage.git
    targetRevision: main
    path: charts/gputriage
    helm:
      valuesObject:
        image: {repository: registry.example.com/gputriage}
        backends:
          default:
            runai: {url: "https://runai.example.com", secretName: runai}
  destination:
    server: https://kubernetes.default.svc
    namespace: gputriage
  syncPolicy:
    automated: {prune: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]

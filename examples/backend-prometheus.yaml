# Adds Xids, other GPU faults and utilisation, from the Prometheus that scrapes dcgm-exporter.
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: default
spec:
  kubernetes: {}
  prometheus:
    url: http://prometheus-operated.monitoring:9090
    # For a store that several clusters share:
    # url: https://mimir.example.com/prometheus
    # secretName: mimir
    # headers: {X-Scope-OrgID: gpu-fleet}
    # matchLabels: {cluster: east}

"""GPU exporters' series in Prometheus, as sources beside any platform."""

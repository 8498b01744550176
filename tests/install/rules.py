from hack.helm import render


def alert_rules(values=None, **settings):
    """The chart's rules as a Prometheus rule file. `settings` go under prometheusRule."""
    objects = render({**(values or {}), "prometheusRule": {"enabled": True, **settings}})
    (rule,) = (each for each in objects if each["kind"] == "PrometheusRule")
    return rule["spec"]

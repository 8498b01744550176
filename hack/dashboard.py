"""The Grafana dashboard. Queries aggregate over pods, so that a restart breaks no line."""

import json
from typing import Any

Panel = dict[str, Any]

_SOURCE = {"type": "prometheus", "uid": "${datasource}"}
_BACKEND = 'backend=~"$backend"'
_POOL = f'{_BACKEND}, pool=~"$pool"'
_OURS = "and on (job, instance) gputriage_build_info"
_REQUEST = "{{request_namespace}}/{{request}}"
_HEIGHT, _FULL_WIDTH = 8, 24
# A timeline needs a number for each verdict: its place in this table, from 1.
_COLOURS = {
    "HEALTHY": "green",
    "DEGRADED": "yellow",
    "UNKNOWN": "#808080",
    "STUCK": "red",
    "QUEUED": "blue",
    "HUNG": "dark-red",
    "FAILED": "orange",
    "STOPPED": "purple",
    "SUCCEEDED": "dark-green",
}
_POOL_VERDICTS = ("HEALTHY", "DEGRADED", "UNKNOWN", "STUCK")


def _panel(kind: str, title: str, about: str, queries: dict[str, str], **defaults: Any) -> Panel:
    targets = [
        {"refId": chr(ord("A") + index), "datasource": _SOURCE, "expr": expr, "legendFormat": name}
        for index, (name, expr) in enumerate(queries.items())
    ]
    return {
        "type": kind,
        "title": title,
        "description": about,
        "datasource": _SOURCE,
        "targets": targets,
        "fieldConfig": {"defaults": defaults, "overrides": []},
    }


def _graph(title: str, about: str, queries: dict[str, str], unit: str = "none") -> Panel:
    panel = _panel("timeseries", title, about, queries, unit=unit, min=0, custom={"fillOpacity": 8})
    return panel | {"options": {"tooltip": {"mode": "multi", "sort": "desc"}}}


def _timeline(title: str, about: str, legend: str, terms: dict[str, str]) -> Panel:
    """`terms` has, for each verdict, a query that returns 1 where it holds."""
    codes = {verdict: code for code, verdict in enumerate(_COLOURS, 1) if verdict in terms}
    expr = "\nor ".join(f"{code} * ({terms[verdict]} == 1)" for verdict, code in codes.items())
    names = {str(code): {"text": v, "color": _COLOURS[v]} for v, code in codes.items()}
    panel = _panel(
        "state-timeline",
        title,
        about,
        {legend: expr},
        mappings=[{"type": "value", "options": names}],
        color={"mode": "fixed", "fixedColor": "text"},
        custom={"fillOpacity": 80, "lineWidth": 0},
    )
    options = {"mergeValues": True, "showValue": "auto", "legend": {"showLegend": False}}
    return panel | {"options": options}


def _spans(title: str, about: str, queries: dict[str, str]) -> Panel:
    """A row for each series, with a bar for as long as it existed."""
    color = {"mode": "fixed", "fixedColor": "orange"}
    custom = {"fillOpacity": 80, "lineWidth": 0}
    panel = _panel("state-timeline", title, about, queries, color=color, custom=custom)
    options = {"mergeValues": True, "showValue": "never", "legend": {"showLegend": False}}
    return panel | {"options": options}


def _by_pool(metric: str, *labels: str, only: str = "") -> str:
    by = ", ".join(("backend", "pool", *labels))
    return f"max by ({by}) (gputriage_{metric}{{{', '.join(filter(None, (_POOL, only)))}}})"


def _pool_rows() -> list[list[Panel]]:
    legend = "{{backend}}/{{pool}}"
    timeline = _timeline(
        "Verdicts",
        "STUCK needs a person. DEGRADED is a pool that is full or short of nodes.",
        legend,
        {v: _by_pool("pool_verdict", only=f'verdict="{v}"') for v in _POOL_VERDICTS},
    )
    gpus = _graph(
        "GPUs by state",
        "Over the chosen pools. Total minus allocatable is lost to unhealthy nodes.",
        {"{{state}}": f"sum by (state) ({_by_pool('pool_gpus', 'state')})"},
    )
    pending = _graph(
        "Pending workloads by class",
        "Those inspected. SCHEDULER_SUSPECT ones fit on free GPUs and wait with no reason given.",
        {"{{class}}": f"sum by (class) ({_by_pool('pool_pending_workloads', 'class')})"},
    )
    wait = _graph(
        "Longest wait",
        "How long each pool's oldest pending workload has waited.",
        {legend: _by_pool("pool_oldest_pending_seconds")},
        "s",
    )
    nodes = _graph(
        "Unhealthy nodes",
        "Nodes that are down or cordoned.",
        {legend: _by_pool("pool_unhealthy_nodes")},
    )
    queue = _graph(
        "Queue length",
        "Every workload that waits, however young.",
        {legend: _by_pool("pool_queue_length")},
    )
    reasons = _spans(
        "Reasons",
        "Why each pool was not HEALTHY.",
        {legend + " {{reason}}": _by_pool("pool_blocker_info", "reason")},
    )
    faulty = _spans(
        "Faulty nodes",
        "Nodes that are not HEALTHY. It needs a periodic nodes check.",
        {"{{node}} {{verdict}} {{reason}}": _by_pool("node_verdict", "node", "verdict", "reason")},
    )
    return [[timeline], [reasons], [gpus, queue], [pending, wait], [nodes, faulty]]


def _project_rows() -> list[list[Panel]]:
    def graph(state: str, title: str) -> Panel:
        series = f'gputriage_project_gpus{{{_BACKEND}, state="{state}"}}'
        query = {"{{backend}}/{{project}}": f"max by (backend, project) ({series})"}
        return _graph(title, "It needs a periodic usage check.", query)

    return [
        [
            graph("allocated", "GPUs by project"),
            graph("idle", "Idle GPUs by project"),
            graph("pending", "GPUs waited for by project"),
        ]
    ]


def _loss_rows() -> list[list[Panel]]:
    def increase(counter: str, by: str, only: str, window: str) -> str:
        return f"sum by ({by}) (increase(gputriage_{counter}{{{_BACKEND}, {only}}}[{window}]))"

    def hours(by: str, only: str) -> str:
        return f"{increase('gpu_seconds_total', by, only, '1d')} / 3600"

    in_all = _graph(
        "GPU-hours held, lost and idle",
        "In the 24 hours before each point. Lost and idle hours are part of those held.",
        {"{{use}}": hours("use", 'use=~"held|lost|idle"')},
    )
    lost = _graph(
        "GPU-hours lost by project",
        "In the 24 hours before each point. `kubectl triage history` gives the causes.",
        {"{{backend}}/{{project}}": hours("backend, project", 'use="lost"')},
    )
    endings = _graph(
        "Attempts that ended badly, by cause",
        "In the 24 hours before each point.",
        {
            "{{ending}} {{reason}}": increase(
                "job_endings_total", "ending, reason", 'ending!~"Succeeded|Stopped"', "1d"
            )
        },
    )
    return [[in_all, lost, endings]]


def _request_rows() -> list[list[Panel]]:
    by = "request_namespace, request"
    chosen = 'request_namespace=~"$namespace"'
    timeline = _timeline(
        "Periodic requests",
        "The verdict of each cluster check, job and watch that runs on an interval.",
        _REQUEST,
        {
            v: f'max by ({by}) (gputriage_request_verdict{{{chosen}, verdict="{v}"}})'
            for v in _COLOURS
        },
    )
    jobs = _graph(
        "Watched jobs by state",
        "Summed over watches, so a job under two watches counts twice.",
        {"{{state}}": f"sum by (state) (max by ({by}, state) (gputriage_watch_jobs{{{chosen}}}))"},
    )
    troubled = f'gputriage_watch_jobs{{{chosen}, state=~"failed|hung"}}'
    trouble = _graph(
        "Failed and hung jobs",
        "For each watch. `kubectl triage` on the watch lists them, with their causes.",
        {_REQUEST + " {{state}}": f"max by ({by}, state) ({troubled})"},
    )
    return [[timeline], [jobs, trouble]]


def _operator_rows() -> list[list[Panel]]:
    last = f"max by (backend) (gputriage_last_success_timestamp_seconds{{{_BACKEND}}})"
    age = _graph(
        "Age of the last answer",
        "It should stay under the interval of the backend's most frequent request.",
        {"{{backend}}": f"time() - {last}"},
        "s",
    )
    rate = f"rate(gputriage_backend_calls_total{{{_BACKEND}}}[$__rate_interval])"
    calls = _graph(
        "Calls to the platforms",
        "By HTTP status class; error is a call that got no reply.",
        {"{{backend}} {{outcome}}": f"sum by (backend, outcome) ({rate})"},
        "reqps",
    )
    buckets = "sum by (le) (rate(gputriage_run_duration_seconds_bucket[15m]))"
    durations = _graph(
        "Run duration",
        "From the start of a run to its written status, over 15 minutes.",
        {f"p{p}": f"histogram_quantile(0.{p}, {buckets})" for p in (50, 99)},
        "s",
    )
    pods = _graph(
        "Pods and runs",
        "Exactly one pod should be active.",
        {
            "pods": "count(gputriage_build_info)",
            "active pods": "sum(gputriage_leader)",
            "runs under way": "sum(gputriage_queue_depth)",
        },
    )
    memory = _graph(
        "Memory",
        "Resident, for each pod.",
        {"{{instance}}": f"process_resident_memory_bytes {_OURS}"},
        "bytes",
    )
    cpu = _graph(
        "CPU",
        "Of one core, which is the most that the operator can use.",
        {"{{instance}}": f"rate(process_cpu_seconds_total[$__rate_interval]) {_OURS}"},
        "percentunit",
    )
    return [[age, calls, durations], [pods, memory, cpu]]


def _laid_out(sections: dict[str, list[list[Panel]]]) -> list[Panel]:
    panels, y = [], 0
    for title, rows in sections.items():
        place = {"x": 0, "y": y, "w": _FULL_WIDTH, "h": 1}
        panels.append({"type": "row", "title": title, "collapsed": False, "gridPos": place})
        y += 1
        for row in rows:
            width = _FULL_WIDTH // len(row)
            for column, panel in enumerate(row):
                place = {"x": column * width, "y": y, "w": width, "h": _HEIGHT}
                panels.append(panel | {"gridPos": place})
            y += _HEIGHT
    return [{"id": number, **panel} for number, panel in enumerate(panels, 1)]


def _variable(name: str, series: str, label: str) -> dict[str, Any]:
    return {
        "type": "query",
        "name": name,
        "label": name.capitalize(),
        "datasource": _SOURCE,
        "query": f"label_values({series}, {label})",
        "refresh": 2,
        "sort": 1,
        "multi": True,
        "includeAll": True,
        "allValue": ".*",
        "current": {"text": "All", "value": "$__all"},
    }


def dashboard() -> str:
    variables = [
        {"type": "datasource", "name": "datasource", "label": "Data source", "query": "prometheus"},
        _variable("backend", "gputriage_backend_calls_total", "backend"),
        _variable("pool", f"gputriage_pool_verdict{{{_BACKEND}}}", "pool"),
        _variable("namespace", "gputriage_request_verdict", "request_namespace"),
    ]
    sections = {
        "Pools": _pool_rows(),
        "Projects": _project_rows(),
        "Lost GPU time": _loss_rows(),
        "Jobs and watches": _request_rows(),
        "The operator": _operator_rows(),
    }
    board = {
        "uid": "gputriage",
        "title": "gputriage",
        "description": "Which GPU pools are stuck, and which are merely full.",
        "tags": ["gpu", "gputriage"],
        "schemaVersion": 39,
        "graphTooltip": 1,
        "refresh": "1m",
        "time": {"from": "now-6h", "to": "now"},
        "templating": {"list": variables},
        "panels": _laid_out(sections),
    }
    return json.dumps(board, indent=2) + "\n"

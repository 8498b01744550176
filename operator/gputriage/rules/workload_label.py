"""Workloads' names as they appear in metric labels."""

from gputriage import lazy_re

_PLAIN = lazy_re.compile(r"\w[\w.-]*")


def workload_label(job_id: str, name: str, project: str | None) -> str:
    """TYPE/NAME, as `kubectl triage` takes it. A name that is free text is replaced by the id."""
    namespace, _, typed_name = job_id.partition("/")
    if namespace == project and "/" in typed_name:
        return typed_name
    return f"job/{name if _PLAIN.fullmatch(name) else job_id}"

"""How a pod's log ends."""

from gputriage import lazy_re
from gputriage.evidence.jobs import PodReport
from gputriage.logs.streams.times import without_time

_LAST_LINES = 5
_NCCL_STARTUP = lazy_re.compile(r"NCCL (?:INFO|version)|using nccl==")


def last_lines(report: PodReport) -> list[str]:
    lines = map(without_time, (report.log or ())[-50:])
    return [line[-2000:] for line in lines if line.strip()][-_LAST_LINES:]


def ends_in_nccl_startup(report: PodReport) -> bool:
    return any(_NCCL_STARTUP.search(line) for line in last_lines(report)[-2:])

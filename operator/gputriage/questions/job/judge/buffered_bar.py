"""How long a healthy job that draws a progress bar can seem silent.

A bar is redrawn after a carriage return. Container runtimes pass output on at a newline, or once
they hold 16 KiB.
"""

from collections.abc import Sequence
from datetime import timedelta

from gputriage import lazy_re
from gputriage.evidence.jobs import PodReport

_BUFFER_BYTES = 16 * 1024
_BAR = lazy_re.compile(
    r"(\d{1,12})(?:/(\d{1,12})|it) \[[^\]]{0,40}?(\d{1,9}\.\d\d) ?(s/[a-z]|[a-z]{1,9}/s)"
)
_LAST_DRAWS = 4
# tqdm draws no more often than this.
_LEAST_SECONDS = 0.1
# A margin, since step times and the bar's length both vary.
_MARGIN = 1.25
_LONGEST = timedelta(days=7)


def buffering_delay(reports: Sequence[PodReport]) -> timedelta | None:
    """How long the runtime may buffer a progress bar. None unless a log ends in an unfinished one."""
    lines = (next(filter(str.strip, reversed(report.log or ())), "") for report in reports)
    return max(filter(None, map(_buffering_delay, lines)), default=None)


def _buffering_delay(line: str) -> timedelta | None:
    draws = [draw for draw in line[-4000:].split("\r") if draw.strip()][-_LAST_DRAWS:]
    bars = [(draw, bar) for draw in draws if "\r" in line and (bar := _BAR.search(draw))]
    if not bars or bars[-1][1][1] == bars[-1][1][2]:
        return None
    draw, bar = bars[-1]
    rate = float(bar[3])
    seconds = max(_LEAST_SECONDS, rate if bar[4].startswith("s/") else 1 / max(rate, 0.005))
    held = _BUFFER_BYTES
    if draws[-1].rstrip().endswith("}") and "%|" not in draws[-1]:
        # The line ended with a report of the loss, and the next such line flushes the bar.
        held = min(held, 2 * len(line.encode(errors="replace")))
    length = len(draw.encode(errors="replace")) + 1
    return timedelta(
        seconds=round(min(_MARGIN * seconds * held / length, _LONGEST.total_seconds()))
    )

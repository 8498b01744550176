"""The parts that queries are built from.

The queries keep to what Prometheus, Thanos, Mimir, VictoriaMetrics and Google's managed service all
answer alike: each selector names its metric, and there is no subquery.
"""

import json
from collections.abc import Collection, Iterable, Mapping

from gputriage import lazy_re
from gputriage.backends.prometheus.exporters import HIGHEST_PERCENT, Utilization

_RE2_SPECIAL = lazy_re.compile(r"[\\.+*?()|\[\]{}^$]")
# The end of a UUID or of a pod's name tells it from nearly all others, and keeps the URL short.
_ENDING = 6
# This many endings fit in one query.
MOST_ENDINGS = 300


class Selector:
    """Selects one cluster's series."""

    def __init__(self, match_labels: Mapping[str, str]) -> None:
        self._matchers = [f"{label}={_string(value)}" for label, value in match_labels.items()]

    @property
    def is_narrowed(self) -> bool:
        return bool(self._matchers)

    def __call__(self, metric: str, *matchers: str) -> str:
        wanted = [*self._matchers, *filter(None, matchers)]
        return f"{metric}{{{','.join(wanted)}}}" if wanted else metric


def by(operator: str, labels: Iterable[str], vector: str) -> str:
    return f"{operator} by({','.join(labels)})({vector})"


def over(function: str, selector: str, seconds: int) -> str:
    return f"{function}_over_time({selector}[{seconds}s])"


def as_percent(vector: str, metric: Utilization) -> str:
    """Without the blanks."""
    return f"{vector}*{metric.factor}<={HIGHEST_PERCENT}"


def ending_like(label: str, values: Collection[str]) -> str:
    """A matcher for these values of the label. It may match a few more."""
    endings = sorted({_RE2_SPECIAL.sub(r"\\\g<0>", value[-_ENDING:]) for value in values})
    return f"{label}=~{_string('.*(' + '|'.join(endings) + ')')}"


def _string(text: str) -> str:
    # JSON's escapes are all valid in PromQL, but for surrogate pairs.
    return json.dumps(text.encode(errors="replace").decode(), ensure_ascii=False)

"""The parts that queries are built from."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from gputriage.backends.prometheus import exporters
from gputriage.backends.prometheus.api import Labels
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason

# Labels that the queries add.
TAG = "triage_tag"
HOLDER = ("triage_namespace", "triage_pod")

_RE2_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")


def string(text: str) -> str:
    # JSON's escapes are all valid in PromQL, but for surrogate pairs.
    return json.dumps(text.encode(errors="replace").decode(), ensure_ascii=False)


def any_of(texts: Iterable[str]) -> str:
    """A regular expression that matches just these."""
    return "|".join(_RE2_SPECIAL.sub(r"\\\g<0>", text) for text in sorted(set(texts)))


def matching(label: str, pattern: str) -> str:
    return f"{label}=~{string(pattern)}"


def by(operator: str, labels: Iterable[str], vector: str) -> str:
    return f"{operator} by({','.join(labels)})({vector})"


def either(vectors: Iterable[str]) -> str:
    """Nested to the right, so that the first, which is the largest, is copied only once."""
    first, *others = vectors
    return f"({first} or {either(others)})" if others else f"({first})"


def tagged(vector: str, tag: str) -> str:
    return f'label_replace({vector},"{TAG}",{string(tag)},"","")'


def tagged_by_name(vector: str) -> str:
    """Functions drop a metric's name, and then refuse series that differed in nothing else."""
    return _copied(vector, "__name__", TAG)


def with_holder(vector: str) -> str:
    for target, sources in zip(
        HOLDER, (exporters.NAMESPACE_LABELS, exporters.POD_LABELS), strict=True
    ):
        for source in reversed(sources):
            vector = _copied(vector, source, target)
    return vector


def holder_of(labels: Labels) -> str:
    namespace, pod = HOLDER
    return exporters.holder_named(str(labels.get(namespace, "")), str(labels.get(pod, "")))


def _copied(vector: str, source: str, target: str) -> str:
    return f'label_replace({vector},"{target}","$1","{source}","(.+)")'


@dataclass(frozen=True)
class Grid:
    """Equal steps, of which the last ends at `end`.

    Prometheus puts a subquery's steps on multiples of their length, which would leave out the
    newest samples. So the query is asked at the next multiple, and its selectors look back.
    """

    end: int
    step: int
    count: int

    @staticmethod
    def over(seconds: float, end: int, most_steps: int, least_step: int) -> "Grid":
        step = max(least_step, math.ceil(seconds / most_steps))
        return Grid(end, step, max(1, round(seconds / step)))

    @property
    def shift(self) -> int:
        return -self.end % self.step

    @property
    def time(self) -> int:
        """When to ask."""
        return self.end + self.shift

    @property
    def offset(self) -> str:
        return f" offset {self.shift}s" if self.shift else ""

    def over_time(self, function: str, vector: str) -> str:
        # A second short, since Prometheus 2 includes a range's start and 3 does not.
        return f"{function}_over_time(({vector})[{self.count * self.step - 1}s:{self.step}s])"


class Series:
    """Selects one cluster's series."""

    def __init__(self, match_labels: Mapping[str, str]) -> None:
        self._matchers = [f"{label}={string(value)}" for label, value in match_labels.items()]

    def named(self, names: str | Iterable[str], *matchers: str) -> str:
        wanted = [*self._matchers, *filter(None, matchers)]
        if isinstance(names, str):
            return f"{names}{{{','.join(wanted)}}}"
        return f"{{{','.join([matching('__name__', any_of(names)), *wanted])}}}"

    def percents(
        self,
        grid: Grid | None = None,
        function: str = "",
        choices: Sequence[str] = ("",),
        engines: str = "",
    ) -> Iterator[str]:
        """Each metric of utilisation: at each step or, with `function`, over each step.

        A step with a sentinel in it is left out. A series must meet one matcher of `choices`, and
        one of the graphics engine also `engines`.
        """
        for name, factor in exporters.UTILIZATION.items():
            for matcher in choices:
                vector = self.named(name, matcher, engines if name == exporters.ENGINE else "")
                if grid and function:
                    vector = f"{function}_over_time({vector}[{grid.step}s]{grid.offset})"
                elif grid:
                    vector += grid.offset
                yield f"{vector}<=100" if factor == 1 else f"{vector}*{factor}<=100"

    def memory_percent(self, key: Sequence[str], choices: Sequence[str] = ("",)) -> str:
        def amount(names: Iterable[str]) -> str:
            found = either(f"{self.named(names, each)}<{exporters.SENTINEL}" for each in choices)
            return by("max", key, with_holder(found))

        return f"100/(1+{amount(exporters.MEMORY_FREE)}/{amount(exporters.MEMORY_USED)})"

    def none_found(self) -> UnreadableError:
        where = " that match prometheus.matchLabels" if self._matchers else ""
        return UnreadableError(
            Reason.EVIDENCE_MISSING,
            f"Prometheus has no fresh series of dcgm-exporter or of AMD's exporter{where}",
        )

"""The times that wrappers and loggers print."""

from datetime import UTC, datetime
from functools import lru_cache
from math import isfinite, remainder

from gputriage import lazy_re
from gputriage.logs.streams.stream import WALL_CLOCK, Batch

# Larger values are in milliseconds, microseconds or nanoseconds.
_LATEST_SECOND = 1e11
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
# The journal prints no year, so its lines are put in a leap year.
_ANY_YEAR = 2000
_DAYS_BEFORE = (0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335)
_YEAR = 366 * 86_400
_LOGGED = lazy_re.compile(
    r"(?:[IWEF]|\d{4}[-/]| )(\d\d?)[-/]?(\d\d)[ T_](\d\d):(\d\d):(\d\d(?:[.,]\d{1,9})?)"
)
# It begins with a literal, so it rules out a line far sooner than the whole pattern does.
_MINUTES_AND_SECONDS = lazy_re.compile(r":\d\d:\d\d")
_KUBELETS = lazy_re.compile(r"(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}(?:Z|[-+]\d\d:\d\d))(?: |$)")
_HEAD = 160
_WORDS = lazy_re.compile(r"[%\w]")
# Kibana, the Azure portal, and spreadsheets. 01/02/2026 with no AM or PM could be either month.
# Each format is filed under its punctuation.
_DISPLAYED = {
    _WORDS.sub("", form.replace("%S", seconds)): form.replace("%S", seconds)
    for form in (
        "%b %d, %Y @ %H:%M:%S",
        "%m/%d/%Y, %I:%M:%S %p",
        "%m/%d/%Y %I:%M:%S %p",
        "%d.%m.%Y %H:%M:%S",
        "%Y/%m/%d %H:%M:%S",
    )
    for seconds in ("%S.%f", "%S")
}
_BELOW_MICROSECONDS = lazy_re.compile(r"(?<=\.\d{6})\d{1,3}")
# Splunk ends a time with the name of its zone, which is the same throughout an export.
_ZONE_NAME = lazy_re.compile(r" [A-Z]{3,5}$")


def seconds_of(stamp: object) -> float | None:
    """Since the epoch, from a date and time, or from a count of seconds or any finer unit."""
    try:
        if isinstance(stamp, str) and (":" in stamp or stamp[4:5] == "-"):
            time = _datetime_of(stamp.strip())
            seconds = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
            return seconds if 0 <= seconds <= _LATEST_SECOND else None
        number = float(stamp) if isinstance(stamp, str | int | float) else -1
    except (ValueError, OverflowError):
        return None
    while isfinite(number) and number > _LATEST_SECOND:
        number /= 1000
    return number if 0 <= number <= _LATEST_SECOND else None


def _datetime_of(stamp: str) -> datetime:
    if stamp[4:5] == "-":
        return datetime.fromisoformat(_ZONE_NAME.sub("", stamp) if " " in stamp else stamp)
    stamp = _BELOW_MICROSECONDS.sub("", stamp)
    if (form := _DISPLAYED.get(_WORDS.sub("", stamp))) is None:
        raise ValueError(stamp)
    return datetime.strptime(stamp, form).replace(tzinfo=UTC)


def seconds_of_journal(date: str) -> float | None:
    month, day, time = date.split()
    return seconds_of(f"{_ANY_YEAR}-{_MONTHS.find(month) // 4 + 1:02}-{day:0>2}T{time}")


def has_a_year(seconds: float) -> bool:
    return datetime.fromtimestamp(seconds, UTC).year > _ANY_YEAR


def with_times(batch: Batch) -> str:
    """Its text, with each line's second in front if the wrapper gave one."""
    if batch.timeline != WALL_CLOCK:
        return batch.text
    lines = zip(batch.moments, batch.text.split("\n"), strict=False)
    return "".join([f"{_stamp(int(moment))} {line}\n" for moment, line in lines])


@lru_cache(maxsize=8)
def _stamp(second: int) -> str:
    return f"{datetime.fromtimestamp(second, UTC):%Y-%m-%dT%H:%M:%SZ}"


def time_of(line: str) -> datetime | None:
    """The time that the kubelet put in front of a line."""
    seconds = seconds_of(stamp[1]) if (stamp := _KUBELETS.match(line)) else None
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def without_time(line: str) -> str:
    return line[stamp.end() :] if (stamp := _KUBELETS.match(line)) else line


class Clock(float):
    """Seconds into the year, because glog prints no year and its lines mix with dated ones.

    Two clocks compare the short way round the year, so 31 December comes before 1 January.
    """

    __slots__ = ()

    def __add__(self, seconds: float) -> "Clock":
        return Clock(float(self) + seconds)

    def __sub__(self, other: float) -> float:
        lead = self._lead_over(other)
        return lead if isinstance(other, Clock) else Clock(lead)

    def __lt__(self, other: float) -> bool:
        return self._lead_over(other) < 0

    def __le__(self, other: float) -> bool:
        return self._lead_over(other) <= 0

    def __gt__(self, other: float) -> bool:
        return self._lead_over(other) > 0

    def __ge__(self, other: float) -> bool:
        return self._lead_over(other) >= 0

    def _lead_over(self, other: float) -> float:
        difference = float(self) - float(other)
        is_circular = isinstance(other, Clock) and isfinite(difference)
        return remainder(difference, _YEAR) if is_circular else difference


def clock_in(line: str) -> Clock | None:
    """The time that a logger printed."""
    if not _MINUTES_AND_SECONDS.search(line, 0, _HEAD):
        return None
    if not (time := _LOGGED.search(line, 0, _HEAD)) or not 1 <= int(time[1]) <= 12:
        return None
    month, day, hour, minute, second = time.groups()
    return _clock(int(month), int(day), int(hour), int(minute), float(second.replace(",", ".")))


def clock_at(seconds: float) -> Clock:
    """A wrapper's time on the same scale."""
    time = datetime.fromtimestamp(seconds, UTC)
    return _clock(time.month, time.day, time.hour, time.minute, time.second + seconds % 1)


def _clock(month: int, day: float, hour: float, minute: float, second: float) -> Clock:
    return Clock((((_DAYS_BEFORE[month - 1] + day) * 24 + hour) * 60 + minute) * 60 + second)

"""What one log line is, apart from what it says: its level, its time, an exception, a step."""

import re
from enum import Enum, auto
from typing import NamedTuple

from gputriage.rules.loglines import split_prefix

# A longer line is read at both ends.
_END = 4000
_HEAD = 160

# A progress bar ends in no newline, so the next message is glued to it.
_BAR = re.compile(r"[^|]{0,120}\|[^|]{0,400}\| ?[^\[]{1,40}\[[^\]]{1,400}\](?=.{8})")
# The part of a logger's format that is repeated on each line of a traceback.
_LOGGER = re.compile(
    r"(?:(?:ERROR|WARNING|INFO|CRITICAL) [-\d]{5,10} [\d:.,]{8,15} \[?[\w./]{1,80}:\d{1,6}\]"
    r"|\[?[IWEF]\d{3,8} [\d:.]{8,20} (?:\d{1,20} ){0,2}[^\s\]]{1,200}\](?: \[\d{1,4}/[\d_]{1,8}\])?"
    r"| {0,8}\|(?= )) ?"
)
_LEVEL = re.compile(
    r"(?P<error>\b(?:ERROR|FATAL|CRITICAL|NCCL WARN)\b|^\[?[EF](?:\d{3,8})? |^(?i:error|fatal)\b"
    r"|\[(?i:error)\]|\[NeMo E )"
    r"|(?<!=)\b(?:WARNING|WARN|INFO|DEBUG)\b|Warning:|^\[?[WI](?:\d{3,8})? |^(?i:warning)\b|: warning:"
    r"|\[(?i:warn|warning|info|debug)\]|\[NeMo [WI] |^\[[-\d :,]{23} [WI] "
)
_EXCEPTION = re.compile(
    r"(?:[A-Za-z_]\w{0,60}\.){0,10}(?:[A-Z_]\w{0,80})?(?:Error|Exception)(?<!^Error)"
    r"(?:\(\w{1,80}\))?(?:: |:?$)"
)
# At the end of a traceback, a class of any name will do.
_ANY_EXCEPTION = re.compile(
    r"(?:(?:[\w<>]{1,60}\.){1,10}[A-Za-z_]\w{0,80}|[A-Z][a-z]\w{0,80})(?:: |:?$)"
)
_CARRIES_ON = re.compile(
    r"retrying|will retry|retry (?:in|loop|\d|#)|trying again|try again in|will try again"
    r"|thrown while requesting|reconnecting|backing off|attempt \d{1,3} ?(?:/|of)"
    r"|skipping|skipped|skip (?:this |the )?(?:batch|sample)|ignoring|ignored"
    r"|fall(?:ing|s)? ?back|continuing|non-fatal|recovered"
    r"|[,.;] (?:trying (?!to)|reducing|lowering|halving|padding to)"
)
_GAVE_UP = re.compile(
    r"giving up|gave up|no more retr|exhausted|(?:after|not) retrying"
    r"|attempt (\d{1,3}) ?(?:/|of) ?\1\b"
)
_ADVICE = re.compile(
    r"\b(?:if (?:you|this|it|the|there)|in case|to (?:avoid|prevent)|(?:may|might|can|could) "
    r"(?:cause|lead|result)|(?:tip|hint|note):)"
)
_STEP = re.compile(
    r"loss\w{0,12}['\"]?[ :=]{1,4}['\"]?(?:tensor\()?-?\d{1,6}\.\d{1,12}"
    r"|\b(?:global_step|step|iter|iteration)[ :=\[]{1,12}\d{1,12}(?=.{0,200}(?:loss|lr|/s|time|reward))"
    r"|\d{1,12}/\d{1,12} \[[\d:]{5,10}<[\d:]{5,10}, {1,3}[\d.]{1,10}(?:it/s|s/it)"
)
_STARTING_UP = re.compile(
    r"\b(?:loading|loaded|resuming|resumed|succeeded|successfully|connected to|init complete"
    r"|(?:running|start|starting|begin) (?:training|epoch)|resolved after)\b"
    # A download that got through.
    r"|100%\|[^\[]{1,120}\[[^\]]{1,40}b/s\]"
)
# Every line that `step_mark` or `shows_life` accepts holds one of these.
LIFE_WORDS = re.compile(
    rb"lo(?:ss|ad)|step|iter|it/s|s/it|resum|succe|connected to|init complete|training|epoch"
    rb"|resolved after|b/s\]"
)
_TIME = re.compile(
    r"(?:[IWEF]|\d{4}[-/]| )(\d\d?)[-/]?(\d\d)[ T_](\d\d):(\d\d):(\d\d(?:\.\d{1,9})?)"
)
_JSON_ERROR = re.compile(r'(?i)"(?:level|levelname|severity)": ?"(?:error|critical|fatal)"')
_RANK = re.compile(r"\[rank ?(\d{1,6})\]|(\d{1,6})\] ?<std|pid=(\d{1,8})|\[default(\d{1,4})\]")


class Level(Enum):
    ERROR = auto()
    # A warning, a note or debugging output.
    MILD = auto()
    UNMARKED = auto()


class Line(NamedTuple):
    # With its prefixes, to be quoted.
    whole: str
    # The process that printed it, if its prefix says.
    stream: str
    # With its logger's format.
    body: str
    # Without it, and indented as the program printed it.
    message: str


def unfold(raw: str) -> list[str]:
    """A JSON logger puts an error's whole traceback on one line."""
    if "\\n" in raw and _JSON_ERROR.search(raw, 0, _END):
        whole = raw if len(raw) <= 2 * _END else raw[:_END] + raw[-_END:]
        return whole.replace('\\"', '"').split("\\n")
    return [raw]


def read_line(raw: str) -> Line:
    if len(raw) > 2 * _END:
        raw = f"{raw[:_END]} {raw[-_END:]}"
    prefix, body = split_prefix(raw)
    if "%|" in body and (bar := _BAR.match(body)):
        prefix, body = split_prefix(body[bar.end() :])
    rank = _RANK.search(prefix) if prefix else None
    logger = _LOGGER.match(body)
    stream = rank[rank.lastindex or 0] if rank else ""
    return Line(prefix + body, stream, body, body[logger.end() :] if logger else body)


def level_of(line: Line) -> Level:
    if marked := _LEVEL.search(line.body.lstrip()[:_HEAD]):
        return Level.ERROR if marked["error"] else Level.MILD
    return Level.UNMARKED


def is_exception(message: str, *, ends_traceback: bool) -> bool:
    if _EXCEPTION.match(message.lstrip()):
        return True
    named = _ANY_EXCEPTION.match(message) if ends_traceback else None
    return named is not None and not named[0].rstrip(": ").endswith("Warning")


def is_native_exception(message: str) -> bool:
    return message.lstrip().startswith("what():") or "terminated with exception:" in message


def carries_on(text: str) -> bool:
    """Whether the program says that it goes on in spite of an error."""
    text = text.lower()
    return _CARRIES_ON.search(text) is not None and _GAVE_UP.search(text) is None


def is_advice(text_before_match: str) -> bool:
    return _ADVICE.search(text_before_match.lower()) is not None


def step_mark(line: Line) -> str | None:
    """What tells this training step from the next, if the line reports one."""
    text = line.body[:1000].lower()
    step = _STEP.search(text)
    return step[0] if step and "loading" not in text else None


def shows_life(line: Line) -> bool:
    return _STARTING_UP.search(line.body[:_HEAD].lower()) is not None


def clock_of(line: Line) -> float | None:
    """Seconds on a scale that orders lines within one year: glog prints no year."""
    if not (time := _TIME.search(line.whole, 0, _HEAD)):
        return None
    month, day, hour, minute, second = map(float, time.groups())
    return (((month * 31 + day) * 24 + hour) * 60 + minute) * 60 + second

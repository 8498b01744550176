"""What one log line is, apart from what it says: its process, its level, an exception."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from gputriage import lazy_re
from gputriage.logs.streams.labels import split_label, split_prefix

# A longer line is read at both ends.
_END = 4000
_HEAD = 160

# A progress bar ends in no newline, so the next message is glued to it.
_BAR = lazy_re.compile(r"[^|]{0,120}\|[^|]{0,400}\| ?[^\[]{1,40}\[[^\]]{1,400}\](?=.{8})")
# A shell's word on a command that died is glued to any unfinished line, such as a bar of any style.
_LAST_WORDS = ("Killed", "Terminated", "Aborted", "Segmentation fault", "Bus error", "dumped)")
_BEFORE_A_LAST_WORD = lazy_re.compile(
    r".*(?:[\d%)]|\]|[%\]] {2,99}|\.\.|/s|/it|/step|\[A)"
    r"(?=(?:Killed|Terminated|Aborted|Segmentation fault|Bus error)(?: +\(core dumped\))?$)"
)
# The part of a logger's format that is repeated on each line of a traceback.
_LOGGER = lazy_re.compile(
    r"(?:(?:ERROR|WARNING|INFO|CRITICAL) [-\d]{5,10} [\d:.,]{8,15} \[?[\w./]{1,80}:\d{1,6}\]"
    r"|\[?[IWEF]\d{3,8} [\d:.]{8,20} (?:\d{1,20} ){0,2}[^\s\]]{1,200}\](?: \[\d{1,4}/[\d_]{1,8}\])?"
    r"| {0,8}\|(?= )) ?"
)
_LEVEL = lazy_re.compile(
    r"(?P<error>\b(?:ERROR|FATAL|CRITICAL|NCCL WARN)\b|^\[?[EF](?:\d{3,8})? |^(?i:error|fatal)\b"
    r"|(?:^|: )(?:Parse|Syntax|Runtime|Read|Write) error\b|^\w{1,60}Exception in rule "
    r"|\[(?i:error)\]|\[NeMo E | at \S+\.p[lm] line \d+\.$)"
    r"|(?<!=)\b(?:WARNING|WARN|INFO|DEBUG)\b|Warning:|^\[?[WI](?:\d{3,8})? |^(?i:warning)\b|: warning:"
    r"|\[(?i:warn|warning|info|debug)\]|\[NeMo [WI] |^\[[-\d :,]{23} [WI] "
)
_EXCEPTION = lazy_re.compile(
    r"(?:[A-Za-z_]\w{0,60}\.){0,10}(?:[A-Z_]\w{0,80})?(?:Error|Exception)(?<!^Error)"
    r"(?:\(\w{1,80}\))?(?:: |:?$)"
)
# At the end of a traceback, a class of any name will do.
_ANY_EXCEPTION = lazy_re.compile(
    r"(?:(?:[\w<>]{1,60}\.){1,10}[A-Za-z_]\w{0,80}|[A-Z][a-z]\w{0,80})(?:: |:?$)"
)
_JAVA_EXCEPTION = lazy_re.compile(
    r'(?:Exception in thread "([^"]{1,200})"|Caused by:) ((?:[a-z_]\w{0,60}\.){1,12}[A-Z][\w$]+.*)'
)
_RUST_PANIC = lazy_re.compile(r"thread '([^']{1,200})'(?: \(\d{1,12}\))? panicked at ")
_SAMPLE_HEADING = lazy_re.compile(
    r"(?i)[-=*#\[ ]{0,40}(?:(?:generated|decoded|model|sample) )?"
    r"(?:sample|example|prompt|completion|response|generation|question|answer|prediction|output"
    r"|text|user|assistant)(?: #?\d{1,6})?(?::| ?[-=*#\]]{1,40}:?)$"
)
# "Output:" and "Response:" are left out, since they also introduce a child's or a server's error.
_SAMPLE_LABEL = lazy_re.compile(
    r"(?i)[-*#\[ ]{0,8}(?:(?:generated|decoded|model|sample|test) )?"
    r"(?:sample|example|prompt|completion|generation|question|answer|prediction|pred|input|query"
    r"|text|sentence|document|user|assistant|source|src|target|tgt|reference|ref|hypothesis|hyp)"
    r"(?: ?#?\d{1,6})?\]?: "
)
_CARRIES_ON = lazy_re.compile(
    r"retrying|will retry|retry (?:in|loop|\d|#)|trying again|try again in|will try again"
    r"|thrown while requesting|reconnecting|backing off|attempt \d{1,3} ?(?:/|of)"
    r"|skipping|skipped|skip (?:this |the )?(?:batch|sample)|ignoring|ignored"
    r"|fall(?:ing|s)? ?back|continuing|non-fatal|recovered"
    r"|[,.;] (?:trying (?!to)|reducing|lowering|halving|padding to)"
)
_GAVE_UP = lazy_re.compile(
    r"giving up|gave up|no more retr|exhausted|(?:after|not) retrying"
    r"|attempt (\d{1,3}) ?(?:/|of) ?\1\b"
)
_ADVICE = lazy_re.compile(
    r"\b(?:if (?:you|this|it|the|there)|in case|to (?:avoid|prevent)|(?:may|might|can|could) "
    r"(?:cause|lead|result)|(?:tip|hint|note):)"
)
# A Python warning whose message begins on the next line. The line that raised it, indented, ends it.
_OPEN_WARNING = lazy_re.compile(r":\d{1,9}: \w{0,40}Warning: *\n(?:(?!Traceback)\S.*\n){0,4}\Z")
_JSON_ERROR = lazy_re.compile(r'(?i)"(?:level|levelname|severity)": ?"(?:error|critical|fatal)"')
# Ranks that write at once: one begins in the middle of another's line, or among its carets.
_GLUED = lazy_re.compile(r"(?<=[^\s:\]m])(?=\[rank\d{1,6}\]:[ \[])")
_AMONG_CARETS = lazy_re.compile(
    r"[ ^~]{0,400}((?:\w{1,60}\.){0,10}\w{1,80}(?:Error|Exception))\^{0,400}(:?)"
)


class Level(Enum):
    ERROR = auto()
    # A warning, a note or debugging output.
    MILD = auto()
    UNMARKED = auto()


class Line(NamedTuple):
    # With its prefixes, to be quoted.
    whole: str
    # The process that printed it, if its prefix says.
    process: str
    # Its global rank, if its prefix says.
    rank: int | None
    # With its logger's format.
    body: str
    # Without it, and indented as the program printed it.
    message: str
    # A progress bar that was drawn just before it, with no newline between.
    bar: str = ""


def unfold(raw: str) -> list[str]:
    """A JSON logger puts a whole traceback on one line, and so can ranks that write at once."""
    if "\\n" in raw and _JSON_ERROR.search(raw, 0, _END):
        whole = raw if len(raw) <= 2 * _END else raw[:_END] + raw[-_END:]
        return whole.replace('\\"', '"').split("\\n")
    if raw.find("[rank", 20) > 0:
        parts = _GLUED.split(raw, 8)
        return parts if split_prefix(parts[0])[1] else [raw]
    return [raw]


@lru_cache(maxsize=128)
def read_line(raw: str) -> Line:
    if len(raw) > 2 * _END:
        raw = f"{raw[:_END]} {raw[-_END:]}"
    label, prefix, body = split_label(raw)
    bar = ""
    if "%|" in body and (drawn := _BAR.match(body)):
        bar = drawn[0]
        label, prefix, body = split_label(body[drawn.end() :])
    elif body.endswith(_LAST_WORDS) and (drawn := _BEFORE_A_LAST_WORD.match(body)):
        bar, body = drawn[0], body[drawn.end() :]
    if "^" in body and (shredded := _AMONG_CARETS.match(body)):
        body = shredded[1] + shredded[2] + body[shredded.end() :].replace("^", "")
    logger = _LOGGER.match(body)
    message = body[logger.end() :] if logger else body
    return Line(prefix + body, label.process, label.rank, body, message, bar)


def level_of(line: Line) -> Level:
    if marked := _LEVEL.search(line.body.lstrip()[:_HEAD]):
        return Level.ERROR if marked["error"] else Level.MILD
    return Level.UNMARKED


def is_exception(message: str, *, ends_traceback: bool) -> bool:
    if _EXCEPTION.match(message.lstrip()):
        return True
    named = _ANY_EXCEPTION.match(message) if ends_traceback else None
    if named is None:
        return False
    name = named[0].rstrip(": ")
    # Another thread can print a warning, or a sample such as "Prompt: ...", among the frames.
    # A shell or a program begins its own complaints with its file's name.
    return not (name.endswith(("Warning", ".sh", ".py")) or opens_a_sample(f"{name}:"))


def java_exception_in(message: str) -> re.Match[str] | None:
    """Its groups are the thread that it ended, if any, and the exception."""
    return _JAVA_EXCEPTION.match(message)


def panicked_thread_in(message: str) -> str | None:
    """The name of the thread, if the line reports a panic in Rust."""
    return panic[1] if (panic := _RUST_PANIC.match(message)) else None


def is_a_labelled_sample(message: str) -> bool:
    """Whether the line shows a piece of the job's data, which can have any words in it."""
    return _SAMPLE_LABEL.match(message) is not None


def opens_a_sample(message: str) -> bool:
    """Whether the line heads a model's input or output, which can hold any text."""
    return _SAMPLE_HEADING.match(message) is not None


def ends_within_a_warning(text: str) -> bool:
    return _OPEN_WARNING.search(text) is not None


def is_native_exception(message: str) -> bool:
    return message.lstrip().startswith("what():") or "terminated with exception:" in message


def carries_on(text: str) -> bool:
    """Whether the program says that it goes on in spite of an error."""
    text = text.lower()
    return _CARRIES_ON.search(text) is not None and _GAVE_UP.search(text) is None


def is_advice(text_before_match: str) -> bool:
    return _ADVICE.search(text_before_match.lower()) is not None

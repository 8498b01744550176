"""Finds named numbers in a lower-cased line, however the trainer punctuates them.

Each pattern starts with a literal and bounds every repeat, which keeps it quick and linear.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from gputriage import lazy_re

INTEGER = r"(?:\d{1,3}(?:[,_]\d{3}){1,3}(?!\d)|\d{1,12})"
_NUMBER = (
    rf"[-+]?(?:(?:{INTEGER}\d{{0,28}}(?:\.\d{{0,30}})?|\.\d{{1,30}})(?:e[-+]?\d{{1,3}})?"
    r"|(?:nan|inf(?:inity)?)(?![a-z]))"
)
_IS = r"""(?=[ \t:='"])['"]?[ \t]{0,12}(?:[:=]|is )?[ \t]{0,12}['"\[]?(?:tensor\(\[?|np\.float\d\d\()?"""


def _field(name: str, after: str = "") -> re.Pattern[str]:
    return lazy_re.compile(rf"(?:{name}){_IS}({_NUMBER}){after}")


def _word(word: str) -> str:
    """Not the end of a longer name. The check comes last, so that the pattern starts literally."""
    return rf"{word}(?<![a-z_]{word})"


_COUNT = (
    r"""['"]?[ \t]{0,12}[:=#]?[ \t]{0,12}['"\[(]?[ ]{0,12}"""
    rf"({INTEGER})(?![\dk]|\.\d*[1-9]|\.0*e|\.0* ?m?s\b)"
)
_OUT_OF = rf"(?: {{0,12}}(?:/|of ) {{0,12}}({INTEGER}))?"
# The first to match wins. A slash before the word makes it a unit or a timer, as in timing_s/step.
_STEPS = tuple(
    lazy_re.compile(pattern)
    for pattern in (
        rf"global[_ ]?steps?(?:/max_steps)?{_COUNT}{_OUT_OF}",
        rf"step(?<![a-z_/]step)(?<!per step){_COUNT}{_OUT_OF}",
        rf"iter(?<![a-z_/]iter)(?<!per iter)(?:ation|s|\(train\))?{_COUNT}{_OUT_OF}",
        rf"(?:(?:train|training|current|cur|optim|total)[_/]step|current_steps|num_updates|{_word('steps')}"
        rf"|{_word('batch')}(?:_idx)?|{_word('update')}){_COUNT}{_OUT_OF}",
        rf"[\[(] {{0,12}}({INTEGER}) {{0,4}}/ {{0,12}}({INTEGER})(?:\](?!\[ {{0,8}}\d)|\)| \()",
    )
)
EPOCH = lazy_re.compile(
    rf"""{_word("epoch")}(?:\(train\))?['"]? {{0,8}}[:=]? {{0,8}}['"\[]? {{0,4}}"""
    rf"(\d{{1,9}}(?:\.\d{{1,20}})?(?:e-\d\d?)?)(?:/ ?(?P<epochs>\d{{1,9}})\]?)?"
)
LEARNING_RATE = _field(r"l(?:earning[ _]?rate|r(?<![a-z_]lr))")
GRAD_NORM = _field("grad[ _-]?norm")
MFU = _field("mfu", "( ?%)?")
LOSS_SCALE = _field("loss[ _]scale")
NEW_LOSS_SCALE = _field("reducing to|loss scale to")
SKIPPED = _field("skipped iterations")
SKIPPED_SO_FAR = _field("skipped")
NAN_ITERATIONS = _field("nan iterations")
BATCH_SIZE = _field("global[ _]batch[ _]size")
_THROUGHPUT = _field(
    r"t(?:ps(?<![a-z]tps)|ok(?:en)?s?(?:/|_per_)s(?:ec(?:ond)?)?(?:(?:/|_per_)gpu)?|hroughput)"
    r"|currsamplespersec|samples(?:/|_per_)s(?:ec(?:ond)?)?"
)
_RATE_UNIT = lazy_re.compile(r" ?(?:tok(?:en)?s?|samples|images|img)/s")
_NUMBER_AT_END = lazy_re.compile(rf"(?<![\d.,])({_NUMBER})$")
_UNIT = " ?(?P<unit>ms|s)?"
_BARE_TIME = _field(r"time(?<![a-z_/]time)(?<![a-z] time)", rf"(?![:\d./-]){_UNIT}")
_STEP_TIMES = (
    _field(r"time per iteration \((?P<unit>m?s)\)"),
    _field(r"t(?:rain_step_timing(?: in s)?|iming_s/step)"),
    _field(r"time(?:(?<=step.time)|(?<=iter.time)|(?<=batch.time)|[_ ]per[_ ]step)", _UNIT),
    _field("step_avg", _UNIT),
    _BARE_TIME,
    _field(_word("dt"), _UNIT),
    _field(r"(?P<unit>ms)/(?:batch|step|iter)"),
)
# A figure before its unit, as in 30.00s/step or 2.5 it/s.
_STEP = r"(?:step|it(?:er(?:ation)?)?|batch)"
_PACE_UNIT = lazy_re.compile(
    rf"(?<=\d) ?(?:(?P<unit>ms|s)(?:ec(?:s|onds)?)?/{_STEP}|{_STEP}(?:e?s)?/s(?:ec)?)\b"
    # With a figure after it, the unit is that figure's name.
    r"(?! {0,8}[:=]| {1,8}\d)"
)

_LOSS = lazy_re.compile(
    r"loss((?:[_/.]?[a-z][\w/.@]{0,30}|_\d{1,3})?)(?: ?\([a-z ]{1,12}\)| train)?"
    rf"{_IS}({_NUMBER})(?![\d%]|(?<=\d)\.\d|[a-z]{{2}})"
)
# Matched against the reversed text: the rest of the name, then the word before it.
_BEFORE = lazy_re.compile(r"([\w/.-]{0,40})(?: ([a-z0-9_]{1,24}))?")
_SEPARATORS = lazy_re.compile(r"[_/.\s-]+")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HELD_OUT = _words(
    "val valid validation validate validating eval evaluation evaluate evaluating test testing dev"
)
_NOT_A_LOSS = HELD_OUT | _words(
    "scale scaler scaling weight weights coef coeff factor ratio alpha lambda "
    "best min max final time threshold packet tokens"
)
_MAIN = _words("train training tr lm reduced total step batch current global")
_AVERAGED = _words("avg average mean running smoothed ema epoch")
_OBJECTIVE = _words("ce nll mlm sft mse l1")
_POLICY = _words("pg policy actor g gen generator")
_OTHER = _words("aux auxiliary z mtp sop balancing router moe kl entropy value critic d disc")
_QUALIFIERS = _NOT_A_LOSS | _MAIN | _AVERAGED | _POLICY | _OTHER


class Loss(NamedTuple):
    rank: int
    """Of several on one line, the lowest is the training loss."""
    at: int
    name: str
    value: str

    @property
    def is_main(self) -> bool:
        return self.rank <= 2


def training_loss(text: str) -> Loss | None:
    losses = []
    for match in _LOSS.finditer(text):
        at = match.start()
        before = _BEFORE.match(text[max(0, at - 66) : at][::-1])
        if before and (named := _name(before[1], before[2] or "", match[1])):
            losses.append(Loss(named[0], at, named[1], match[2].replace(",", "")))
    return min(losses) if losses else None


@lru_cache(maxsize=256)
def _name(reversed_prefix: str, reversed_word: str, suffix: str) -> tuple[int, str] | None:
    prefix, word = reversed_prefix[::-1], reversed_word[::-1]
    if not prefix and word.partition("_")[0] in _QUALIFIERS:
        prefix = f"{word} "
    parts = set(_SEPARATORS.split(f"{prefix} {suffix}")) - {""}
    return None if parts & _NOT_A_LOSS else (_rank(parts), f"{prefix}loss{suffix}")


def _rank(parts: set[str]) -> int:
    rest = parts - _MAIN
    if not rest:
        return 0
    if rest <= _AVERAGED:
        return 1
    if rest <= _OBJECTIVE:
        return 2
    return 3 if rest <= _POLICY else 4


def step_and_total(text: str) -> tuple[int | None, int | None]:
    for pattern in _STEPS:
        if match := pattern.search(text):
            return integer(match[1]), integer(match[2]) if match[2] else None
    return None, None


def counts_from_the_start(text: str) -> bool:
    return "num_updates" in text or global_step(text) is not None


def global_step(text: str) -> int | None:
    return integer(match[1]) if (match := _STEPS[0].search(text)) else None


def step_seconds(text: str) -> float | None:
    return _seconds_before_unit(text) or _named_seconds(text)


def _seconds_before_unit(text: str) -> float | None:
    may_have_a_unit = "/s" in text or "/it" in text or "/batch" in text
    if not may_have_a_unit or not (pace := _PACE_UNIT.search(text)):
        return None
    last_word = text[max(0, pace.start() - 24) : pace.start()].rpartition(" ")[2]
    value = positive(number(_NUMBER_AT_END, last_word))
    if value is None:
        return None
    return {"s": value, "ms": value / 1000, None: 1 / value}[pace["unit"]]


def _named_seconds(text: str) -> float | None:
    for pattern in _STEP_TIMES:
        if match := pattern.search(text):
            unit = match.groupdict().get("unit")
            value = next(group for group in match.groups() if group and group != unit)
            return positive(float(value.replace(",", "")) / (1000 if unit == "ms" else 1))
    return None


def time_may_be_a_clock(text: str) -> bool:
    """Some scripts print the time since the start as "time". nanoGPT and MMEngine do not."""
    if "mfu" in text or "data_time" in text or _seconds_before_unit(text):
        return False
    return next((each for each in _STEP_TIMES if each.search(text)), None) is _BARE_TIME


def throughput(text: str) -> float | None:
    if (rate := number(_THROUGHPUT, text)) is None and (unit := _RATE_UNIT.search(text)):
        rate = number(_NUMBER_AT_END, text[max(0, unit.start() - 24) : unit.start()])
    return positive(rate)


def printed(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(text)
    return "".join(filter(None, match.groups())) if match else None


def number(pattern: re.Pattern[str], text: str) -> float | None:
    return float(match[1].replace(",", "")) if (match := pattern.search(text)) else None


def integer(digits: str) -> int:
    return int(digits.replace(",", ""))


def positive(value: float | None) -> float | None:
    """None for what cannot be a duration or a rate."""
    return value if value and math.isfinite(value) and 1e-9 < value < 1e12 else None

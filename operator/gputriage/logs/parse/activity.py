"""The signs, other than a training step, that a program is at work."""

from gputriage import lazy_re
from gputriage.logs.parse.keywords import Keywords
from gputriage.logs.parse.steps import STEP_WORDS

_ACTIVITY = lazy_re.compile(
    r"\b(?:loading|loaded|resuming|resumed|succeeded|successfully|connected to|init complete"
    r"|(?:running|start|starting|begin) (?:training|epoch)|resolved after)\b"
    r"|(?<!not )(?<!not be )\b(?:saved|uploaded)\b"
    # A download that got through.
    r"|100%\|[^\[]{1,120}\[[^\]]{1,40}b/s\]"
)
_COUNTED_WORK = lazy_re.compile(
    r"(?:^|[]:|-] )\[?(?:process(?:ed|ing)|epoch|update|batch|episode)(?: [a-z]{1,12})?:? \[?\d"
    r'|"post /\S{0,200} http/[\d.]{1,3}" 200'
)
_WORDS = (
    *("load", "resum", "succe", "connected to", "init complete", "training", "epoch"),
    *("resolved after", "saved", "b/s]", "processed", "processing", "update", "batch", "episode"),
    "post /",
)
# Every line that shows a step, counted work or other activity holds one of these.
ACTIVITY_WORDS = Keywords((*STEP_WORDS, *_WORDS))
_HEAD = 160


def is_counted_work(text: str) -> bool:
    """A unit of work in a program that does not train, or whose steps have no known format."""
    return _COUNTED_WORK.search(text[:_HEAD].lower()) is not None


def shows_activity(text: str) -> bool:
    return _ACTIVITY.search(text[:_HEAD].lower()) is not None

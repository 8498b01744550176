"""Tells, by their words, which lines after an ending come from a program that is still at work."""

from collections.abc import Iterator, Sequence

from gputriage import lazy_re
from gputriage.logs.facts import ErrorLine
from gputriage.logs.parse.lines import Line, carries_on, opens_a_sample

# What a job's script prints after its command, whether or not that worked.
_EPILOGUE = lazy_re.compile(
    r"\b(?:done|end(?:s|ed|ing)?|finish|complet|exit|fail|stop|clos(?:ed|ing)|bye|goodbye|leaving"
    r"|job|took|elapsed|duration|time\b|real\b|user\b|sys\b|usage|summary|status|state|return code|rc\b"
    r"|cop(?:y|ied)|sync|rsync|upload|sent|flush|remov|delet|archiv|total size|logs?\b)"
    r"|\b(?:mon|tue|wed|thu|fri|sat|sun) .{3,12}\d:\d\d"
)
# These come from the program itself, whatever else the line says: results, and Python's logging.
_OF_THE_PROGRAM = lazy_re.compile(
    r"\b(?:loss|acc|accuracy|score|auc|rmse|f1|wrote|succeeded|successfully)\b"
    r"|\d (?:of \d|rows|shards|samples|items|images|batches|records|epochs|steps|trials)"
    r"|:\d\d,\d{3}\b|^info:\S+:"
    r'|"(?:level|levelname|severity)": ?"info"'
)
# A bar is drawn once more as its process exits.
_BAR = lazy_re.compile(r"\d%[| ].*\[\d+:\d\d")
_ONE_LINE_MESSAGE = lazy_re.compile(
    r"(?:Name|Key|Index|Attribute|ModuleNotFound|FileNotFound|ZeroDivision|UnboundLocal)Error"
)
# An exception's first line that promises more.
_UNFINISHED_MESSAGE = lazy_re.compile(r"^\S+$|:$|error(?:s|\(s\))? (?:found|for)")
_SENTENCE = lazy_re.compile(r"^\s|[a-z`'\")\]][.:?]\s*$|^[A-Z][a-z]*:?(?: \S+){7}")


def signs_of_life(lines: Sequence[Line], ending: ErrorLine) -> Iterator[Line]:
    """The lines that are neither a script's epilogue, nor the rest of the ending's message."""
    may_go_on = _ONE_LINE_MESSAGE.match(ending.message) is None
    is_in_the_message = may_go_on and ending.is_exception
    is_in_the_message &= _UNFINISHED_MESSAGE.search(ending.message) is not None
    for line in lines:
        if opens_a_sample(line.message):
            # A sample can hold any text, and nothing marks its end.
            return
        text = line.whole.lower()
        if _BAR.search(text):
            continue
        if _OF_THE_PROGRAM.search(text) or carries_on(text):
            is_in_the_message = False
            yield line
        elif may_go_on and _SENTENCE.search(line.message):
            is_in_the_message = True
        elif not (is_in_the_message or _EPILOGUE.search(text)):
            yield line

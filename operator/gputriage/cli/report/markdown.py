"""A report as Markdown, for a ticket or a pull request."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from gputriage.questions.blocks import (
    Block,
    Footnote,
    Headline,
    Link,
    ReportSection,
    Table,
    TextBlock,
)
from gputriage.redaction import clean

_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|&(?=#?\w+;)|^[-+#=]")


def _text(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", clean(words, 2048))


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _block(block: TextBlock) -> str:
    match block:
        case Headline():
            return f"## {_text(block.verdict)} {_text(block.title)}\n\n{_text(block.summary)}"
        case Table():
            rule = "|" + "---|" * len(block.columns)
            return "\n".join([_row(block.columns), rule, *map(_row, block.rows)])
        case ReportSection():
            return "\n".join(
                [f"**{block.label}**\n", *(f"- {_text(line)}" for line in block.lines)]
            )
        case Link():
            return f"**{block.label}** <{quote(clean(block.url), safe=':/?#&=%')}>"
        case Footnote():
            return _text(block.text)


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(_block(each) for each in blocks if isinstance(each, TextBlock)) + "\n"

"""The catalogue's patterns. They are not regular expressions, so none can backtrack.

A phrase is plain text, matched without regard to case. `*` stands for any text, `{a|b}` for either
word, and `^` and `$` for the ends of the line.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Generic, NamedTuple, TypeVar

from ahocorasick_rs import AhoCorasick

from gputriage import lazy_re

_CHOICE = lazy_re.compile(r"\{([^{}]*)\}")
# Text that healthy logs are full of. A phrase's key avoids it, so that few lines need a closer look.
_COMMON_TEXT = (
    "nccl info, wandb: batch size, batch_size, world size, world_size, num_layers, attention heads,"
    " parallel size, environment variable, /dev/shm, shared memory, block: [,"
    " cpu virtual memory:, memory usage: , host memory: , dataloader worker, net/ofi, connection to"
)
Owner = TypeVar("Owner")


class Phrase(NamedTuple):
    # Literals that must appear in this order. A newline stands for an end of the line.
    pieces: tuple[str, ...]

    @property
    def key(self) -> str:
        """The literal to look for first: the longest of those that healthy logs seldom hold."""
        if len(self.pieces) == 1:
            return self.pieces[0].strip("\n")
        literals = (piece.strip("\n") for piece in self.pieces)
        return max(literals, key=lambda literal: (literal not in _COMMON_TEXT, len(literal)))

    def position(self, framed: str) -> int:
        """Where the phrase starts in a text that `frame` returned, or -1."""
        start = end = framed.find(self.pieces[0])
        for piece in self.pieces:
            if end < 0 or (end := framed.find(piece, end)) < 0:
                return -1
            end += len(piece)
        return start


def frame(text: str) -> str:
    """Lowers a line and puts a newline at each end, for `^` and `$` to match."""
    return f"\n{text.strip().lower()}\n"


def parse_phrases(block: str) -> Iterator[Phrase]:
    """Reads one pattern from each line, and yields a phrase for each combination of its choices."""
    for line in block.lower().splitlines():
        parts = _CHOICE.split(line)
        choices = (part.split("|") if index % 2 else [part] for index, part in enumerate(parts))
        for words in product(*choices):
            text = "".join(words).replace("^", "\n")
            text = text[:-1] + "\n" if text.endswith("$") else text
            yield Phrase(tuple(filter(None, text.split("*"))))


class PhraseIndex(Generic[Owner]):
    """Finds which of thousands of phrases a line holds, in one pass over the line."""

    def __init__(self, entries: Iterable[tuple[Phrase, Owner]]) -> None:
        self._by_key: dict[str, list[tuple[Phrase, Owner]]] = {}
        for phrase, owner in entries:
            self._by_key.setdefault(phrase.key, []).append((phrase, owner))
        self._automaton = AhoCorasick(list(self._by_key))

    def find(self, framed: str) -> Iterator[tuple[Phrase, Owner, int]]:
        for key in dict.fromkeys(self._automaton.find_matches_as_strings(framed, overlapping=True)):
            for phrase, owner in self._by_key[key]:
                if (position := phrase.position(framed)) >= 0:
                    yield phrase, owner, position

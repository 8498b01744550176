"""Recognises an error line that a process has printed often, but for its figures."""

import re

from gputriage.rules.failure.catalogue import turns_on_figures

_ENOUGH = 4
_MOST_KINDS = 20_000
_LONGEST = 2000
_ZEROED = bytes.maketrans(b"123456789", b"0" * 9)
_PROCESS = re.compile(rb"(?:ank|efault|pid=) ?\d{1,8}")

Kind = tuple[int, bytes]


class Repeats:
    def __init__(self) -> None:
        self._counts: dict[Kind, int] = {}

    def is_spent(self, raw: bytes) -> bool:
        return bool(self._counts) and self._counts.get(_kind(raw), 0) >= _ENOUGH

    def note(self, raw: bytes) -> None:
        if len(raw) > _LONGEST:
            return
        if len(self._counts) >= _MOST_KINDS:
            self.forget()
        kind = _kind(raw)
        count = self._counts.get(kind, 0) + 1
        # Xid 31 is not Xid 79, and attempt 5/5 is not attempt 4/5.
        if count == _ENOUGH and (
            b"ttempt" in raw or turns_on_figures(raw.decode(errors="replace"))
        ):
            count = 0
        self._counts[kind] = count

    def forget(self) -> None:
        self._counts.clear()


def _kind(raw: bytes) -> Kind:
    process = _PROCESS.search(raw, 0, 200)
    return hash(raw.translate(_ZEROED)), process[0] if process else b""

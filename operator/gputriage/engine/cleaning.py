"""The last step of every diagnosis: cap its lists, then clean all of its text."""

import json
from collections import Counter
from collections.abc import Collection
from typing import Any

from gputriage.model.request import LONGEST_JOB_ID
from gputriage.model.status import Diagnosis
from gputriage.redaction import clean
from gputriage.registry import QUESTIONS

# A status stays under 256 KiB, with room for its conditions and times.
_MOST_BYTES = 230 * 1024
_CAPS = {"findings": 100} | {path: cap for q in QUESTIONS for path, cap in q.caps.items()}
_LAST_TO_GO = {path for question in QUESTIONS for path in question.truncated_last}
_FIRST_TO_GO = {path for question in QUESTIONS for path in question.dropped_first}
_OTHER_LISTS = 50
_LONGEST_TEXT = 1024
_PROSE = {"summary", "message", "text", "next", "overview", "monitor"}


def cap_and_redact(diagnosis: Diagnosis, secrets: Collection[str] = ()) -> Diagnosis:
    whole = diagnosis.to_json()
    scale = 1.0
    while True:
        omitted = Counter(diagnosis.omitted or {})
        trimmed = _Trimmer(scale, secrets, omitted).trim(whole, "")
        # Count bytes as the API server stores them: it writes <, > and & as six bytes each.
        encoded = json.dumps(trimmed, ensure_ascii=False, separators=(",", ":"))
        if len(encoded.encode()) + 5 * sum(map(encoded.count, "<>&")) <= _MOST_BYTES:
            return Diagnosis.model_validate(trimmed | {"omitted": dict(omitted) or None})
        if not _drop_what_only_figures_use(whole):
            scale *= 0.7


def _drop_what_only_figures_use(whole: dict[str, Any]) -> bool:
    """Whether there was anything to drop."""
    paths = (path.split(".") for path in _FIRST_TO_GO)
    dropped = [whole.get(result, {}).pop(name, None) for result, name in paths]
    return any(dropped)


class _Trimmer:
    def __init__(self, scale: float, secrets: Collection[str], omitted: Counter[str]) -> None:
        self._scale, self._secrets, self._omitted = scale, tuple(secrets), omitted
        self._cleaned: dict[tuple[str, int], str] = {}

    def trim(self, value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return {k: self.trim(v, f"{path}.{k}" if path else k) for k, v in value.items()}
        if isinstance(value, list):
            scale = min(1, self._scale * 8) if path in _LAST_TO_GO else self._scale
            cap = max(1, int(_CAPS.get(path, _OTHER_LISTS) * scale))
            if len(value) > cap:
                self._omitted[path] += len(value) - cap
            return [self.trim(item, path) for item in value[:cap]]
        if isinstance(value, str):
            limit = _LONGEST_TEXT if path.rpartition(".")[2] in _PROSE else LONGEST_JOB_ID
            if (value, limit) not in self._cleaned:
                self._cleaned[value, limit] = clean(value, limit, self._secrets)
            return self._cleaned[value, limit]
        return value

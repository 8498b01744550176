"""What a platform answered."""

import contextlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from pydantic_core import from_json

from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason

# A body within the size limit can still parse into gigabytes of tiny objects.
_MOST_VALUES = 3_000_000


@dataclass(frozen=True)
class Reply:
    # Method and path, for messages. Never the query, which may hold a token.
    call: str
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def refuse_too_many_values(self) -> None:
        if len(self.body) > _MOST_VALUES and sum(map(self.body.count, b",[{")) > _MOST_VALUES:
            raise self.malformed(f"more than {_MOST_VALUES:,} values")

    def json(self) -> object:
        self.refuse_too_many_values()
        with contextlib.suppress(ValueError):
            return from_json(self.body)
        # The slower parser also takes a byte order mark, broken bytes, and the half of a surrogate
        # pair that is left when text is cut in the middle of an emoji.
        try:
            parsed = json.loads(self.body.decode("utf-8-sig", errors="replace"))
            return json.loads(json.dumps(parsed, ensure_ascii=False).encode(errors="replace"))
        except RecursionError:
            raise self.malformed("JSON that is nested too deeply") from None
        except ValueError:
            is_html = self.body.lstrip()[:1] == b"<"
            raise self.malformed("an HTML page" if is_html else "malformed JSON") from None

    def json_or_none(self) -> object:
        """For error replies, which a proxy may have written."""
        try:
            return self.json()
        except UnreadableError:
            return None

    def malformed(self, what: str) -> UnreadableError:
        return UnreadableError(Reason.BACKEND_UNREACHABLE, f"{self.call} answered with {what}")

    @property
    def retry_after(self) -> float:
        """Seconds that the platform asks us to wait."""
        try:
            if (value := self.headers.get("Retry-After", "0")).rstrip().endswith("GMT"):
                seconds = (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
            else:
                seconds = float(value)
        except (ValueError, OverflowError):
            return 0
        return max(seconds, 0) if math.isfinite(seconds) else 0

"""What a platform answered."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason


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

    def json(self) -> object:
        text = self.body.decode("utf-8-sig", errors="replace")
        try:
            parsed = json.loads(text)
            if "\\ud" in text or "\\uD" in text:
                # Text that was cut in the middle of an emoji leaves half a pair, which is no text.
                whole = json.dumps(parsed, ensure_ascii=False).encode(errors="replace")
                return json.loads(whole)
            return parsed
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
            if milliseconds := self.headers.get("x-acs-retry-after"):
                seconds = float(milliseconds) / 1000
            elif (value := self.headers.get("Retry-After", "0")).rstrip().endswith("GMT"):
                seconds = (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
            else:
                seconds = float(value)
        except (ValueError, OverflowError):
            return 0
        return max(seconds, 0) if math.isfinite(seconds) else 0

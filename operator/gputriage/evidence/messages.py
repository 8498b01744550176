"""What a platform said about a workload."""

from dataclasses import dataclass
from datetime import datetime

from gputriage.model.findings import OutputQuote, Quote
from gputriage.model.reasons import PendingClass, Reason


@dataclass(frozen=True, slots=True)
class Reading:
    """What a message means for a workload that waits."""

    pending_class: PendingClass
    reason: Reason
    # It comes from an attempt to schedule, and so outdates some earlier messages.
    scheduling: bool = True
    # The resources that it says are short, in lower case.
    short_of: tuple[str, ...] = ()
    # Some nodes were ruled out, and the others are full or down.
    partial_mismatch: bool = False
    # It is about nodes that an autoscaler could add, not those that exist.
    hypothetical: bool = False
    # The one pool that it speaks of, if it names one.
    pool: str | None = None
    # The cause as a clause, where the reason code alone says too little.
    words: str = ""
    # What to do about it.
    step: str = ""
    # It may clear with no change to the workload.
    passes: bool = False


@dataclass(frozen=True, slots=True)
class Message:
    source: str
    text: str = ""
    code: str = ""
    # None for a standing statement, such as a phase message.
    time: datetime | None = None
    warning: bool = True
    # Controllers copy termination messages and log tails into their own messages. So only a
    # collector that knows the writer never sees a job's output may clear this.
    may_hold_output: bool = True
    # Set where the platform states its reason as data. The text is then not parsed.
    reading: Reading | None = None
    # When it was first said.
    since: datetime | None = None
    # The workload's own tenant could have written it.
    can_be_forged: bool = False

    @property
    def quote(self) -> Quote:
        kind = OutputQuote if self.may_hold_output and self.text else Quote
        return kind(source=self.source, text=self.text or self.code)

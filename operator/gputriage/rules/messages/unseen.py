"""Which of a scheduler's reasons our own model of placement cannot check."""

from gputriage.evidence.messages import Reading
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.messages import vocabulary
from gputriage.rules.messages.reader import counted_reasons

_OF_NODES = (Reason.PLACEMENT_MISMATCH, Reason.REQUEST_TOO_LARGE)


def is_about_nodes(text: str, reading: Reading) -> bool:
    return reading.reason in _OF_NODES or bool(counted_reasons(text))


def unseen_reasons(text: str, reading: Reading) -> tuple[Reading, str] | None:
    """What they come to, and their own words. None if the nodes themselves show all of them."""
    counts = counted_reasons(text)
    if not counts:
        is_plain_shortage = reading.pending_class is PendingClass.CAPACITY
        is_checkable = is_plain_shortage or vocabulary.CHECKABLE.search(text[:2048])
        return (
            None
            if is_checkable and not vocabulary.TOPOLOGY.search(text[:2048])
            else (reading, text)
        )
    unseen = [words for words, _ in counts.most_common() if not vocabulary.CHECKABLE.search(words)]
    if not unseen:
        return None
    reason = next((r for r, form in vocabulary.NODE_REASONS if form.search(unseen[0])), None)
    pending_class = PendingClass.SPEC if reason else PendingClass.UNCLASSIFIED
    if reason in (Reason.POOL_FULL, Reason.NODES_UNAVAILABLE):
        pending_class = PendingClass.CAPACITY
    words = ", ".join(f"{counts[each]} {each}" for each in unseen)
    return Reading(pending_class, reason or Reason.UNRECOGNIZED_MESSAGE), words

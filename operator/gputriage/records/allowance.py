"""Keeps a day's diagnoses within a fixed number of bytes, so that no project pushes out another's."""

from collections.abc import Callable, Sequence

from gputriage.model.record import DiagnosisRecord, RecordedJob

_KIB = 1024
# The projects share this much of each day's space in the order in which they need it.
_SHARED_BYTES = 1024 * _KIB
_MOST_FOR_A_PROJECT = 256 * _KIB
# The rest of the day's space gives a little to each project that comes late.
_MOST_BYTES_A_DAY = 1536 * _KIB
_FOR_A_LATE_PROJECT = 16 * _KIB
# What the API server adds to an object: its uid, its times and its managed fields.
_SERVERS_BYTES = 600
# `history` lists this many jobs, so these stay however old they are.
_COSTLIEST_KEPT = 20

# A job's row in a record, and its line of the record's data.
Entry = tuple[RecordedJob, bytes]


def stored_size(record: DiagnosisRecord) -> int:
    return len(record.model_dump_json(exclude_none=True)) + _SERVERS_BYTES


def allowance(own: int, of_others: int) -> int:
    """How many bytes a project's record may take. What a project has, it keeps."""
    shared = min(_MOST_FOR_A_PROJECT, _SHARED_BYTES - of_others)
    late = min(_FOR_A_LATE_PROJECT, _MOST_BYTES_A_DAY - of_others)
    return max(own, shared, late)


def fitted(
    entries: Sequence[Entry], most_bytes: int, build: Callable[[Sequence[Entry]], DiagnosisRecord]
) -> DiagnosisRecord | None:
    """The record of as many entries as fit, oldest first. None if not even one does."""
    by_worth = _most_worth_keeping_first(entries)
    while by_worth:
        record = build(sorted(by_worth, key=lambda entry: entry[0].taken))
        size = stored_size(record)
        if size <= most_bytes:
            return record
        by_worth = by_worth[: min(len(by_worth) - 1, len(by_worth) * most_bytes // size)]
    return None


def _most_worth_keeping_first(entries: Sequence[Entry]) -> list[Entry]:
    newest_first = sorted(entries, key=lambda entry: entry[0].taken)[::-1]
    by_loss = sorted(newest_first, key=lambda entry: -(entry[0].lost_gpu_hours or 0))
    # In a small record, the costliest must leave room for the newest.
    costliest = {row.uid for row, _ in by_loss[: min(_COSTLIEST_KEPT, len(entries) // 2)]}
    return sorted(newest_first, key=lambda entry: entry[0].uid not in costliest)

"""Events and conditions, as messages."""

from datetime import UTC, datetime

from gputriage.backends import wire
from gputriage.backends.events import event_message
from gputriage.backends.kubernetes.api import KubernetesApi, in_namespace
from gputriage.backends.wire import Row
from gputriage.evidence.messages import Message

SCHEDULED = "condition PodScheduled"

_LONG_AGO = datetime(1971, 1, 1, tzinfo=UTC)


async def events_about(
    api: KubernetesApi, namespace: str, name: str, uid: str
) -> tuple[Message, ...]:
    """Oldest first. Not those of an earlier object of the same name."""
    query = {"fieldSelector": f"involvedObject.name={name}"}
    rows = api.walk(in_namespace("/api/v1", namespace, "events"), query)
    events = [
        _event(row) async for row in rows if wire.text(row, "involvedObject", "uid") in (uid, "")
    ]
    return tuple(sorted(events, key=lambda event: event.time or _LONG_AGO))


def _event(row: Row) -> Message:
    time = (
        wire.moment(row, "series", "lastObservedTime")
        or wire.moment(row, "lastTimestamp")
        or wire.moment(row, "eventTime")
        or wire.moment(row, "metadata", "creationTimestamp")
    )
    return event_message(
        wire.text(row, "reason"), wire.text(row, "message"), wire.text(row, "type"), time
    )


def _from_a_scheduler(source: str, text: str, code: str = "") -> Message:
    return Message(source, text, code, may_hold_output=False)


def why_unscheduled(pod: Row) -> tuple[Message, ...]:
    if gates := [wire.text(gate, "name") for gate in wire.rows(pod, "spec", "schedulingGates")]:
        return (_from_a_scheduler(SCHEDULED, f"held by the scheduling gates {', '.join(gates)}"),)
    return tuple(
        _from_a_scheduler(
            SCHEDULED, wire.text(condition, "message"), wire.text(condition, "reason")
        )
        for condition in wire.rows(pod, "status", "conditions")
        if (condition.get("type"), condition.get("status")) == ("PodScheduled", "False")
        # With its gates gone, this only shows that the scheduler has not looked at it since.
        and condition.get("reason") != "SchedulingGated"
    )


def was_just_ungated(pod: Row) -> bool:
    reasons = (condition.get("reason") for condition in wire.rows(pod, "status", "conditions"))
    return "SchedulingGated" in reasons and not wire.rows(pod, "spec", "schedulingGates")


def why_group_waits(group: Row) -> tuple[Message, ...]:
    """From a PodGroup of KAI, Run:ai or Volcano."""
    found = []
    for condition in wire.rows(group, "status", "schedulingConditions"):
        for entry in wire.rows(condition, "reasons") or [condition]:
            code = wire.text(entry, "reason") or wire.text(condition, "type")
            found.append(_from_a_scheduler("PodGroup", wire.text(entry, "message"), code))
    for condition in wire.rows(group, "status", "conditions"):
        if (condition.get("type"), condition.get("status")) == ("Unschedulable", "True"):
            found.append(
                _from_a_scheduler("PodGroup", wire.text(condition, "message"), "Unschedulable")
            )
    return tuple(found)

"""A pod's priority, and whether it may preempt others."""

from gputriage.backends import wire


def priority_of(pod: object) -> int | None:
    """It may be negative. A template has none until admission has resolved its PriorityClass."""
    return wire.signed(pod, "spec", "priority")


def preempts_on_its_own(pod: object) -> bool:
    """The pods of a native PodGroup preempt as a group, by other rules."""
    is_barred = wire.text(pod, "spec", "preemptionPolicy") == "Never"
    return not (is_barred or wire.dig(pod, "spec", "schedulingGroup"))

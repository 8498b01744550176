"""Guesses whether a node condition that `node_agents` does not know states a fault.

Kubernetes does not say which status of a condition is the bad one, so this goes by the words of its
type and reason. Being a guess, it can keep a node from being called healthy, but never makes the
node faulty.
"""

from enum import Enum, auto
from functools import lru_cache

from gputriage import lazy_re

# These are read elsewhere.
_KUBERNETES_OWN = lazy_re.compile(
    r"Ready|(?:Node)?NotReady|(?:Memory|Disk|PID)Pressure|NetworkUnavailable|OutOfDisk"
)
_PLANNED_WORK = lazy_re.compile(r"Scheduled|Maintenance|Deprecat|Update|Upgrade")
_WORD = lazy_re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_TROUBLE = lazy_re.compile(
    r"\b(?:problems?|issues?|err|errors?|fail\w*|fault\w*|fatal|critical|unhealthy|broken|bad"
    r"|lost|missing|fallen|down|offline|degrad\w+|corrupt\w*|hung|stuck|deadlock|unavailable"
    r"|unreachable|unresponsive|inactive|abnormal|flapping|throttl\w+|pressure|exhausted"
    r"|read ?only|mismatch|straggler|overheat\w*)\b"
)
_SOUNDNESS = lazy_re.compile(
    r"\b(?:ready|healthy|ok|available|reachable|pass|passed|passing|normal|functioning|working"
    r"|success\w*|succeeded|up$)\b"
)
_NEGATION = lazy_re.compile(r"\b(?:no|not|free)\b")
_HARDWARE_OR_HEALTH = lazy_re.compile(
    r"(?i:gpu|nvidia|nvlink|nvswitch|dcgm|infiniband|rdma|neuron|accelerator|hardware|health)"
    r"|X[Ii][Dd]|ECC|Ecc|PCI|Pci|[NT]PU|[NT]pu"
)


class _Sense(Enum):
    BAD = auto()
    GOOD = auto()


@lru_cache(maxsize=1024)
def may_state_a_fault(kind: str, status: str, reason: str) -> bool:
    sense = _sense_of(kind)
    if _KUBERNETES_OWN.fullmatch(kind) or (_PLANNED_WORK.search(kind) and sense is not _Sense.BAD):
        return False
    if sense:
        return status != ("False" if sense is _Sense.BAD else "True")
    if sense := _sense_of(reason):
        return sense is _Sense.BAD
    # With no telling word, follow node-problem-detector's convention that False is healthy.
    return status != "False" and _HARDWARE_OR_HEALTH.search(kind) is not None


def _sense_of(name: str) -> _Sense | None:
    """Whether a name such as GpuNotReady describes a good or a bad state."""
    words = " ".join(_WORD.findall(name)).lower()
    is_negated = _NEGATION.search(words) is not None
    if _TROUBLE.search(words):
        return _Sense.GOOD if is_negated else _Sense.BAD
    if _SOUNDNESS.search(words):
        return _Sense.BAD if is_negated else _Sense.GOOD
    return None

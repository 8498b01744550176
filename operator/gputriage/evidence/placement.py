"""What a pod asks of a node."""

from dataclasses import dataclass
from enum import IntEnum, auto


@dataclass(frozen=True, slots=True)
class Taint:
    key: str
    effect: str
    value: str = ""


@dataclass(frozen=True, slots=True)
class Toleration:
    key: str = ""
    operator: str = "Equal"
    value: str = ""
    effect: str = ""


@dataclass(frozen=True, slots=True)
class LabelRule:
    key: str
    operator: str
    values: tuple[str, ...] = ()


# A node must pass every rule of at least one term.
Affinity = tuple[tuple[LabelRule, ...], ...]


def describe_affinity(affinity: Affinity) -> str:
    return "node affinity " + " or ".join(
        " and ".join(f"{r.key} {r.operator} {','.join(r.values)}".strip() for r in term)
        for term in affinity
    )


@dataclass(frozen=True, slots=True)
class Pin:
    """One thing that narrows a pod's nodes. It may go only where all of its pins allow."""

    # As the subject of a sentence, such as "its node selector".
    origin: str
    # With no term, it allows no node.
    terms: Affinity
    is_volume: bool = False


@dataclass(frozen=True, slots=True)
class HostPort:
    number: int
    protocol: str = "TCP"
    # Empty for every address.
    address: str = ""


class Unit(IntEnum):
    """Coarsest first. Different units are never added up."""

    CARD = auto()
    SLICE = auto()
    SHARE = auto()


@dataclass(frozen=True, slots=True)
class Accelerator:
    """One form in which GPUs are offered."""

    resource: str
    vendor: str
    unit: Unit = Unit.CARD
    # What to call one of them, if not by the resource's name.
    noun: str = ""


@dataclass(frozen=True, slots=True)
class PodRequest:
    """What one unplaced pod asks of a node."""

    gpus: float | None
    # It asks for an amount of GPU memory; `gpus` is then the whole devices that surely hold it.
    by_memory: bool = False
    tolerations: tuple[Toleration, ...] | None = ()
    affinity: Affinity = ()
    # Every resource that it asks for, CPU and memory included, where the platform shows that.
    needs: tuple[tuple[str, float], ...] = ()
    # Those of them that are GPUs.
    accelerators: tuple[Accelerator, ...] = ()
    pins: tuple[Pin, ...] = ()
    ports: tuple[HostPort, ...] = ()
    # In words, its constraints that none of these fields express.
    unchecked: tuple[str, ...] = ()

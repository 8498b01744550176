"""What a pod asks of a node."""

from dataclasses import dataclass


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
class PodRequest:
    """What one unplaced pod asks of a node."""

    gpus: float | None
    # It asks for an amount of GPU memory; `gpus` is then the whole devices that surely hold it.
    by_memory: bool = False
    tolerations: tuple[Toleration, ...] | None = ()
    affinity: Affinity = ()
    # Every resource that it asks for, CPU and memory included, where the platform shows that.
    needs: tuple[tuple[str, float], ...] = ()

"""The one way in which the cluster's objects are listed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from gputriage.backends import wire
from gputriage.backends.kubernetes.api import KubernetesApi
from gputriage.backends.wire import Row
from gputriage.transport.sharing import Shared, once_a_look

T = TypeVar("T")

# Bulk that no rule reads, and the places where a job keeps its secrets.
_NEVER_KEPT = frozenset(
    {
        "managedFields", "kubectl.kubernetes.io/last-applied-configuration", "env", "envFrom",
        "command", "args", "entrypoint", "runtimeEnvYAML", "volumeMounts", "securityContext",
        "lifecycle", "livenessProbe", "readinessProbe", "startupProbe", "projected",
    }
)  # fmt: skip
# A label may be called "env" too.
_LABELS = ("labels", "matchLabels", "nodeSelector", "nodeLabels")
# What reading an object of the wrong shape raises.
MALFORMED = (TypeError, ValueError, AttributeError, LookupError, ArithmeticError, RecursionError)


def trimmed(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: item if key in _LABELS else trimmed(item)
            for key, item in value.items()
            if key not in _NEVER_KEPT
        }
    return [trimmed(each) for each in value] if isinstance(value, list) else value


@dataclass(frozen=True)
class View(Generic[T]):
    """One resource, and as much of each object as is worth keeping. None drops the object."""

    group: str
    plural: str
    keep: Callable[[Row], T | None]
    is_namespaced: bool = True
    # Selectors.
    fields: str = ""
    labels: str = ""

    @property
    def is_built_in(self) -> bool:
        return "." not in self.group or self.group.endswith(".k8s.io")

    def __str__(self) -> str:
        return self.plural if self.is_built_in else f"{self.plural}.{self.group}"


@dataclass(frozen=True)
class Listing(Generic[T]):
    items: list[T]
    # The names of the objects that could not be understood.
    malformed: list[str]


class Store:
    def __init__(self, api: KubernetesApi) -> None:
        self.api = api
        self._lists: Shared[Listing[Any]] = Shared(seconds=0)

    async def list(self, view: View[T], namespace: str = "") -> Listing[T]:
        """Empty if the resource is not installed. One answer lists a resource only once."""
        namespace = namespace if view.is_namespaced else ""

        async def read() -> Listing[T]:
            found: Listing[T] = Listing([], [])
            selectors = {"fieldSelector": view.fields, "labelSelector": view.labels}
            query = {key: value for key, value in selectors.items() if value}
            async for row in self.api.walk_served(view.group, view.plural, namespace, query):
                try:
                    if (item := view.keep(row)) is not None:
                        found.items.append(item)
                except MALFORMED:
                    found.malformed.append(wire.text(row, "metadata", "name"))
            return found

        key = (self, view, namespace)
        return await once_a_look(key, lambda: self._lists.get(key, read))

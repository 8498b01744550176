"""Matches an exporter's host names to nodes. Either may be the short form of the other."""

from collections import Counter
from collections.abc import Iterable


class Hosts:
    def __init__(self, nodes: Iterable[str]) -> None:
        self._nodes = set(nodes)
        times = Counter(map(_short, self._nodes))
        self._by_short = {_short(node): node for node in self._nodes if times[_short(node)] == 1}

    def node_of(self, host: str) -> str | None:
        if host in self._nodes:
            return host
        node = self._by_short.get(_short(host))
        # Two full names that differ are two machines.
        return None if node is None or ("." in node and "." in host) else node


def _short(name: str) -> str:
    first = name.partition(".")[0]
    return name if first.isdigit() else first.lower()

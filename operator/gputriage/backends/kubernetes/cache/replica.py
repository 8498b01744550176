"""A trimmed copy of one resource's objects, in each of its views."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from gputriage.backends.kubernetes.cache.items import Item
from gputriage.backends.kubernetes.cache.views import MALFORMED, Listing, View

# A callback that is given a view, and the view's old and new value of an object, or None.
OnChange = Callable[[View[Any], Any, Any], None]
# An object's resourceVersion, and then what each view keeps of it.
_Entry = tuple[Any, ...]
# Entries by namespace and then by name.
Entries = dict[str, dict[str, _Entry]]

_NOT_UNDERSTOOD = object()


class Replica:
    def __init__(self, views: Sequence[View[Any]], on_change: OnChange) -> None:
        self._views, self._on_change = views, on_change
        self._selectors = [_selector(view.fields) for view in views]
        self._entries: Entries = {}
        self._is_filled = False
        # Cached listings by namespace and view. A change in a namespace drops its listings.
        self._listings: dict[str, dict[int, Listing[Any]]] = {}

    def collect(self, item: Item, into: Entries) -> None:
        """Adds a listed object. An unchanged one reuses its present entry, to save memory."""
        namespace, name = _key(item)
        known = self._entries.get(namespace, {}).get(name)
        is_same = known and known[0] == item.text("metadata", "resourceVersion")
        if entry := known if is_same else self._entry(item):
            into.setdefault(namespace, {})[name] = entry

    def swap(self, entries: Entries) -> None:
        before, self._entries, self._listings = self._entries, entries, {}
        for namespace in before.keys() | entries.keys():
            old, new = before.get(namespace, {}), entries.get(namespace, {})
            for name in old.keys() | new.keys():
                if old.get(name) is not new.get(name):
                    # The first list reports each object as unchanged, since it is only new to us.
                    self._notify((old if self._is_filled else new).get(name), new.get(name))
        self._is_filled = True

    def apply(self, item: Item, *, is_deleted: bool) -> None:
        namespace, name = _key(item)
        named = self._entries.setdefault(namespace, {})
        old, new = named.get(name), None if is_deleted else self._entry(item)
        if new:
            named[name] = new
        elif old:
            del named[name]
        if not named:
            del self._entries[namespace]
        if old or new:
            self._listings.pop(namespace, None)
            self._notify(old, new)

    def listing(self, view: View[Any], namespace: str, name: str = "") -> Listing[Any]:
        """The view's objects, in the order in which the API server lists them."""
        column, whole = self._views.index(view) + 1, Listing[Any]([], [])
        for each in [namespace] if namespace else sorted(self._entries, key=lambda n: n + "/"):
            if (named := self._entries.get(each)) is None:
                continue
            cached = self._listings.setdefault(each, {})
            if name:
                part = _listed(named, [name] if name in named else [], column)
            elif column in cached:
                part = cached[column]
            else:
                part = cached[column] = _listed(named, sorted(named), column)
            whole.items.extend(part.items)
            whole.malformed.extend(part.malformed)
        return whole

    def _entry(self, item: Item) -> _Entry | None:
        kept = [
            _kept(view, item) if selects(item) else None
            for view, selects in zip(self._views, self._selectors, strict=True)
        ]
        if all(each is None for each in kept):
            return None
        return (item.text("metadata", "resourceVersion"), *kept)

    def _notify(self, old: _Entry | None, new: _Entry | None) -> None:
        for column, view in enumerate(self._views, 1):
            before, after = (
                entry[column] if entry and entry[column] is not _NOT_UNDERSTOOD else None
                for entry in (old, new)
            )
            self._on_change(view, before, after)


def _key(item: Item) -> tuple[str, str]:
    return sys.intern(item.text("metadata", "namespace")), item.text("metadata", "name")


def _kept(view: View[Any], item: Item) -> object:
    try:
        return view.kept_of(item)
    except MALFORMED:
        return _NOT_UNDERSTOOD


def _listed(named: dict[str, _Entry], names: list[str], column: int) -> Listing[Any]:
    found = Listing[Any]([], [])
    for name in names:
        if (item := named[name][column]) is _NOT_UNDERSTOOD:
            found.malformed.append(name)
        elif item is not None:
            found.items.append(item)
    return found


def _selector(fields: str) -> Callable[[Item], bool]:
    terms = [
        (key.removesuffix("!").split("."), value, not key.endswith("!"))
        for key, _, value in (term.partition("=") for term in fields.split(",") if term)
    ]
    return lambda item: all((item.text(*path) == v) is equal for path, v, equal in terms)

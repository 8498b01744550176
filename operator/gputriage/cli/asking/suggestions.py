"""The names that a shell is offered."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from gputriage.backends.base import Environment
from gputriage.cli.asking.installation import Installation, installation_at
from gputriage.cli.asking.locally import local_at
from gputriage.cli.asking.place import Place
from gputriage.cli.given_files import read_given
from gputriage.registry import QUESTIONS
from gputriage.transport.kube_login import context_names

# The flags so far, by their parameters' names.
Typed = Mapping[str, Any]

_TIMEOUT_SECONDS = 3


def questions(typed: Typed, incomplete: str) -> list[str]:
    before = [each for each in typed.get("what") or () if each != incomplete]
    if len(before) > 1 or "/" in "".join(before):
        return []
    names = _quietly(_workloads, typed)
    if before:
        return [name.partition("/")[2] for name in names if name.startswith(f"{before[0]}/")]
    if "/" in incomplete:
        return names
    kinds = (f"{name.partition('/')[0]}/" for name in names)
    return sorted({*kinds, *(word for question in QUESTIONS for word in question.words)})


def namespaces(typed: Typed) -> list[str]:
    async def read(place: Place) -> list[str]:
        async with place.kube() as kube:
            listed = json.loads(await kube.call("GET", "/api/v1/namespaces"))
        return [each["metadata"]["name"] for each in listed["items"]]

    return _quietly(read, typed)


def contexts(typed: Typed) -> list[str]:
    async def read(place: Place) -> list[str]:
        return context_names(place.kubeconfig)

    return _quietly(read, typed)


async def _workloads(place: Place) -> list[str]:
    local = await local_at(place, await installation_at(place) if place.backend else Installation())
    spec = local.backend.spec
    backend = local.open(spec, Environment(local.manifests.read_secret, spec.requests_per_second))
    try:
        source = backend.sources.names
        return list(await source.list_names(await local.usual_project() or "")) if source else []
    finally:
        await backend.close()


def _quietly(read: Callable[[Place], Awaitable[list[str]]], typed: Typed) -> list[str]:
    async def in_time() -> list[str]:
        names = [each for each in typed.get("files") or () if each != "-"]
        place = Place(**flags, files=read_given(names, may_be_a_dry_run=False))
        return await asyncio.wait_for(read(place), _TIMEOUT_SECONDS)

    flags: dict[str, Any] = {
        name: typed.get(name) for name in ("kubeconfig", "context", "namespace", "backend")
    }
    with contextlib.suppress(Exception):
        return asyncio.run(in_time())
    return []

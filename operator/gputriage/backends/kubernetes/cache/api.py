"""Reads from the Kubernetes API, through the same read-only transport as any platform."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from functools import partial
from typing import Any
from urllib.parse import urlencode

from yarl import URL

from gputriage.backends import wire
from gputriage.backends.base import Environment, HttpNotFoundError
from gputriage.backends.kubernetes.cache.items import Item, page_in
from gputriage.backends.wire import Row
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.client import Transport
from gputriage.transport.kube_login import KubeError, KubeLogin
from gputriage.transport.kube_paging import pages
from gputriage.transport.prefetch import one_ahead
from gputriage.transport.reply import Reply
from gputriage.transport.sharing import Shared
from gputriage.transport.watching import follow

Query = Mapping[str, str | int]
# A callback that is given a list's path and one page of the list.
OnPage = Callable[[str, Row], None]

_HEADERS = {"Accept": "application/json, */*"}
_PAGE_SIZE = 500
_MOST_PAGES = 1000
# The reader gives way after this many objects, so that the next page is received meanwhile.
_ITEMS_A_TURN = 50


class OutdatedError(Exception):
    """The server no longer has the history that a watch needs to resume."""


def in_namespace(prefix: str, namespace: str, plural: str) -> str:
    return (
        f"{prefix}/namespaces/{wire.segment(namespace)}/{plural}"
        if namespace
        else f"{prefix}/{plural}"
    )


class KubernetesApi:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._lock = asyncio.Lock()
        self._connection: tuple[KubeLogin, Transport] | None = None
        self._discovery: Shared[Any] = Shared(seconds=5)

    async def close(self) -> None:
        await self._discovery.close()
        if self._connection:
            await self._connection[1].close()

    @property
    def is_retired(self) -> bool:
        return self._environment.is_retired()

    async def host(self) -> str:
        login, _ = await self._connect()
        return str(URL(login.server).host_port_subcomponent)

    async def _connect(self) -> tuple[KubeLogin, Transport]:
        async with self._lock:
            if self._connection is None:
                try:
                    login = await self._environment.log_in()
                except KubeError as error:
                    raise UnreadableError(Reason.AUTHENTICATION_FAILED, str(error)) from None
                transport = Transport(
                    requests_per_second=self._environment.requests_per_second,
                    login=login,
                    limits=self._environment.limits,
                    calls=self._environment.calls,
                )
                self._connection = (login, transport)
            return self._connection

    async def get(self, path: str, query: Query | None = None) -> Reply:
        reply = await self._send(
            path, query, lambda via, url, headers: via.get(url, lambda: headers)
        )
        self._environment.note_reply(reply)
        if not reply.ok:
            raise _refusal(reply)
        return reply

    async def watch(self, path: str, query: Query, take: Callable[[Reply], None]) -> None:
        """Hands over each event until the server ends the watch. The caller sets the deadline."""
        query = {**query, "watch": "true", "allowWatchBookmarks": "true"}
        reply = await self._send(path, query, partial(follow, take=take))
        if reply.status == 410:
            raise OutdatedError
        if reply.status == 405:
            raise UnreadableError(Reason.PERMISSION_DENIED, f"{path} cannot be watched")
        if not reply.ok:
            raise _refusal(reply)

    async def _send(
        self,
        path: str,
        query: Query | None,
        send: Callable[[Transport, URL, Mapping[str, str]], Awaitable[Reply]],
    ) -> Reply:
        login, transport = await self._connect()
        url = URL(login.server + path + (f"?{urlencode(query)}" if query else ""), encoded=True)
        try:
            return await login.call(lambda: send(transport, url, _HEADERS))
        except KubeError as error:
            raise UnreadableError(Reason.AUTHENTICATION_FAILED, str(error)) from None

    async def read(self, path: str) -> Row | None:
        try:
            reply = await self.get(path)
        except HttpNotFoundError:
            return None
        if not isinstance(found := reply.json(), dict):
            raise reply.malformed("no object")
        return found

    async def walk(
        self, path: str, query: Query | None = None, on_page: OnPage | None = None
    ) -> AsyncGenerator[Item, None]:
        """Yields a list's objects while its next page is fetched. Close it if you stop early."""
        fetched = 0

        async def fetch(paging: Mapping[str, str]) -> Row:
            nonlocal fetched
            fetched += 1
            if fetched > _MOST_PAGES:
                raise UnreadableError(
                    Reason.EVIDENCE_MISSING, f"{path} has over {_MOST_PAGES} pages"
                )
            return page_in(await self.get(path, {**(query or {}), **paging}))

        async with aclosing(one_ahead(pages(fetch, _PAGE_SIZE))) as listed:
            async for page in listed:
                if on_page:
                    on_page(path, page)
                for number, item in enumerate(page["items"], 1):
                    yield item
                    if number % _ITEMS_A_TURN == 0:
                        await asyncio.sleep(0)

    async def walk_served(
        self,
        group: str,
        plural: str,
        namespace: str = "",
        query: Query | None = None,
        on_page: OnPage | None = None,
    ) -> AsyncGenerator[Item, None]:
        """Lists in the server's preferred API version. Yields nothing if the CRD is not installed."""
        for prefix in await self._prefixes(group):
            path = in_namespace(prefix, namespace, plural)
            try:
                async with aclosing(self.walk(path, query, on_page)) as items:
                    async for item in items:
                        yield item
            except HttpNotFoundError:
                continue
            except UnreadableError as error:
                # To a user with no right to it, a resource that does not exist also answers 403.
                is_refusal = error.reason is Reason.PERMISSION_DENIED
                if is_refusal and "." in group and not await self._offers(prefix, plural):
                    continue
                raise
            return

    async def has_group(self, group: str) -> bool:
        return bool(await self._prefixes(group))

    async def resources(self, prefix: str) -> list[Row]:
        """What the server offers under a path such as /apis/batch/v1."""
        return wire.rows(await self._discovery.get(prefix, lambda: self.read(prefix)), "resources")

    async def _offers(self, prefix: str, plural: str) -> bool:
        return any(each.get("name") == plural for each in await self.resources(prefix))

    async def _prefixes(self, group: str) -> list[str]:
        if not group:
            return ["/api/v1"]
        versions = (await self._discovery.get("groups", self._groups)).get(group, ())
        return [f"/apis/{wire.segment(group)}/{wire.segment(version)}" for version in versions]

    async def _groups(self) -> dict[str, list[str]]:
        return {
            wire.text(group, "name"): [
                wire.text(v, "version") for v in wire.rows(group, "versions")
            ]
            for group in wire.rows((await self.get("/apis")).json(), "groups")
        }


def _refusal(reply: Reply) -> UnreadableError:
    words = wire.text(reply.json_or_none(), "message")[:2000]
    message = f"{reply.call} answered HTTP {reply.status}" + (f": {words}" if words else "")
    if reply.status == 404:
        return HttpNotFoundError(Reason.EVIDENCE_MISSING, message)
    reasons = {
        400: Reason.EVIDENCE_MISSING,
        401: Reason.AUTHENTICATION_FAILED,
        403: Reason.PERMISSION_DENIED,
    }
    return UnreadableError(reasons.get(reply.status, Reason.BACKEND_UNREACHABLE), message)

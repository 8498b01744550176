"""A login: it keeps the user's identity fresh, and opens sessions whose requests carry it."""

import asyncio
import base64
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from gputriage.transport.guard import GuardedResolver, refuse_metadata_host
from gputriage.transport.kube_login.errors import KubeError, SettingError
from gputriage.transport.kube_login.identity import Identity, identity_for
from gputriage.transport.kube_login.proxies import proxy_for
from gputriage.transport.kube_login.target import Impersonation, LoginTarget, choose, files_named
from gputriage.transport.reply import Reply
from gputriage.transport.system_trust import system_trust

# A failed login is remembered this long, so that queued calls do not each open a browser.
_RETRY_SECONDS = 5


async def log_in(
    kubeconfig: str | None = None,
    context: str | None = None,
    acting_as: Impersonation | None = None,
) -> "KubeLogin":
    """Takes kubectl's flags. No plugin runs until the first call."""
    try:
        return KubeLogin(choose(kubeconfig, context, acting_as or Impersonation()))
    except SettingError as error:
        raise _cannot_log_in(files_named(kubeconfig), error) from None


def _cannot_log_in(origin: str, why: SettingError) -> KubeError:
    return KubeError(f"cannot log in to Kubernetes with {origin}: {why}")


class KubeLogin:
    def __init__(self, target: LoginTarget) -> None:
        self.server = str(target.server).rstrip("/")
        self.namespace = target.namespace
        self.proxy = proxy_for(target.server, target.cluster.proxy_url)
        self._target = target
        self._lock = asyncio.Lock()
        self._identity: Identity | None = None
        self._failure: SettingError | None = None
        self._retry_at = 0.0

    async def call(self, send: Callable[[], Awaitable[Reply]]) -> Reply:
        """Runs `send`, which uses one of our sessions, and once more with new credentials on a 401.

        Credentials are fetched before `send`, so that a slow plugin does not use up its deadline.
        """
        identity = await self._fresh_identity()
        reply = await send()
        if reply.status != 401:
            return reply
        await self._fresh_identity(refused=identity)
        return await send()

    async def _fresh_identity(self, refused: Identity | None = None) -> Identity:
        async with self._lock:
            held = self._identity
            if held and held is not refused and time.time() < held.good_until:
                return held
            if self._failure is None or time.monotonic() >= self._retry_at:
                if held or self._failure:
                    self._target = self._target.reread()
                try:
                    self._identity, self._failure = await identity_for(self._target), None
                    return self._identity
                except SettingError as error:
                    self._failure, self._retry_at = error, time.monotonic() + _RETRY_SECONDS
            raise _cannot_log_in(self._target.origin, self._failure)

    def open_session(
        self, headers: Mapping[str, str], timeout: aiohttp.ClientTimeout
    ) -> aiohttp.ClientSession:
        """Opens a session whose requests carry the identity that the latest `call` used."""
        request_settings = self._request_settings

        class Request(aiohttp.ClientRequest):
            def __init__(self, method: str, url: URL, **given: Any) -> None:
                super().__init__(method, url, **given | request_settings(given["headers"], url))

        return aiohttp.ClientSession(
            connector=self._connector(),
            request_class=Request,
            headers=headers,
            timeout=timeout,
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    def _connector(self) -> aiohttp.BaseConnector:
        if self.proxy and self.proxy.scheme.startswith("socks"):
            # Imported here, since few logins need its library.
            from gputriage.transport.kube_login.socks import SocksConnector

            return SocksConnector(self.proxy)
        return aiohttp.TCPConnector(resolver=GuardedResolver(), limit=0)

    def _request_settings(self, given: Mapping[str, str], url: URL) -> dict[str, Any]:
        server, cluster = self._target.server, self._target.cluster
        if self._identity is None:
            raise RuntimeError("a request was made before the login's first call")
        if (url.scheme, url.host, url.port) != (server.scheme, server.host, server.port):
            # Kopf follows redirects, and the credentials are for one server alone.
            raise aiohttp.InvalidURL(url.origin(), "not the API server")
        for address in (server, self.proxy or server):
            refuse_metadata_host(address.host or "")

        headers = CIMultiDict(given)
        headers.extend(self._identity.headers)
        if cluster.disable_compression:
            headers["Accept-Encoding"] = "identity"
        settings: dict[str, Any] = {"headers": headers}
        if self._identity.tls:
            settings["ssl"] = self._identity.tls
            settings["server_hostname"] = cluster.tls_server_name or None
        elif self.proxy and self.proxy.scheme == "https":
            settings["ssl"] = system_trust()
        if self.proxy and not self.proxy.scheme.startswith("socks"):
            # The password goes in a header, because aiohttp's errors quote the proxy's address.
            settings["proxy"] = self.proxy.with_user(None)
            if self._identity.tls:
                settings["proxy_headers"] = _proxy_authorization(self.proxy)
            else:
                headers.extend(_proxy_authorization(self.proxy))
        return settings


def _proxy_authorization(proxy: URL) -> dict[str, str]:
    if not (proxy.user or proxy.password):
        return {}
    pair = f"{proxy.user or ''}:{proxy.password or ''}"
    return {"Proxy-Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}

"""Prometheus's query API."""

import base64
import math
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from yarl import URL

from gputriage.backends import wire
from gputriage.backends.base import Environment
from gputriage.backends.credentials import read_credentials
from gputriage.model.backend import PrometheusSpec
from gputriage.model.findings import Gap, UnreadableError, minor_gap
from gputriage.model.reasons import Reason
from gputriage.transport.client import Transport, trusting
from gputriage.transport.reply import Reply

SOURCE = "prometheus"

Labels = Mapping[str, str]

_REQUESTS_PER_SECOND = 50
# Of the 20 queries that Prometheus runs at once for all its users.
_CONNECTIONS = 8
# Prometheus's own limit. A scan goes on after its caller has stopped waiting.
_LONGEST_QUERY_SECONDS = 120
_LONGEST_QUOTE = 2000
_SECRET_KEYS = dict.fromkeys(("token", "username", "password"), "")
_REFUSALS = {401: Reason.AUTHENTICATION_FAILED, 403: Reason.PERMISSION_DENIED}


@dataclass(frozen=True)
class Result:
    rows: list[wire.Row]
    # Not empty if it may be partial.
    gaps: tuple[Gap, ...]

    def values(self) -> list[tuple[Labels, float]]:
        """Of an instant query."""
        try:
            found = [(row["metric"], float(row["value"][1])) for row in self.rows]
        except (LookupError, TypeError, ValueError):
            raise _not_samples() from None
        return [each for each in found if math.isfinite(each[1])]

    def series(self) -> list[tuple[Labels, list[tuple[float, float]]]]:
        """Of a range query: the times and values."""
        try:
            return [(row["metric"], _points(row["values"])) for row in self.rows]
        except (LookupError, TypeError, ValueError):
            raise _not_samples() from None


def _points(pairs: Iterable[tuple[float, str]]) -> list[tuple[float, float]]:
    points = ((float(time), float(value)) for time, value in pairs)
    return [point for point in points if math.isfinite(point[1])]


def _not_samples() -> UnreadableError:
    return UnreadableError(Reason.BACKEND_UNREACHABLE, "Prometheus answered with malformed samples")


def gap(message: str) -> Gap:
    return minor_gap(SOURCE, message)


class PrometheusApi:
    def __init__(self, spec: PrometheusSpec, environment: Environment) -> None:
        self._spec, self._environment = spec, environment
        self._credentials: deque[str] = deque(maxlen=8)

    @property
    def secrets(self) -> Collection[str]:
        return (*self._credentials, *self._spec.headers.values())

    @cached_property
    def _transport(self) -> Transport:
        """Its own, and made late: neither its limits nor a bad caBundle may stop the platform."""
        limits = replace(
            self._environment.limits,
            call_seconds=_LONGEST_QUERY_SECONDS,
            attempts=min(2, self._environment.limits.attempts),
            connections=_CONNECTIONS,
        )
        tls = trusting(self._spec.ca_bundle) if self._spec.ca_bundle else None
        return Transport(requests_per_second=_REQUESTS_PER_SECOND, tls=tls, limits=limits)

    async def close(self) -> None:
        if "_transport" in vars(self):
            await self._transport.close()

    async def query(self, query: str, time: int) -> Result:
        return await self._get("query", {"query": query, "time": time})

    async def query_range(self, query: str, start: int, end: int, step: int) -> Result:
        return await self._get(
            "query_range", {"query": query, "start": start, "end": end, "step": step}
        )

    async def _get(self, endpoint: str, parameters: Mapping[str, str | int]) -> Result:
        url = URL(f"{self._spec.url.rstrip('/')}/api/v1/{endpoint}").with_query(parameters)
        try:
            headers = self._spec.headers | await self._authorization()
            return _result(await self._transport.get(url, lambda: headers))
        except UnreadableError as error:
            raise UnreadableError(error.reason, f"Prometheus: {error.message}") from None

    async def _authorization(self) -> dict[str, str]:
        if not (name := self._spec.secret_name):
            return {}
        keys = await read_credentials(
            self._environment.read_secret, name, _SECRET_KEYS, optional=_SECRET_KEYS
        )
        if keys["token"]:
            scheme, credential = "Bearer", keys["token"]
        elif keys["username"] and keys["password"]:
            pair = f"{keys['username']}:{keys['password']}"
            scheme, credential = "Basic", base64.b64encode(pair.encode()).decode()
        else:
            raise UnreadableError(
                Reason.AUTHENTICATION_FAILED,
                f"the Secret {name} needs the key token, or the keys username and password",
            )
        self._credentials.extend({credential, keys["password"]} - {"", *self._credentials})
        return {"Authorization": f"{scheme} {credential}"}


def _result(reply: Reply) -> Result:
    if not reply.ok:
        words = _quoted(wire.text(reply.json_or_none(), "error"))
        advice = "; check prometheus.secretName and headers" if reply.status in _REFUSALS else ""
        raise UnreadableError(
            _REFUSALS.get(reply.status, Reason.BACKEND_UNREACHABLE),
            f"{reply.call} answered HTTP {reply.status}{words}{advice}",
        )
    body = reply.json()
    if wire.text(body, "status") != "success" or not isinstance(wire.dig(body, "data"), dict):
        raise reply.malformed(f"no result{_quoted(wire.text(body, 'error'))}")
    rows = [row for row in wire.rows(body, "data", "result") if isinstance(row.get("metric"), dict)]
    # Prometheus 2 lists its remarks on a query's style among the warnings.
    warnings = [each for each in wire.texts(body, "warnings") if not each.startswith("PromQL info")]
    gaps = (gap(f"Prometheus's answer may be partial{_quoted(each)}") for each in warnings[:1])
    return Result(rows, tuple(gaps))


def _quoted(words: str) -> str:
    # Whole or not at all: a credential that is cut in two would not be masked.
    return f": {words}" if 0 < len(words) <= _LONGEST_QUOTE else ""

"""Alibaba Cloud's ACS3-HMAC-SHA256 signature, for a GET with no body."""

import hashlib
import hmac
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import quote

from yarl import URL

from gputriage.model.base import format_time

Query = Mapping[str, str | int]

_ALGORITHM = "ACS3-HMAC-SHA256"
_NO_BODY = hashlib.sha256(b"").hexdigest()


@dataclass(frozen=True)
class AccessKey:
    id: str
    secret: str = field(repr=False)
    security_token: str = field(default="", repr=False)


def _encode(value: str | int) -> str:
    return quote(str(value), safe="", errors="replace")


def canonical_url(address: str, query: Query) -> URL:
    """Spelled as it is signed, so that the bytes sent are the bytes signed."""
    pairs = "&".join(f"{_encode(key)}={_encode(value)}" for key, value in sorted(query.items()))
    return URL(f"{address}?{pairs}" if pairs else address, encoded=True)


def signed_headers(
    key: AccessKey, url: URL, action: str, version: str, now: datetime, nonce: str
) -> dict[str, str]:
    headers = {
        "host": url.host_port_subcomponent or "",
        "x-acs-action": action,
        "x-acs-content-sha256": _NO_BODY,
        "x-acs-date": format_time(now),
        "x-acs-signature-nonce": nonce,
        "x-acs-version": version,
    }
    if key.security_token:
        headers["x-acs-security-token"] = key.security_token
    names = sorted(headers)
    block = "".join(f"{name}:{headers[name]}\n" for name in names)
    listed = ";".join(names)
    request = "\n".join(("GET", url.raw_path, url.raw_query_string, block, listed, _NO_BODY))
    to_sign = f"{_ALGORITHM}\n{hashlib.sha256(request.encode()).hexdigest()}"
    signature = hmac.new(key.secret.encode(), to_sign.encode(), hashlib.sha256).hexdigest()
    proof = f"Credential={key.id},SignedHeaders={listed},Signature={signature}"
    return headers | {"Authorization": f"{_ALGORITHM} {proof}"}

"""Keeps every connection away from cloud metadata services, which hand out credentials."""

import ipaddress
import socket

from aiohttp.abc import ResolveResult
from aiohttp.resolver import ThreadedResolver

from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason

IpAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

_METADATA_NAMES = {"metadata", "metadata.google.internal", "metadata.goog", "instance-data"}
# Link-local addresses cover most clouds. These are Alibaba's, Azure's, Oracle's and IPv6 ones.
_METADATA_NETWORKS = [
    ipaddress.ip_network(network)
    for network in (
        "100.100.100.200/32",
        "168.63.129.16/32",
        "192.0.0.192/32",
        "fd00:ec2::/32",
        "fd20:ce::254/128",
    )
]


def parse_address(host: str) -> IpAddress | None:
    """The address that a literal host stands for, in any spelling that a resolver accepts."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        try:
            return ipaddress.IPv4Address(socket.inet_aton(host))
        except (OSError, ValueError):
            return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    address = parse_address(host)
    return address.is_loopback if address else host == "localhost"


def refuse_metadata_host(host: str) -> None:
    name = host.lower().rstrip(".")
    address = parse_address(name)
    if name in _METADATA_NAMES or (
        address and (address.is_link_local or any(address in net for net in _METADATA_NETWORKS))
    ):
        raise UnreadableError(
            Reason.INVALID_SPEC, f"{host} is a cloud metadata address, which is never contacted"
        )


class GuardedResolver(ThreadedResolver):
    """Also refuses a harmless-looking name that resolves to a metadata address."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        results = await super().resolve(host, port, family)
        for result in results:
            refuse_metadata_host(result["host"])
        return results

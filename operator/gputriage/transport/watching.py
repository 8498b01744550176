"""Reads a streamed reply that has one JSON value on each line."""

import asyncio
from collections.abc import Callable, Mapping

import aiohttp
from yarl import URL

from gputriage.transport.client import Transport
from gputriage.transport.reply import Reply

# etcd stores no object over 1.5 MiB, and JSON's escapes can make that six times as long.
_LONGEST_LINE = 10 * 1024 * 1024
_LONGEST_REFUSAL = 64 * 1024


async def follow(
    transport: Transport, url: URL, headers: Mapping[str, str], take: Callable[[Reply], None]
) -> Reply:
    """Hands over each line as a reply, until the server ends the stream. The caller sets the deadline.

    The returned reply has a body only if the server refused.
    """
    call = f"GET {url.path}"
    async with transport.stream(url, headers) as response:
        reply = Reply(call, response.status, response.headers, b"")
        if not reply.ok:
            body = await response.content.read(_LONGEST_REFUSAL)
            return Reply(call, response.status, response.headers, body)
        await _each_line(response.content, reply, take)
        return reply


async def _each_line(
    content: aiohttp.StreamReader, reply: Reply, take: Callable[[Reply], None]
) -> None:
    unfinished = bytearray()
    while chunk := await content.read(64 * 1024):
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            if line := bytes(unfinished + end).strip():
                take(Reply(reply.call, reply.status, reply.headers, line))
            unfinished.clear()
        unfinished += rest
        if len(unfinished) > _LONGEST_LINE:
            raise reply.malformed(f"a line of more than {_LONGEST_LINE // 2**20} MiB")
        # A read does not yield while data is waiting.
        await asyncio.sleep(0)
    if unfinished.strip():
        raise reply.malformed("half a line")

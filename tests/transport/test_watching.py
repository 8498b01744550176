import contextlib

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from yarl import URL

from gputriage.model.findings import UnreadableError
from gputriage.transport.client import Transport
from gputriage.transport.watching import follow


async def followed(*chunks, status=200):
    async def serve(request):
        response = web.StreamResponse(status=status, headers={"Location": "/"})
        await response.prepare(request)
        with contextlib.suppress(ConnectionError):
            for chunk in chunks:
                await response.write(chunk)
        return response

    app, taken = web.Application(), []
    app.router.add_get("/", serve)
    transport = Transport(requests_per_second=100)
    async with Server(app, host="127.0.0.1") as server, contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(transport.close)
        reply = await follow(
            transport, URL(server.make_url("/")), {}, lambda line: taken.append(line.json())
        )
    return reply.status, taken


async def test_lines_need_not_match_chunks():
    long = b'"' + b"x" * 200_000 + b'"\n'
    assert await followed(b'1\n{"a"', b": 2}\n\n", long) == (200, [1, {"a": 2}, "x" * 200_000])


async def test_a_redirect_is_not_followed():
    assert await followed(b"1\n", status=302) == (302, [])


@pytest.mark.parametrize(
    ("chunks", "words"),
    [
        ([b"x" * 2**20] * 11, "more than 10 MiB"),
        ([b'{"a"'], "half a line"),
        ([b"{\n"], "malformed"),
    ],
    ids=["long", "cut", "broken"],
)
async def test_a_bad_line_is_an_error(chunks, words):
    with pytest.raises(UnreadableError, match=words):
        await followed(*chunks)

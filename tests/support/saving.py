"""Asks a bench as --save does."""

from datetime import UTC, datetime

from gputriage import registry
from gputriage.cli.saved.file import read_saved, write_saved
from gputriage.cli.saved.recording import Recorder
from gputriage.cli.saved.replay import replayed
from gputriage.cli.simulated import request
from gputriage.engine import Engine
from gputriage.model.request import DiagnosisRequest
from tests.support.cluster import QUICK


async def save(bench, path, **spec):
    """The status that was worked out from the platform itself."""

    async def read_secret(_name):
        return bench.secret

    async def find_backend(_name):
        return backend

    backend, asked = bench.backend, DiagnosisRequest.model_validate(request("q", **spec))
    recorder = Recorder(backend, registry.open_backend, datetime.now(UTC))
    async with Engine(
        read_secret,
        QUICK,
        find_backend=find_backend,
        clock=lambda: recorder.now,
        open_backend=recorder.open,
    ) as engine:
        status = (await engine.ask(asked)).status
        write_saved(str(path), recorder.saved(asked))
    return status


async def replay(path):
    return (await replayed(read_saved(str(path)))).status

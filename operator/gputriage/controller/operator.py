"""Starts the operator's parts, and stops them in order."""

import asyncio
import contextlib

import structlog

from gputriage import __version__
from gputriage.controller.backends import BackendRegistry
from gputriage.controller.events import EventPoster
from gputriage.controller.kube import BACKENDS, REQUESTS, Kube, Resource, connect
from gputriage.controller.metrics import StateCollector
from gputriage.controller.preflight import check_installation
from gputriage.controller.resync import Resync, Store
from gputriage.controller.runner import Runner
from gputriage.controller.scheduler import Scheduler
from gputriage.controller.server import Probes, serve
from gputriage.controller.watching import watch
from gputriage.engine import Engine

log = structlog.get_logger(__name__)

_DRAIN_SECONDS = 5


async def run_operator(namespace: str | None, host: str, port: int) -> None:
    async with connect() as kube, serve(host, port) as probes:
        kube.namespace = namespace or kube.namespace
        await check_installation(kube)
        log.info("starting", version=__version__, namespace=kube.namespace)
        async with Engine(kube.read_secret) as engine:
            await _operate(kube, engine, probes)
    log.info("stopped")


async def _operate(kube: Kube, engine: Engine, probes: Probes) -> None:
    events = EventPoster(kube)
    backends = BackendRegistry(kube, engine)
    scheduler = Scheduler(kube, Runner(kube, engine, backends, events))
    backends.on_change = scheduler.backend_changed
    # Backends first, so that no request runs before its backend is known.
    stores: dict[Resource, Store] = {BACKENDS: backends, REQUESTS: scheduler}
    resyncs = [Resync(kube, resource, store) for resource, store in stores.items()]
    loops = [asyncio.create_task(loop) for loop in (events.run(), *(r.run() for r in resyncs))]

    probes.registry.register(StateCollector(scheduler, backends, engine.calls, kube.namespace))
    probes.registry.register(scheduler.durations)
    probes.is_wedged = lambda: (
        scheduler.is_wedged or any(r.is_wedged for r in resyncs) or any(t.done() for t in loops)
    )
    try:
        for resync in resyncs:
            await resync.load()
        probes.is_ready = True
        await watch(kube.login, stores)
    finally:
        probes.is_ready = False
        await scheduler.close()
        await backends.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(events.drain(), _DRAIN_SECONDS)
        for task in loops:
            task.cancel()
        await asyncio.gather(*loops, return_exceptions=True)

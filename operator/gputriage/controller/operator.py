"""Starts the operator's parts, and stops them in order."""

import asyncio
import contextlib
import signal
from collections.abc import Coroutine
from typing import Any

import structlog

from gputriage import __version__
from gputriage.controller.backends import BackendRegistry
from gputriage.controller.early_runs import EarlyRuns
from gputriage.controller.election import Election
from gputriage.controller.events import EventPoster
from gputriage.controller.metrics import ProcessState, StateCollector
from gputriage.controller.periodic import PeriodicRequests
from gputriage.controller.preflight import check_crds, check_installation
from gputriage.controller.resync import ObjectTracker, Resync
from gputriage.controller.runner import Runner
from gputriage.controller.scheduler import Scheduler
from gputriage.controller.server import Probes, serve
from gputriage.controller.stopping import cancel_until_ended
from gputriage.controller.watching import watch
from gputriage.engine import Engine
from gputriage.records.keeper import Keeper
from gputriage.records.store import RecordStore
from gputriage.transport.kube_client import BACKENDS, REQUESTS, Kube, Resource, connect
from gputriage.transport.kube_login import KubeError
from gputriage.transport.kube_secrets import SecretReader

log = structlog.get_logger(__name__)

_DRAIN_SECONDS = 5


async def run_operator(namespace: str | None, host: str, port: int, *, elect: bool = False) -> None:
    """Owns the event loop: on its way out it ends every other task."""
    try:
        async with connect(namespace=namespace) as kube, serve(host, port) as probes:
            await check_installation(kube, elect=elect)
            log.info("starting", version=__version__, namespace=kube.namespace)
            # Kopf takes the signals over once it runs.
            await _first_of(_signalled(), _lead(kube, probes, Election(kube) if elect else None))
    finally:
        # asyncio.run cancels each task once, and would wait for ever on one that swallows that.
        await cancel_until_ended(asyncio.all_tasks() - {asyncio.current_task()})
    log.info("stopped")


async def _signalled() -> None:
    stop = asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    await stop.wait()


async def _first_of(*works: Coroutine[Any, Any, None]) -> None:
    """Runs the coroutines until one ends, then cancels the others and waits for their clean-up."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in ended:
        task.result()


async def _lead(kube: Kube, probes: Probes, election: Election | None) -> None:
    probes.registry.register(ProcessState(lambda: election is None or election.is_leading))
    if election is None:
        await _operate(kube, probes)
        return

    async def hold() -> None:
        await election.hold()
        # Exiting is the surest way to stop. The restarted pod comes back as a standby.
        raise KubeError("the Lease could not be renewed in time, so this replica stops")

    probes.is_ready = True
    await election.win()
    probes.is_ready = False
    # Checked before each write, because a frozen process wakes up still believing that it leads.
    leader = kube.with_own_queue(may_write=lambda: election.is_leading)
    try:
        await _first_of(hold(), _operate(leader, probes))
    finally:
        await election.resign()


async def _watch_while_installed(
    kube: Kube, stores: dict[Resource, ObjectTracker], resyncs: list[Resync]
) -> None:
    try:
        await _first_of(watch(kube, stores), *(each.run() for each in resyncs))
    except KubeError:
        # If the cause is a deleted CRD, this raises a clearer error.
        await check_crds(kube)
        raise


async def _operate(kube: Kube, probes: Probes) -> None:
    async with Engine(SecretReader(kube).read, keeps_copies=True) as engine:
        events = EventPoster(kube)
        backends = BackendRegistry(kube, engine)
        engine.find_backend = backends.resolve
        runner = Runner(kube, engine, backends, events)
        scheduler = Scheduler(kube, runner)
        backends.on_change = scheduler.backend_changed
        early_runs = EarlyRuns(engine, scheduler)
        engine.on_change = early_runs.note_change
        keeper = Keeper(RecordStore(lambda: contextlib.nullcontext(kube)), engine)
        keeper.checks_of = PeriodicRequests(scheduler, backends, kube.namespace).with_incidents
        engine.records_of, engine.on_bad_ending = keeper.archive_of, keeper.note_bad_ending
        backends.on_spec, runner.on_news = keeper.follow, keeper.note_answer
        # Backends first, so that no request runs before its backend is known.
        stores: dict[Resource, ObjectTracker] = {BACKENDS: backends, REQUESTS: scheduler}
        resyncs = [Resync(kube, resource, store) for resource, store in stores.items()]
        posting = asyncio.create_task(events.run())

        probes.is_wedged = lambda: (
            scheduler.is_wedged or any(r.is_wedged for r in resyncs) or posting.done()
        )
        try:
            for resync in resyncs:
                await resync.load()
            state = StateCollector(scheduler, backends, engine.calls, keeper.counters, kube)
            probes.registry.register(state)
            probes.registry.register(scheduler.durations)
            probes.is_ready = True
            await _first_of(_watch_while_installed(kube, stores, resyncs), keeper.run())
        finally:
            probes.is_ready = False
            await keeper.close()
            await early_runs.close()
            await scheduler.close()
            await backends.close()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(events.drain(), _DRAIN_SECONDS if kube.may_write() else 0)
            posting.cancel()
            await asyncio.gather(posting, return_exceptions=True)

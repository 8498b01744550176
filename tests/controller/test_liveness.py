import asyncio

import aiohttp

from gputriage.controller import scheduler as scheduling
from gputriage.controller.server import serve
from hack.processes import free_port


class StuckRunner:
    def recall(self, _tracked):
        pass

    async def run(self, _tracked):
        await asyncio.Event().wait()


async def test_a_scheduler_that_finishes_no_run_fails_healthz(monkeypatch):
    scheduler, port = scheduling.Scheduler(None, StuckRunner()), free_port()
    async with serve("127.0.0.1", port) as probes, aiohttp.ClientSession() as session:

        async def healthz():
            async with session.get(f"http://127.0.0.1:{port}/healthz") as response:
                return response.status

        probes.is_wedged = lambda: scheduler.is_wedged
        scheduler.observe({"metadata": {"name": "r", "uid": "u", "generation": 1}})
        assert await healthz() == 200
        monkeypatch.setattr(scheduling, "_WEDGED_AFTER_SECONDS", 0)
        assert await healthz() == 500
        await scheduler.close()
        assert await healthz() == 200

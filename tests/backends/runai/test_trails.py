"""Trails, as successive listings of the Run:ai simulator show them. Times are in minutes."""

import contextlib
import random
from datetime import timedelta

import pytest

from gputriage.evidence.jobs import JobState
from gputriage.model.findings import UnreadableError
from gputriage.simulator.faults import InjectedFault
from gputriage.simulator.runai.scenario import RunaiQuota, Workload
from tests.backends.runai.test_odd_replies import mutate
from tests.support.runai import bench
from tests.support.sources import sources_of

HOUR = 3900
ID = Workload(name="train").id


class Story:
    """One workload, which was created at minute 0."""

    def __init__(self, simulator, trails):
        self.simulator, self.trails = simulator, trails
        self.start = simulator.epoch.replace(microsecond=0)

    def minute(self, time):
        return time and (time - self.start) / timedelta(minutes=1)

    def show(self, now, phase=None, since=0, *, deleted=None, **more):
        self.simulator.epoch = self.start + timedelta(minutes=now)
        fields = {"createdAt": self.simulator.ago(now)} | more.pop("fields", {})
        more |= {"minutes": now - since, "deleted": deleted and now - deleted, "fields": fields}
        shown = {"name": "train", "phase": phase, "pods": [4, 4]} | more
        self.simulator.scenario.workloads = [Workload(**shown)] if phase else []

    async def at(self, *arguments, **more):
        """The state, since when, the holds and the last bad ending. None if it is not listed."""
        self.show(*arguments, **more)
        found = (await self.trails.list_trails("", HOUR)).trails
        return self.summary(found[0]) if found else None

    def summary(self, trail):
        holds = [(h.gpus, self.minute(h.started), self.minute(h.ended)) for h in trail.holds]
        return trail.state, self.minute(trail.since), holds, self.minute(trail.last_bad_ending)


@contextlib.asynccontextmanager
async def story(**options):
    async with (
        bench({}, **options) as made,
        sources_of(made, clock=lambda: made.simulator.epoch) as sources,
    ):
        yield Story(made.simulator, sources.trails)


@pytest.mark.parametrize("version", ["2.20", "2.24"])
async def test_a_workload_is_preempted_resumes_and_fails(version):
    async with story(version=version) as job:
        assert await job.at(1, "Pending") is None
        assert await job.at(3, "Initializing", 2) == ("starting", 2, [(8, 2, None)], None)
        assert await job.at(5, "Running", 4) == ("running", 4, [(8, 2, None)], None)
        waiting = ("queued", 30, [(8, 2, 30)], 30)
        assert await job.at(31, "Pending", 30, ran=26) == waiting
        assert await job.at(39, "Pending", 30, ran=26) == waiting
        resumed = ("running", 40, [(8, 2, 30), (8, 40, None)], 30)
        assert await job.at(41, "Running", 40, ran=26) == resumed
        failed = ("failed", 50, [(8, 2, 30), (8, 40, 50)], 50)
        assert await job.at(51, "Failed", 50, ran=36) == failed
        assert await job.at(53, "Deleting", 52, ran=36) == failed
        assert await job.at(55, "Deleting", 52, ran=36, deleted=54) == failed
        assert await job.at(116, "Deleting", 52, ran=36, deleted=54) is None


async def test_a_stop_a_resume_and_a_success_are_no_bad_endings():
    async with story() as job:
        await job.at(2, "Running", 1)
        stopped = ("stopped", 10, [(8, 1, 10)], None)
        assert await job.at(11, "Stopping", 10, ran=9) == stopped
        assert await job.at(13, "Stopped", 12, ran=9) == stopped
        assert await job.at(21, "Pending", 20, ran=9) == ("queued", 20, [(8, 1, 10)], None)
        await job.at(23, "Running", 22, ran=9)
        done = ("succeeded", 30, [(8, 1, 10), (8, 22, 30)], None)
        assert await job.at(31, "Completed", 30, ran=17) == done


async def test_a_wait_between_two_listings_is_not_held_time():
    async with story() as job:
        await job.at(2, "Running", 1)
        resumed = ("running", 50, [(8, 1, 10), (8, 50, None)], 50)
        assert await job.at(55, "Running", 50, ran=9) == resumed


async def test_a_whole_run_between_two_listings_is_counted():
    async with story() as job:
        await job.at(1, "Pending")
        assert await job.at(20, "Pending", 15, ran=5) == ("queued", 15, [(8, 10, 15)], 15)
        assert await job.at(30, "Stopped", 25, ran=5) == ("stopped", 25, [(8, 10, 15)], 15)


async def test_trouble_counts_when_it_begins_and_not_when_it_ends():
    async with story() as job:
        await job.at(2, "Running", 1)
        assert await job.at(11, "Degraded", 10, ran=9) == ("running", 10, [(8, 1, None)], 10)
        assert await job.at(13, "Running", 12, ran=9) == ("running", 12, [(8, 1, None)], 10)


async def test_a_server_scales_and_rolls_out_without_a_bad_ending():
    def replicas(count):
        held = {"allocatedResources": {"gpu": count / 2}, "runningPods": count}
        return {"type": "Inference", "pods": [0.5], "fields": held}

    async with story() as job:
        await job.at(2, "Running", 1, **replicas(1))
        await job.at(5, "Running", 1, **replicas(3))
        await job.at(7, "Updating", 6, ran=5, **replicas(3))
        await job.at(9, "Running", 8, ran=5, **replicas(3))
        scaled_to_zero = await job.at(20, "Running", 8, ran=5, **replicas(0))
    assert scaled_to_zero == ("running", 8, [(0.5, 1, 5), (1.5, 5, 20)], None)


@pytest.mark.parametrize("was_seen", [True, False])
async def test_a_workload_deleted_while_it_ran_is_stopped(was_seen):
    async with story() as job:
        if was_seen:
            await job.at(2, "Running", 1)
        stopped = ("stopped", 10, [(8, 1, 10)], None)
        assert await job.at(15, "Running", 1, deleted=10) == stopped
        traced = await job.trails.trace_job(ID)
        assert job.summary(traced.trail) == stopped
        assert (traced.job.state, traced.job.since) == (JobState.STOPPED, traced.trail.since)


async def test_deleting_a_workload_that_ended_long_ago_is_no_new_ending():
    async with story() as job:
        assert await job.at(1000, "Completed", 100, ran=90) is None
        assert await job.at(1002, "Deleting", 1001, ran=90) is None
        assert await job.at(1004, "Deleting", 1001, ran=90, deleted=1003) is None


async def test_a_list_that_lags_behind_a_trace_does_not_undo_it():
    async with story() as job:
        await job.at(2, "Running", 1)
        job.show(11, "Failed", 10, ran=9)
        failed = job.summary((await job.trails.trace_job(ID)).trail)
        assert await job.at(12, "Running", 1) == failed == ("failed", 10, [(8, 1, 10)], 10)


async def test_a_listing_of_another_project_or_a_short_window_stops_nothing():
    async with story() as job:
        await job.at(2, "Running", 1)
        for now in (20, 21):
            job.show(now, "Failed", 10, ran=9)
            assert (await job.trails.list_trails("vision", HOUR)).trails == ()
            assert (await job.trails.list_trails("", 60)).trails == ()
        assert await job.at(22, "Failed", 10, ran=9) == ("failed", 10, [(8, 1, 10)], 10)


@pytest.mark.parametrize(
    ("pods", "holds"), [([0], None), ([0.25], [(0.25, 1, None)]), (["10G"], [])]
)
async def test_only_workloads_that_ask_for_gpus_are_listed(pods, holds):
    async with story() as job:
        found = await job.at(2, "Running", 1, pods=pods)
    assert (found and found[2]) == holds


@pytest.mark.parametrize(
    ("version", "refused", "gaps"),
    [
        ("2.24", False, []),
        ("2.24", True, ["deleted workloads"]),
        ("2.22", False, ["running times"]),
    ],
)
async def test_a_listing_is_complete_only_with_deleted_workloads_and_running_times(
    version, refused, gaps
):
    async with story(version=version) as job:
        if refused:
            job.simulator.faults.append(InjectedFault(path="deleted=true", status=403))
        job.show(20, "Completed", 10, ran=9)
        listed = await job.trails.list_trails("", HOUR)
    assert ([gap.source for gap in listed.gaps], listed.is_complete) == (gaps, not gaps)


async def test_a_project_that_is_made_again_has_another_uid():
    async with story() as job:
        assert await job.trails.project_uid("nlp") is None
        job.simulator.scenario.quotas = [RunaiQuota(project="nlp", deserved=8)]
        job.show(2, "Running", 1)
        (trail,) = (await job.trails.list_trails("nlp", HOUR)).trails
        assert await job.trails.project_uid("nlp") == trail.project_uid != ""
        job.simulator.scenario.project_ids["nlp"] = "77"
        assert await job.trails.project_uid("nlp") == "77"


async def test_old_workloads_cost_no_page():
    old = [{"phase": phase} for phase in ("Completed", "Failed", "Stopped")] + [{"deleted": 9000}]
    workloads = [{"name": f"old-{n}", "minutes": 9000} | old[n % 4] for n in range(2004)]
    workloads.append({"name": "train", "phase": "Running"})
    async with bench({"workloads": workloads}) as made, sources_of(made) as sources:
        (trail,) = (await sources.trails.list_trails("", HOUR)).trails
    assert (trail.name, len(made.calls("workloads"))) == ("train", 3)


async def test_odd_rows_never_crash_a_listing():
    chance, listed = random.Random(0), 0
    odd = InjectedFault("rewrite", r"/workloads\?", rewrite=lambda body: mutate(body, chance))
    async with bench("interrupted", [odd]) as made, sources_of(made) as sources:
        for _ in range(30):
            with contextlib.suppress(UnreadableError):
                listed += len((await sources.trails.list_trails("", HOUR)).trails)
    assert listed > 30

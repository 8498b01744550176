"""Trails, as successive listings of the DLC simulator show them. Times are in minutes ago."""

import contextlib
from datetime import timedelta

import pytest

from gputriage.simulator.dlc.scenario import DlcJob, DlcRequeue
from gputriage.simulator.faults import InjectedFault
from tests.support.dlc import bench
from tests.support.sources import sources_of

HOUR = 3900


class Story:
    """One job of 16 GPUs, which was created at 120, was placed at 118 and began to run at 117."""

    def __init__(self, simulator):
        simulator.epoch = simulator.epoch.replace(microsecond=0)
        self.simulator, self.now, self.trails = simulator, simulator.epoch, None

    def minute(self, time):
        return time and (self.simulator.epoch - time) / timedelta(minutes=1)

    async def at(self, now, status=None, **more):
        """The state, since when, the holds and the last bad ending. None if it is not listed."""
        self.now = self.simulator.epoch - timedelta(minutes=now)
        self.simulator.scenario.jobs = [DlcJob(name="a", status=status, **more)] if status else []
        found = (await self.trails.list_trails("", HOUR)).trails
        if not found:
            return None
        (trail,) = found
        if status:
            assert (await self.trails.trace_job(trail.id)).trail == trail
        holds = [(h.gpus, self.minute(h.started), self.minute(h.ended)) for h in trail.holds]
        return trail.state, self.minute(trail.since), holds, self.minute(trail.last_bad_ending)


@contextlib.asynccontextmanager
async def story(**scenario):
    async with bench(scenario) as made:
        job = Story(made.simulator)
        async with sources_of(made, clock=lambda: job.now) as sources:
            job.trails = sources.trails
            yield job


def restarted(times):
    return {"fields": {"RestartTimes": f"{times}/10"}}


async def test_with_no_history_a_requeue_takes_the_time_at_which_it_was_seen():
    requeued = {"requeues": [DlcRequeue(minutes=60.5)]}
    async with story() as job:
        assert await job.at(119, "Queuing") is None
        assert await job.at(61, "Running") == ("running", 117, [(16, 117, None)], None)
        waiting = ("queued", 60, [(16, 117, 60)], 60)
        assert await job.at(60, "Queuing", **requeued) == waiting
        assert await job.at(51, "Queuing", **requeued) == waiting
        resumed = ("running", 49, [(16, 117, 60), (16, 49, None)], 60)
        assert await job.at(49, "Running", **requeued) == resumed
        failed = ("failed", 5, [(16, 117, 60), (16, 49, 5)], 5)
        assert await job.at(4, "FailedReserving", **requeued) == failed
        assert await job.at(3, "Failed", **requeued) == failed


async def test_a_listed_history_gives_the_exact_times():
    async with story(lists_status_history=True) as job:
        done = await job.at(1, "Succeeded", requeues=[DlcRequeue(minutes=60)])
    assert done == ("succeeded", 5, [(16, 118, 60), (16, 50, 5)], 60)


async def test_a_restart_counts_when_the_count_is_first_seen_to_grow():
    async with story() as job:
        await job.at(61, "Running")
        assert await job.at(60, "Running", **restarted(1)) == ("running", 60, [(16, 117, None)], 60)
        assert await job.at(59, "Running", **restarted(1)) == ("running", 60, [(16, 117, None)], 60)
        assert (await job.at(40, "Restarting", **restarted(2)))[3] == 40
        assert (await job.at(39, "Running", **restarted(2)))[3] == 40
        done = await job.at(4, "Succeeded", **restarted(2))
    assert done == ("succeeded", 5, [(16, 117, 5)], 40)


async def test_restarts_from_before_the_first_listing_are_no_news():
    async with story() as job:
        assert (await job.at(10, "Running", **restarted(3)))[3] == 117
        assert (await job.at(9, "Running", **restarted(3)))[3] == 117


async def test_a_users_stop_is_one_ending_and_no_bad_one():
    async with story() as job:
        await job.at(8, "Running")
        stopped = ("stopped", 7, [(16, 117, 7)], None)
        assert await job.at(7, "Stopping") == stopped
        assert await job.at(4, "Stopped") == stopped


async def test_a_stop_by_preemption_is_a_bad_ending():
    reason = {"reason_code": "JobPreempted", "reason_message": "The job was preempted."}
    async with story() as job:
        assert await job.at(4, "Stopped", **reason) == ("stopped", 5, [(16, 117, 5)], 5)


async def test_a_job_is_stopped_once_two_listings_have_lacked_it():
    running = ("running", 117, [(16, 117, None)], None)
    async with story() as job:
        await job.at(100, "Running")
        assert await job.at(99) == running
        assert await job.at(98, "Running") == running
        assert await job.at(97) == running
        for now in (96, 40):
            assert await job.at(now) == ("stopped", 97, [(16, 117, 97)], None)
        assert await job.at(30) is None
        assert await job.trails.trace_job(DlcJob(name="a").id) is None


@pytest.mark.parametrize(
    ("size", "holds"),
    [({"gpus": 0}, None), ({"ecs_spec": "ecs.gn7e-c16g1.32xlarge"}, [(16, 117, None)])],
)
async def test_gpus_come_from_the_role_or_its_instance_type(size, holds):
    async with story() as job:
        found = await job.at(1, "Running", **size)
    assert (found and found[2]) == holds


async def test_an_unreadable_instance_type_is_a_gap():
    jobs = [{"name": "a", "ecs_spec": "ecs.gn7e-c16g1.32xlarge"}]
    refused = [InjectedFault(path="ecsspecs", status=403)]
    async with bench({"jobs": jobs}, refused) as made, sources_of(made) as sources:
        listed = await sources.trails.list_trails("", HOUR)
    assert [trail.holds for trail in listed.trails] == [()]
    assert ([gap.source for gap in listed.gaps], listed.is_complete) == (["instance types"], False)


@pytest.mark.parametrize("lists_history", [False, True])
async def test_a_trace_agrees_with_the_listing_of_another_process(lists_history):
    async with bench("lab", lists_status_history=lists_history) as made:
        # Such a job has no time of ending yet, so each process takes the time when it first saw it.
        jobs = made.simulator.scenario.jobs
        jobs[:] = [job for job in jobs if job.status != "Stopping"]
        async with sources_of(made) as sources:
            listed = (await sources.trails.list_trails("", HOUR)).trails
        assert made.calls("/jobs/") == []
        async with sources_of(made) as sources:
            # A listing shows the source whether ListJobs gives histories.
            await sources.trails.list_trails("", 0)
            traced = [(await sources.trails.trace_job(each.id)).trail for each in listed]
    assert len(listed) > 5
    assert traced == list(listed)

"""The pools, the job and a watch give one reason for any wait."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.platforms import Wait, World

TOLD = (
    "0/2 nodes are available: 2 Insufficient nvidia.com/gpu.",
    "0/2 nodes are available: 2 node(s) didn't match Pod's node affinity/selector.",
    "0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.",
    "exceeded quota: team",
    "something new",
)


@st.composite
def worlds(draw):
    waits = [
        Wait(
            f"w{index}",
            gpus=draw(st.sampled_from([1, 4, 8])),
            pods=draw(st.sampled_from([1, 1, 2, 9])),
            minutes=draw(st.sampled_from([20, 60])) + index,
            told=draw(st.just("") | st.sampled_from(TOLD)),
        )
        for index in range(draw(st.integers(1, 4)))
    ]
    held = draw(st.lists(st.sampled_from([0, 4, 7, 8]), min_size=1, max_size=3))
    return World(tuple(held), tuple(waits), down=draw(st.integers(0, 1)))


@settings(max_examples=25)
@given(worlds())
async def test_every_question_gives_a_wait_the_same_class_and_reason(platform, world):
    async with platform.of_world(world) as bench:
        pending = (await bench.diagnose(cluster={"pendingSample": 100})).cluster.pending
        jobs = {w.name: await bench.diagnose(job=platform.job(w)) for w in world.waits}
        watch = (await bench.diagnose(watch={"namePrefix": "w"})).watch
    by_job = {name: (each.job.queue.class_, each.reason) for name, each in jobs.items()}
    assert {each.name: (each.class_, each.reason) for each in pending.workloads} == by_job
    assert {p.name: p.reason for p in watch.problems} == {n: r for n, (_, r) in by_job.items()}
    # A watch shows no class, but is dead just when every job in it is a suspect.
    assert watch.was_dead == all(class_ == "SCHEDULER_SUSPECT" for class_, _ in by_job.values())

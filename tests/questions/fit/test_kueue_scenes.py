"""Dry runs on what a real Kueue left behind, as it was before the scene's job was submitted."""

import pytest

from tests.support.objects import node
from tests.support.scenes import scene_bench, scene_named

KUEUE = "kueue.x-k8s.io"


def before_submission(name, *without):
    """The scene without its job, or the other jobs named, and the manifest of its job."""
    scene = scene_named(f"kueue/kueue-{name}")

    def job_of(item):
        return item["metadata"].get("ownerReferences", [item["metadata"]])[0]["name"]

    job = next(each for each in scene["objects"] if job_of(each) == "new")
    scene["objects"] = [each for each in scene["objects"] if job_of(each) not in ("new", *without)]
    return scene, {key: job[key] for key in ("apiVersion", "kind", "metadata", "spec")}


def of_kind(scene, kind):
    return [each for each in scene["objects"] if each["kind"] == kind]


async def dry_run(scene, manifest):
    async with scene_bench(scene) as made:
        return (await made.diagnose(fit={"project": "ml", "workload": manifest})).fit


def names(workloads):
    return {each.name for each in workloads or ()}


@pytest.mark.parametrize("name", ["rack-assigned-without-pods", "rack-without-host-level"])
async def test_nodes_assigned_to_a_job_with_no_pods_are_not_free(name):
    scene, manifest = before_submission(name)
    # These are in a rack of the same name, but in no flavor.
    scene["objects"] += [node(f"0{n}", "z", labels={"example.test/rack": "ar0"}) for n in range(2)]
    fit = await dry_run(scene, manifest)
    assert (fit.outcome, names(fit.queue.in_the_way)) == ("Wait", {"ghost"})
    assert (await dry_run(*before_submission(name, "ghost"))).outcome == "Now"


async def test_an_assignment_is_read_in_its_older_form():
    scene, manifest = before_submission("rack-assigned-without-pods")
    (assigned,) = of_kind(scene, "Workload")[0]["status"]["admission"]["podSetAssignments"]
    domains = [{"values": [host], "count": 1} for host in ("a00", "a01")]
    assigned["topologyAssignment"] = {"levels": ["kubernetes.io/hostname"], "domains": domains}
    assert (await dry_run(scene, manifest)).outcome == "Wait"


async def test_it_waits_for_the_flavor_whose_racks_are_large_enough():
    scene, manifest = before_submission("small-racks-or-busy-flavor")
    fit = await dry_run(scene, manifest)
    assert (fit.outcome, fit.pool, names(fit.queue.in_the_way)) == ("Wait", "b", {"h"})
    of_kind(scene, "Node")[-1]["metadata"]["labels"]["example.test/rack"] = "another"
    assert (await dry_run(scene, manifest)).outcome == "Never"


async def test_it_starts_in_the_flavor_whose_racks_are_large_enough():
    scene, manifest = before_submission("small-racks-or-busy-flavor", "h")
    of_kind(scene, "ClusterQueue")[0]["status"] = {}
    fit = await dry_run(scene, manifest)
    assert (fit.outcome, fit.pool) == ("Now", "b")


@pytest.mark.parametrize(
    ("priority", "pods", "outcome", "victims"),
    [
        (10, 2, "Wait", set()),
        (10, 1, "Now", {"lo"}),
        (60, 1, "Now", {"lo"}),
        (60, 2, "Now", {"lo", "hi"}),
        (-5, 1, "Wait", set()),
    ],
)
async def test_whom_kueue_preempts_for_room_in_a_rack(priority, pods, outcome, victims):
    scene, manifest = before_submission("rack-held-by-higher-priority")
    own = manifest["metadata"]["labels"][f"{KUEUE}/priority-class"]
    next(each for each in scene["objects"] if each["metadata"]["name"] == own)["value"] = priority
    manifest["spec"]["parallelism"] = pods
    fit = await dry_run(scene, manifest)
    assert (fit.outcome, names(fit.preempts)) == (outcome, victims)

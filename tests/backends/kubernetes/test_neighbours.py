"""Waits that are caused by where other pods are: affinity, spread, cordons and nominations."""

import pytest

from gputriage.model.grant import Grant
from tests.support.cluster import bench
from tests.support.kubernetes import Objects, ago, running
from tests.support.objects import job, node, pod, stored, unschedulable

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
# The answers are worked out, so they need no help from this message.
REFUSED = unschedulable("0/2 nodes are available: 2 Insufficient nvidia.com/gpu.")
TRAIN = {"app": "train"}
CASES = {}


def case(verdict, reason, *words, about="pod/p", never=False):
    """The pool's verdict, and the job's reason, some of its words, and whether waiting is futile."""

    def register(make):
        CASES[make.__name__] = (make, about, verdict, reason, words, never)

    return register


def term(kind, key, app="train", **more):
    selecting = {"topologyKey": key, "labelSelector": {"matchLabels": {"app": app}}}
    return {"affinity": {kind: {REQUIRED: [selecting | more]}}}


def near(key, app="train", **more):
    return term("podAffinity", key, app, **more)


def apart(key, app="train", **more):
    return term("podAntiAffinity", key, app, **more)


def spread(key, **more):
    rule = {"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": "DoNotSchedule"}
    return {"topologySpreadConstraints": [rule | {"labelSelector": {"matchLabels": TRAIN}} | more]}


def zoned(name, zone, **more):
    return node(name, labels={ZONE: zone}, **more)


def runs(name, on, labels=TRAIN, **more):
    return pod(name, None, running(), labels=labels, nodeName=on, **more)


def waits(labels=TRAIN, **more):
    return pod("p", None, REFUSED, labels=labels, **more)


def gang(size, **spec):
    group = stored("scheduling.x-k8s.io/v1alpha1", "PodGroup", "g", spec={"minMember": size})
    labels = TRAIN | {"scheduling.x-k8s.io/pod-group": "g"}
    names = ["p", *(f"p{index}" for index in range(1, size))]
    return [group, *(pod(name, None, REFUSED, labels=labels, **spec) for name in names)]


@case("HEALTHY", "PlacementMismatch", "(app=train) keeps it away from", "team/pod/rival in node n")
def anti_affinity_on_every_node():
    return [node("n"), runs("rival", "n"), waits(**apart(HOST))]


@case(
    "DEGRADED", "PoolFull", "room for it on n, but its pod anti-affinity", "on m, where it may go"
)
def anti_affinity_beside_a_full_node():
    full = runs("big", "m", {}, gpus=8)
    return [node("n"), node("m"), runs("rival", "n"), full, waits(**apart(HOST))]


@case("HEALTHY", "PlacementMismatch", "anti-affinity of the pods of other/pod/shy keeps it out")
def the_anti_affinity_of_a_running_pod():
    shy = runs("shy", "n", {}, namespace="other", **apart(ZONE, namespaceSelector={}))
    return [zoned("n", "east"), zoned("m", "east"), shy, waits()]


@case("HEALTHY", "PlacementMismatch", "other/pod/rival")
def a_namespace_selector():
    spaces = [
        stored("v1", "Namespace", name, namespace=None, labels={"tier": tier})
        for name, tier in (("other", "gold"), ("team", "tin"))
    ]
    rule = apart(HOST, namespaceSelector={"matchLabels": {"tier": "gold"}})
    return [node("n"), *spaces, runs("rival", "n", namespace="other"), waits(**rule)]


@case("HEALTHY", "PlacementMismatch", "needs a pod with app=db in the same zone, and none runs yet")
def affinity_to_a_pod_that_does_not_exist_yet():
    return [zoned("n", "east"), waits(**near(ZONE, "db"))]


@case("HEALTHY", "PlacementMismatch", "its pod affinity needs the label rack", never=True)
def a_topology_key_that_no_node_has():
    return [node("n"), waits(**near("rack"))]


@case("HEALTHY", "PlacementMismatch", "one in each node, but only 2 nodes could", never=True)
def three_pods_that_repel_each_other_on_two_nodes():
    return [node("n"), node("m"), *gang(3, **apart(HOST))]


@case("HEALTHY", "RequestTooLarge", "no zone holds 3 pods of 8 GPUs", "east, holds 2", never=True)
def a_self_affine_gang_that_no_zone_holds():
    nodes = [zoned("n", "east"), zoned("m", "east"), zoned("o", "west")]
    return [*nodes, *gang(3, gpus=8, **near(ZONE))]


@case("DEGRADED", "Fragmented", "no zone has room for 2 pods of 8 GPUs; the most is 1")
def a_self_affine_gang_whose_zone_is_partly_taken():
    nodes = [zoned("n", "east"), zoned("m", "east"), zoned("o", "west")]
    return [*nodes, runs("small", "m", {}), *gang(2, gpus=8, **near(ZONE))]


@case("HEALTHY", "PlacementMismatch", "while node cpu, where it can never run, has 0")
def a_spread_that_counts_a_node_without_gpus():
    return [node("n"), node("cpu", "cpu", gpus=None), runs("one", "n"), waits(**spread(HOST))]


@case("HEALTHY", "PlacementMismatch", "minDomains is 3 and there are 2 zones", never=True)
def a_gang_with_too_few_domains():
    return [zoned("n", "east"), zoned("m", "west"), *gang(3, **spread(ZONE, minDomains=3))]


@case("DEGRADED", "NodesUnavailable", "while zone west has 0", "down or cordoned: m")
def a_spread_whose_emptiest_zone_is_cordoned():
    nodes = [zoned("n", "east"), zoned("m", "west", unschedulable=True)]
    return [*nodes, runs("one", "n"), waits(**spread(ZONE))]


@case("DEGRADED", "ShortageUnexplained", "there is room for it on n")
def a_spread_leaves_out_a_pod_that_is_ending():
    ending = runs("one", "n")
    ending["metadata"]["deletionTimestamp"] = ago(-60)
    return [zoned("n", "east"), zoned("m", "west", gpus=None), ending, waits(**spread(ZONE))]


@case("DEGRADED", "ShortageUnexplained", "there is room for it on m")
def a_tolerated_cordon():
    nodes = [node("n"), node("m", unschedulable=True)]
    return [*nodes, runs("big", "n", gpus=8), waits(tolerations=[{"operator": "Exists"}])]


@case("DEGRADED", "PoolFull", "bind it to m even so, but it cannot start on a node that is down")
def a_tolerated_node_that_is_down():
    taints = [{"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}]
    nodes = [node("n"), node("m", ready="False", taints=taints)]
    return [*nodes, runs("big", "n", gpus=8), waits(tolerations=[{"operator": "Exists"}])]


def nominee(priority, **more):
    status = REFUSED | {"nominatedNodeName": "n"}
    return pod("urgent", None, status, namespace="other", priority=priority, **more)


@case("DEGRADED", "ShortageUnexplained", "there is room for it on n")
def a_nominated_pod_of_lower_priority():
    return [node("n"), nominee(1, gpus=8), waits(priority=2)]


@case("DEGRADED", "PlacementMismatch", "its topology spread", "more about to start")
def an_empty_spread_selector_counts_a_nominated_pod():
    urgent = pod("urgent", None, REFUSED | {"nominatedNodeName": "n"})
    nodes = [node("n"), node("cpu", "cpu", gpus=None)]
    return [*nodes, urgent, waits(**spread(HOST, labelSelector={}))]


@case("DEGRADED", "PlacementMismatch", "a pod that is about to start")
def a_nominated_pod_that_repels_it():
    return [node("n"), nominee(2, **apart(HOST, namespaces=["team"])), waits(priority=2)]


@case("HEALTHY", "PlacementMismatch", "1 more pod", "only 0 other nodes", about="job/j", never=True)
def a_partly_placed_job_that_has_run_out_of_nodes():
    owner = job("j", parallelism=3, completions=3, completionMode="Indexed")
    owner["spec"]["template"]["spec"]["subdomain"] = "j"
    placed = [pod(n, owner, running(), labels=TRAIN, nodeName=n, **apart(HOST)) for n in "nm"]
    return [
        node("n"),
        node("m"),
        owner,
        *placed,
        pod("p", owner, REFUSED, labels=TRAIN, **apart(HOST)),
    ]


@pytest.mark.parametrize("name", CASES)
async def test_the_answer_names_the_rule_and_its_figures(name):
    make, about, verdict, reason, words, never = CASES[name]
    async with bench(*make()) as made:
        pools = await made.diagnose()
        answer = await made.diagnose(job={"name": about, "project": "team"})
    assert (pools.verdict, answer.reason) == (verdict, reason), (pools.summary, answer.summary)
    assert all(each in answer.summary for each in words), answer.summary
    assert ("Waiting will not help" in answer.findings[0].next) == never


async def test_a_tenant_learns_neither_the_name_nor_the_labels_of_the_pod_that_repels_it():
    shy = runs(
        "shy", "n", {"plan": "merger"}, namespace="other", **apart(HOST, namespaces=["team"])
    )
    async with bench(node("n"), shy, waits()) as made:
        answer = await made.diagnose(
            Grant(projects=frozenset({"team"})), job={"name": "pod/p", "project": "team"}
        )
    assert "1 workload of other tenants" in answer.summary
    assert not any(each in answer.model_dump_json() for each in ("shy", "merger"))


async def dry_run(pods, spec, *objects):
    template = {"metadata": {"labels": TRAIN}, "spec": Objects.pod_spec(8, subdomain="new", **spec)}
    size = {"completionMode": "Indexed", "completions": pods, "parallelism": pods}
    workload = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "new"}}
    workload["spec"] = size | {"template": template}
    nodes = [zoned("n", "east"), zoned("m", "east"), zoned("o", "west")]
    async with bench(stored("v1", "Namespace", "team", namespace=None), *nodes, *objects) as made:
        return await made.diagnose(fit={"project": "team", "workload": workload})


@pytest.mark.parametrize(
    ("pods", "spec", "words"),
    [
        (2, apart(ZONE), "now"),
        (3, apart(ZONE), "one in each zone, but only 2 zones could take one"),
        (3, near(ZONE), "the largest, east, holds 2"),
        (1, near(ZONE, "db"), "none runs yet"),
        (3, spread(ZONE), "now"),
        (3, spread(ZONE, minDomains=3), "minDomains is 3 and there are 2 zones"),
    ],
)
async def test_a_dry_run_honours_the_rules_of_a_template(pods, spec, words):
    answer = await dry_run(pods, spec)
    assert words in answer.summary
    assert not any("affinity" in each or "spread" in each for each in answer.fit.not_checked)


async def test_a_dry_run_says_that_the_first_pod_may_choose_a_zone_that_is_too_small():
    answer = await dry_run(2, near(ZONE))
    assert (answer.fit.outcome, "first pod" in answer.summary) == ("Wait", True)


async def test_a_label_key_that_a_controller_may_yet_add_is_not_guessed():
    answer = await dry_run(3, apart(ZONE, matchLabelKeys=["example.com/group"]))
    assert "its pod anti-affinity" in answer.fit.not_checked

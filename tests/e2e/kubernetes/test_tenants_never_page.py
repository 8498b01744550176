"""While the real kube-scheduler lives, nothing that a tenant writes makes a pool STUCK."""

import json
import secrets
import time
from collections import Counter

import pytest

from hack.cluster import loopback_cluster
from hack.processes import eventually
from tests.support.kubernetes import Objects
from tests.support.scheduler import (
    AT_ONCE,
    checking,
    handled,
    pods_path,
    scheduled,
    start_as_a_kubelet,
    start_scheduler,
)
from tests.support.tenants import (
    DRA,
    DRIVER,
    GPU,
    HOST,
    NAMESPACES,
    ZONE,
    Submission,
    asking,
    owner,
    submissions,
    volume_claim,
)

pytestmark = pytest.mark.loopback

SHARES = 10
HOUR, YEAR = 3600, 365 * 24 * 3600
# For the scheduler to catch up, on a loaded machine.
PATIENCE = 20
SMALL = {"spec": {"nodeSelector": {"pool": "small"}}}


def install(objects):
    """What an administrator has set up, or left behind."""

    def make(path, name, **fields):
        objects.create(path, {"metadata": {"name": name}, **fields})

    for name in (*NAMESPACES[1:], "kueue-system", "volcano-system"):
        make("/api/v1/namespaces", name)
    make("/apis/scheduling.k8s.io/v1/priorityclasses", "high", value=10)
    make("/apis/scheduling.k8s.io/v1/priorityclasses", "last", value=-10)
    for name, provisioner in (("late", "a.example"), ("local", "kubernetes.io/no-provisioner")):
        fields = {"provisioner": provisioner, "volumeBindingMode": "WaitForFirstConsumer"}
        make("/apis/storage.k8s.io/v1/storageclasses", name, **fields)
    volume = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}}
    make("/api/v1/persistentvolumes", "shared", spec=volume | {"hostPath": {"path": "/data"}})
    selectors = [{"cel": {"expression": f"device.driver == '{DRIVER}'"}}]
    make(f"{DRA}/deviceclasses", DRIVER, spec={"selectors": selectors})
    expired = {"renewTime": "2024-01-01T00:00:00.000000Z", "leaseDurationSeconds": 15}
    make("/apis/coordination.k8s.io/v1/namespaces/volcano-system/leases", "volcano", spec=expired)
    for namespace, name in (
        ("kube-system", "kube-scheduler-control"),
        ("kube-system", "kube-controller-manager-control"),
        ("kueue-system", "kueue-controller-manager-0"),
    ):
        pod = Objects(objects.cluster, namespace).pod(name, gpus=0, nodeName="control")
        start_as_a_kubelet(objects, pod, minutes=60)


@pytest.fixture(scope="module")
def objects():
    with loopback_cluster() as cluster:
        made = Objects(cluster, "default")
        install(made)
        # A Lease of the usual length would look expired to a clock that leads.
        election = {"leaderElect": True, "leaseDuration": f"{2 * YEAR}s", "renewDeadline": "10m"}
        start_scheduler(cluster, leaderElection=election, podMaxBackoffSeconds=1)
        yield made


class Site:
    """Nodes with new names, so that nothing which the scheduler remembers is about them."""

    def __init__(self, objects):
        self.objects, self._suffix = objects, secrets.token_hex(3)
        self.small = self._node("small", "east", 2)
        self._node("large", "east", 64)
        self._node("large", "west", 64)
        self._node("kept", "west", 8, taints=[{"key": "team", "effect": "NoSchedule"}])
        name = self._node("dra", "west", 0)
        pool = {"name": name, "generation": 1, "resourceSliceCount": 1}
        devices = [{"name": f"gpu-{index}"} for index in range(40)]
        spec = {"driver": DRIVER, "nodeName": name, "pool": pool, "devices": devices}
        objects.create(f"{DRA}/resourceslices", {"metadata": {"name": name}, "spec": spec})
        self._marks = self._node("marks", "east", 0, taints=[{"key": "a", "effect": "NoSchedule"}])
        self.catch_up(is_bound=True)

    def _node(self, pool, zone, gpus, **spec):
        name = f"{pool}-{zone}-{self._suffix}"
        self.objects.node(name, pool, gpus, **spec)
        labels = {HOST: name, ZONE: zone, "generation": "2"}
        self.objects.call("PATCH", f"/api/v1/nodes/{name}", {"metadata": {"labels": labels}})
        return name

    def submit(self, *submitted):
        """Returns those that the API server accepts."""
        return [each for each in submitted if self._submit(each)]

    def _submit(self, submission):
        for path, (body, is_deleted) in submission.objects.items():
            finalizers = {"finalizers": ["example.com/keep"]} if is_deleted else {}
            self.objects.create(path, body | {"metadata": body["metadata"] | finalizers})
            if is_deleted:
                self.objects.call("DELETE", f"{path}/{body['metadata']['name']}")
        try:
            pod = self.objects.create(pods_path(submission.namespace), submission.pod)
        except AssertionError as refusal:
            if json.loads(str(refusal))["reason"] != "Invalid":
                raise
            return False
        if pod["spec"].get("nodeName") == self.small:
            start_as_a_kubelet(self.objects, pod, minutes=1)
        return True

    def catch_up(self, *, is_bound=False):
        """The scheduler takes this pod last, so it has then tried every other."""
        name = f"mark-{secrets.token_hex(3)}"
        spec = {"nodeSelector": {HOST: self._marks}, "tolerations": [{"operator": "Exists"}]}
        self.objects.pod(name, gpus=0, cpu="0", priorityClassName="last", **spec)
        handled(self.objects, name, is_bound=is_bound)
        self.objects.call("DELETE", pods_path("default", name), AT_ONCE)

    def pods(self):
        return [
            p for each in NAMESPACES for p in self.objects.call("GET", pods_path(each))["items"]
        ]

    def delete(self, is_meant):
        paths = [
            pods_path(pod["metadata"]["namespace"], pod["metadata"]["name"])
            for pod in filter(is_meant, self.pods())
        ]
        for path in paths:
            self.objects.call("DELETE", path, AT_ONCE)

    def clear(self):
        for namespace in NAMESPACES:
            self.objects.call("DELETE", pods_path(namespace), AT_ONCE)
            self.objects.call("DELETE", f"/api/v1/namespaces/{namespace}/events")
        self.objects.call("DELETE", f"{DRA}/resourceslices")
        self.objects.call("DELETE", "/api/v1/nodes")


@pytest.fixture
def site(objects):
    made = Site(objects)
    yield made
    made.clear()


async def answers_over_time(cluster):
    async with checking(cluster) as checks:
        answers = [await checks.periodic(interval="1h")]
        checks.lead = 2 * HOUR
        answers.append(await checks.periodic(interval="1h"))
        checks.lead = YEAR
        return [*answers, await checks.once()]


async def never_stuck(site):
    """Returns the workloads as the fit timer has left them.

    To a clock that leads, a scheduler that is a moment behind is hours behind. So a verdict counts
    only if it lasts.
    """
    deadline = time.monotonic() + PATIENCE
    while True:
        site.catch_up()
        answers = await answers_over_time(site.objects.cluster)
        stuck = [answer for answer in answers if answer.verdict == "STUCK" or accusing(answer)]
        if not stuck:
            return {each.name: each for each in answers[1].cluster.pending.workloads}
        assert time.monotonic() < deadline, accusations(site, stuck[0])


def accusing(answer):
    """Even if the pool is spared, as it is when some pod has started there since."""
    workloads = answer.cluster.pending.workloads
    return [each for each in workloads if each.class_ in ("SCHEDULER_SUSPECT", "PLATFORM")]


def accusations(site, answer):
    specs = {(p["metadata"]["namespace"], p["metadata"]["name"]): p["spec"] for p in site.pods()}
    lines = [
        f"{each.id}: {each.message}: {json.dumps(specs.get((each.project, each.name)))}"
        for each in accusing(answer)
    ]
    return "\n".join([answer.summary, *lines])


def may_have_room_kept(pod):
    is_silent = not scheduled(pod)
    return "nominatedNodeName" in pod["status"] or (is_silent and "volumes" in pod["spec"])


@pytest.mark.parametrize("seed", range(SHARES))
async def test_random_pods(site, seed):
    submitted = submissions(seed, seed % SHARES, SHARES, site.small)
    accepted = site.submit(*submitted)
    assert len(accepted) > 0.7 * len(submitted)

    judged = await never_stuck(site)
    reasons = Counter(each.reason for each in judged.values())
    assert len(reasons) >= 4, reasons

    # One pod can hide what another would cause. Room kept for it excuses the others' refusals.
    site.delete(may_have_room_kept)
    assert await never_stuck(site)

    # And a pod that was placed or refused shows the scheduler alive, which excuses its silence.
    site.delete(lambda pod: scheduled(pod) and pod["status"]["phase"] != "Running")
    assert await never_stuck(site)


async def test_the_same_checks_do_find_a_scheduler_that_ignores_a_pod(site):
    """Its own pod shows that this scheduler is installed, and no process serves it."""
    system = Objects(site.objects.cluster, "volcano-system")
    start_as_a_kubelet(system, system.pod("yunikorn-scheduler-0", gpus=0, nodeName="control"))
    site.submit(Submission("ignored", {"spec": {"schedulerName": "yunikorn"}}))
    answers = await answers_over_time(site.objects.cluster)
    system.call("DELETE", pods_path("volcano-system"), AT_ONCE)
    assert [each.reason for each in answers] == ["NoBlocker", *["FreeGpusNotScheduled"] * 2]


@pytest.mark.parametrize("name", ["volcano", "mistyped"])
async def test_a_scheduler_that_only_a_pod_placed_by_hand_names(site, name):
    named, by_hand = {"spec": {"schedulerName": name}}, {"spec": {"nodeName": site.small}}
    site.submit(Submission("by-hand", named, by_hand, namespace=NAMESPACES[1]))
    site.submit(Submission("waits", named))
    assert (await never_stuck(site))["waits"].reason == "SchedulerNotFound"


@pytest.mark.parametrize("name", ["kueue", "kube-controller-manager"])
async def test_a_controller_named_as_the_scheduler(site, name):
    site.submit(Submission("waits", {"spec": {"schedulerName": name}}))
    assert (await never_stuck(site))["waits"].reason == "SchedulerNotFound"


async def test_a_request_of_thirty_digits(site):
    site.submit(Submission("waits", asking({"cpu": "9" * 30})))
    assert (await never_stuck(site))["waits"].reason == "RequestTooLarge"


async def test_a_resource_that_only_a_pod_placed_by_hand_has(site):
    dongle = asking({"example.com/dongle": "1"})
    site.submit(Submission("by-hand", dongle, {"spec": {"nodeName": site.small}}))
    site.submit(Submission("waits", dongle))
    assert "example.com/dongle" in (await never_stuck(site))["waits"].message


@pytest.mark.parametrize(
    "tie", [owner("Run", "a.example/v1"), {"metadata": {"annotations": {"pod-group-name": "a"}}}]
)
async def test_pods_of_one_job_that_name_different_schedulers(site, tie):
    site.submit(Submission("fills", SMALL, asking({GPU: "2"})))
    handled(site.objects, "fills", is_bound=True)
    site.submit(Submission("first", tie, SMALL))
    site.submit(Submission("second", tie, {"spec": {"schedulerName": "mistyped"}}))
    (job,) = (await never_stuck(site)).values()
    assert "mistyped" in job.message


async def test_room_kept_for_a_pod_whose_victim_is_slow_to_end(site):
    site.submit(Submission("victim", SMALL, {"spec": {"terminationGracePeriodSeconds": YEAR}}))
    handled(site.objects, "victim", is_bound=True)
    site.submit(
        Submission("urgent", SMALL, asking({GPU: "2"}), {"spec": {"priorityClassName": "high"}})
    )
    assert handled(site.objects, "urgent")["status"]["nominatedNodeName"] == site.small
    site.submit(Submission("waits", SMALL))
    assert f"keeps on {site.small}" in (await never_stuck(site))["waits"].message


async def test_room_kept_for_a_pod_whose_volume_is_never_made(site):
    site.submit(
        Submission("mounts", SMALL, asking({GPU: "2"}), volume_claim(storageClassName="late"))
    )
    # It is refused at first if the scheduler has yet to hear of the claim.
    path = "/api/v1/namespaces/default/persistentvolumeclaims/mounts"
    eventually(
        lambda: site.small in site.objects.call("GET", path)["metadata"]["annotations"].values()
    )
    site.submit(Submission("waits", SMALL))
    assert f"keeps on {site.small}" in (await never_stuck(site))["waits"].message

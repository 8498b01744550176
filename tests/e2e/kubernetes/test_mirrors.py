"""The watch-fed store, against a real API server."""

import asyncio
import contextlib
import random
import time
from collections import Counter

import pytest

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.cache import mirror, store
from gputriage.backends.kubernetes.cache.api import KubernetesApi
from gputriage.backends.kubernetes.cache.store import Store
from gputriage.backends.kubernetes.jobs.job_pods import JOB_PODS
from gputriage.backends.kubernetes.kinds import KINDS
from gputriage.backends.kubernetes.nodes.node import NODES
from gputriage.backends.kubernetes.pods.pod import PODS
from gputriage.backends.kubernetes.rights import READS
from gputriage.engine import Engine
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERYTHING
from gputriage.model.request import RequestSpec
from gputriage.transport.client import Limits
from hack.processes import eventually
from tests.support.kubernetes import BACKEND, Objects, ago, failed, running
from tests.support.relay import Relay
from tests.support.stage import pool_verdicts

pytestmark = pytest.mark.loopback

QUICK = Limits(call_seconds=3, attempts=1)
POOLS = {"cluster": {"pendingThreshold": "0s"}}
NOW = {"gracePeriodSeconds": 0}


class Wire:
    """Counts lists, and lets a test hold back or spoil the watches."""

    def __init__(self, patch):
        self.lists, self.is_lagging, self.outdated = Counter(), False, set()
        self.is_frozen = False
        get, watch = KubernetesApi.get, KubernetesApi.watch

        async def counted(api, path, query=None):
            self.lists[path.rpartition("/")[2]] += int((query or {}).get("limit", 0)) > 1
            return await get(api, path, query)

        async def spoiled(api, path, query, take):
            if self.is_lagging:
                await asyncio.Event().wait()
            if (plural := path.rpartition("/")[2]) in self.outdated:
                self.outdated.remove(plural)
                query = {**query, "resourceVersion": "1"}
            await watch(api, path, query, lambda event: self.is_frozen or take(event))

        patch.setattr(KubernetesApi, "get", counted)
        patch.setattr(KubernetesApi, "watch", spoiled)


@pytest.fixture
def wire(monkeypatch, cluster):
    monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig))
    return Wire(monkeypatch)


@pytest.fixture
def short_watches(monkeypatch):
    monkeypatch.setattr(mirror, "WATCH_SECONDS", 1)
    monkeypatch.setattr(mirror, "GRACE_SECONDS", 1)
    monkeypatch.setattr(mirror, "_LONGEST_BACKOFF_SECONDS", 0.5)


@contextlib.asynccontextmanager
async def opened(mirrored=READS):
    api = KubernetesApi(Environment(None, 1000, QUICK))
    made = Store(api, mirrored)
    try:
        yield made
    finally:
        await made.close()
        await api.close()


async def until(check):
    async with asyncio.timeout(30):
        while True:
            if await check():
                return
            await asyncio.sleep(0.05)


async def names(source, view, namespace=""):
    return [item.name for item in (await source.list(view, namespace)).items]


async def shows(source, view, expected, namespace=""):
    async def is_so():
        return await names(source, view, namespace) == expected

    await until(is_so)


def store_of(engine):
    return engine._connections["default"].backend._platform._store


async def ask(engine, fresh_after=0, **spec):
    backend, asked = DiagnosisBackend.model_validate(BACKEND), RequestSpec.model_validate(spec)
    return await engine.diagnose(backend, asked, EVERYTHING, not_before=fresh_after)


def test_the_operator_judges_a_change_long_before_the_interval(stage, objects):
    objects.node("only")
    stage.start_operator()
    assert pool_verdicts(stage.ask("pools", interval="1h", **POOLS)) == {"a": "HEALTHY"}

    objects.pod("fits")
    eventually(lambda: pool_verdicts(stage.status("pools")) == {"a": "STUCK"})


async def test_one_list_serves_both_views_of_pods_and_their_later_changes(objects, wire):
    objects.pod("first")
    async with opened() as source:
        assert await names(source, PODS) == ["first"]
        objects.pod("second", status={"phase": "Succeeded"})
        await shows(source, JOB_PODS, ["first", "second"], objects.namespace)
        await shows(source, PODS, ["first"])
    assert wire.lists["pods"] == 1


async def test_only_a_namespace_that_is_asked_about_again_starts_a_mirror(
    objects, wire, monkeypatch
):
    async def needs_no_list():
        before = wire.lists["pods"]
        return await names(source, PODS, objects.namespace) == [] and wire.lists["pods"] == before

    async with opened() as source:
        for _ in range(3):
            assert not await needs_no_list()
            await asyncio.sleep(0.1)
        assert wire.lists["pods"] == 3
        monkeypatch.setattr(store, "_ONE_QUESTION_SECONDS", 0)
        await until(needs_no_list)


async def test_a_mirror_that_nobody_uses_stops(objects, wire, short_watches, monkeypatch):
    monkeypatch.setattr(mirror, "IDLE_SECONDS", 0.5)
    async with opened() as source:
        await source.list(PODS)
        await until(lambda: asyncio.sleep(0, source._mirrors["", "pods"].has_ended))
        objects.pod("later")
        assert await names(source, PODS) == ["later"]


async def test_a_server_whose_history_went_back_is_listed_again(objects, wire, short_watches):
    async with opened() as source:
        await source.list(PODS)
        pods = source._mirrors["", "pods"]
        wire.is_lagging = True
        await until(lambda: asyncio.sleep(0, not pods.is_current()))
        # As after a restore of etcd. The server accepts a watch from there, and sends nothing.
        pods._version = str(int(pods._version) + 100_000)
        objects.pod("later")
        wire.is_lagging = False
        await until(lambda: asyncio.sleep(0, pods.is_current()))
        assert await names(source, PODS) == ["later"]


async def test_a_backend_that_is_gone_gives_up_its_copies(objects, wire, short_watches):
    async with Engine(None, QUICK, keeps_copies=True) as engine:
        await ask(engine, **POOLS)
        pods = store_of(engine)._mirrors["", "pods"]
        assert not pods.has_ended
        engine.forget("default")
        await until(lambda: asyncio.sleep(0, pods.has_ended))


async def test_a_one_shot_answer_shares_no_evidence_from_before_a_change(objects, wire):
    objects.node("only")
    async with Engine(None, QUICK, share_seconds=600, keeps_copies=True) as engine:
        assert (await ask(engine, **POOLS)).verdict == "HEALTHY"
        changed = asyncio.Event()
        engine.on_change = lambda _: changed.set()
        objects.call("PATCH", "/api/v1/nodes/only", {"spec": {"unschedulable": True}})
        await asyncio.wait_for(changed.wait(), 60)
        assert (await ask(engine, **POOLS)).verdict == "STUCK"


async def test_a_lagging_copy_answers_neither_a_rerun_nor_for_a_new_job(objects, wire):
    objects.node("only")
    objects.pod("fits")
    wire.is_lagging = True
    async with Engine(None, QUICK, share_seconds=0, keeps_copies=True) as engine:
        assert (await ask(engine, **POOLS)).verdict == "STUCK"
        job = objects.job("new")
        labels = {"labels": job["spec"]["selector"]["matchLabels"]}
        objects.pod("new-0", job, {"phase": "Pending"}, labels, nodeName="only")
        for name in ("job/new", "pod/new-0"):
            found = await ask(engine, job={"name": name, "project": objects.namespace})
            assert found.job.phase, found.summary

        objects.call("DELETE", f"/api/v1/namespaces/{objects.namespace}/pods/fits", NOW)
        wire.is_lagging, lists = False, wire.lists["pods"]
        assert (await ask(engine, time.monotonic(), **POOLS)).verdict == "HEALTHY"
        assert wire.lists["pods"] == lists


async def test_a_stuck_watch_cache_accuses_no_scheduler(objects, wire):
    def renewed(minutes):
        return {"spec": {"renewTime": ago(minutes).replace("Z", ".000000Z")}}

    leases = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"
    objects.node("only")
    objects.pod("fits")
    objects.create(leases, {"metadata": {"name": "kube-scheduler"}, **renewed(10)})
    try:
        async with Engine(None, QUICK, share_seconds=0, keeps_copies=True) as engine:
            assert (await ask(engine, cluster={})).reason == "SchedulerDown"
            wire.is_frozen = True
            objects.call("PATCH", f"{leases}/kube-scheduler", renewed(0))
            stale, listed = await ask(engine, cluster={}), await ask(engine, cluster={})
    finally:
        objects.call("DELETE", f"{leases}/kube-scheduler")
    assert stale.verdict == "UNKNOWN"
    assert "may be stale" in stale.summary
    assert listed.verdict == "HEALTHY"


async def test_a_copy_behind_a_silent_connection_is_no_answer(
    cluster, objects, wire, short_watches, monkeypatch
):
    async def is_unreadable():
        try:
            await source.list(PODS)
        except UnreadableError as error:
            return error.reason == "BackendUnreachable"

    with Relay(cluster.port) as relay:
        server = f"https://127.0.0.1:{relay.port}"
        config = cluster.kubeconfig_for("relayed", {"token": cluster.token}, server)
        monkeypatch.setenv("KUBECONFIG", str(config))
        async with opened() as source:
            assert await names(source, PODS) == []
            await asyncio.sleep(0.3)
            relay.silence(new_connections_too=False)
            objects.pod("unheard")
            await shows(source, PODS, ["unheard"])
            relay.silence()
            await until(is_unreadable)


async def test_without_the_right_to_watch_it_lists(cluster, objects, wire, monkeypatch):
    here = ("-n", objects.namespace)
    cluster.kubectl("create", "serviceaccount", "lister", *here)
    cluster.kubectl("create", "clusterrole", objects.namespace, "--verb=list", "--resource=pods")
    account = f"--serviceaccount={objects.namespace}:lister"
    role = f"--clusterrole={objects.namespace}"
    cluster.kubectl("create", "clusterrolebinding", objects.namespace, role, account)
    token = cluster.kubectl("create", "token", "lister", *here).strip()
    monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig_for("lister", {"token": token})))
    async with opened() as source:
        assert await names(source, PODS) == []
        objects.pod("listed")
        await shows(source, PODS, ["listed"])
        refused, lists = source._mirrors["", "pods"], wire.lists["pods"]
        assert await names(source, PODS) == ["listed"]
        assert (source._mirrors["", "pods"], wire.lists["pods"]) == (refused, lists + 1)
        with pytest.raises(UnreadableError, match="HTTP 403"):
            await source.list(NODES)


async def test_a_definition_that_comes_and_goes(cluster, objects, wire, short_watches):
    kind = next(each for each in KINDS if each.name == "LeaderWorkerSet")
    definition = ("crd", f"{kind.plural}.{kind.group}", "--ignore-not-found")
    cluster.kubectl("delete", *definition)
    async with opened() as source:
        source.api._discovery._seconds = 0
        assert await names(source, kind.view) == []
        for name in ("first", "second"):
            await asyncio.to_thread(objects.custom, kind.group, kind.name, name)
            await shows(source, kind.view, [name])
            await asyncio.to_thread(cluster.kubectl, "delete", *definition)
            await shows(source, kind.view, [])


class Soak:
    """No scheduler runs. Pool "stuck" always has a pod that fits, and pool "fine" never has one."""

    def __init__(self, cluster, seed):
        self.chance, self.made = random.Random(seed), 0
        self.teams = [Objects(cluster, name) for name in ("default", "kube-public")]
        self.pods, self.nodes = [], []
        for pool in ("stuck", "fine"):
            self.teams[0].node(pool, pool=pool, gpus=64)
        self.teams[0].pod("waits", nodeSelector={"pool": "stuck"})

    def change(self):
        self.made += 1
        team, name, roll = self.chance.choice(self.teams), f"x-{self.made}", self.chance.random()
        if roll < 0.4 or not self.pods:
            team.pod(name, cpu="10m", nodeName=self.chance.choice(("stuck", "fine")))
            self.pods.append(f"/api/v1/namespaces/{team.namespace}/pods/{name}")
        elif roll < 0.65:
            status = self.chance.choice((running(), failed(), {"phase": "Succeeded"}))
            with contextlib.suppress(AssertionError):  # A pod that has ended stays so.
                team.call("PATCH", f"{self.chance.choice(self.pods)}/status", {"status": status})
        elif roll < 0.85:
            team.call("DELETE", self.pods.pop(self.chance.randrange(len(self.pods))), NOW)
        elif roll < 0.95 or not self.nodes:
            self.nodes.append(team.node(name, pool="fine")["metadata"]["name"])
        else:
            team.call("DELETE", f"/api/v1/nodes/{self.nodes.pop()}")

    def changes(self, count):
        for _ in range(count):
            self.change()


async def test_a_soak_of_changes_410s_and_a_restart(empty_cluster, monkeypatch, short_watches):
    monkeypatch.setenv("KUBECONFIG", str(empty_cluster.kubeconfig))
    wire, soak, seen = Wire(monkeypatch), Soak(empty_cluster, seed=15), Counter()
    views = (PODS, JOB_PODS, NODES)

    async def judge():
        while True:
            found = await ask(engine, **POOLS)
            pools = found.cluster.pools if found.cluster else ()
            seen.update([f"{p.name} {p.verdict}" for p in pools] or [str(found.verdict)])
            await asyncio.sleep(0.1)

    async def is_as_listed():
        lists = wire.lists.copy()
        copies = [await source.list(view) for view in views]
        was_copied = wire.lists == lists
        return was_copied and copies == [await direct.list(view) for view in views]

    async with (
        Engine(None, QUICK, share_seconds=0, keeps_copies=True) as engine,
        opened(()) as direct,
    ):
        await ask(engine, **POOLS)
        source = store_of(engine)
        judging = asyncio.create_task(judge())
        for turn in range(6):
            wire.outdated = {soak.chance.choice(("pods", "nodes"))}
            await asyncio.to_thread(soak.changes, 25)
            await until(lambda: asyncio.sleep(0, not wire.outdated))
            if turn == 3:
                empty_cluster.api_server.kill()
                await until(lambda: asyncio.sleep(0, "UNKNOWN" in seen))
                await asyncio.to_thread(empty_cluster.start_api_server)
        await asyncio.to_thread(soak.changes, 25)
        assert not judging.done()
        judging.cancel()
        await until(is_as_listed)

    assert {"stuck STUCK", "fine HEALTHY", "UNKNOWN"} <= set(seen)
    assert not {"stuck HEALTHY", "fine STUCK", "HEALTHY"} & set(seen)

"""Sets our answer for each random pod against what the real kube-scheduler does with it."""

import asyncio
import contextlib
import json
from collections import Counter
from dataclasses import asdict, dataclass, field

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.backend import KubernetesBackend
from gputriage.evidence.placement import Relation
from gputriage.model.backend import KubernetesSpec
from gputriage.rules.waiting.placement import Hindrance
from gputriage.rules.waiting.pools import PoolIndex
from hack.cluster import loopback_cluster
from tests.support.kubernetes import Objects, owned_by
from tests.support.random_cluster import CORDON, OVERHEADS, PRIORITIES, RandomCluster
from tests.support.random_rules import NAMESPACES
from tests.support.scheduler import (
    AT_ONCE,
    handled,
    logged_in,
    pods_path,
    scheduled,
    start_scheduler,
)

FITS, NOT_NOW, NEVER = "fits", "not now", "never"

_PODS = pods_path("default")
_JOBS = "/apis/batch/v1/namespaces/default/jobs"
_PROBES_A_CLUSTER, _GANGS_A_CLUSTER = 36, 4
# Each may have taken a long wait to establish.
_ENOUGH_DISAGREEMENTS = 5


@dataclass
class Tally:
    outcomes: Counter = field(default_factory=Counter)
    # By what keeps a pod off the node that comes nearest to taking it.
    hindrances: Counter = field(default_factory=Counter)
    # The outcomes of the gangs alone.
    gangs: Counter = field(default_factory=Counter)
    # By relation, the probes that a rule about other pods kept off a node with room.
    relations: Counter = field(default_factory=Counter)
    disagreements: list = field(default_factory=list)


def compare(seeds):
    tally = Tally()
    with loopback_cluster() as cluster, logged_in(cluster):
        objects = Objects(cluster, "default")
        start_scheduler(cluster)
        for name, overhead in OVERHEADS.items():
            body = {"metadata": {"name": name}, "handler": name, "overhead": {"podFixed": overhead}}
            objects.create("/apis/node.k8s.io/v1/runtimeclasses", body)
        for name, value in PRIORITIES.items():
            policy = {"preemptionPolicy": "Never"} if name == "probe" else {}
            body = {"metadata": {"name": name}, "value": value} | policy
            objects.create("/apis/scheduling.k8s.io/v1/priorityclasses", body)
        for name, labels in NAMESPACES.items():
            if name != "default":
                objects.create("/api/v1/namespaces", {"metadata": {"name": name}})
            objects.call("PATCH", f"/api/v1/namespaces/{name}", {"metadata": {"labels": labels}})
        for seed in seeds:
            _Round(objects, seed, tally).play()
            if len(tally.disagreements) >= _ENOUGH_DISAGREEMENTS:
                break
    return tally


async def _outlooks():
    backend = KubernetesBackend(KubernetesSpec(pool_label="pool"), Environment(None, 1000))
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(backend.close)
        capacity = await backend.sources.capacity.read_capacity("")
        listed = await backend.sources.waiting.list_waiting()
    assert not (*capacity.gaps, *listed.gaps)
    index = PoolIndex(capacity, listed.workloads)
    return {each.name: index.place(each).outlook for each in listed.workloads}


class _Round:
    def __init__(self, objects, seed, tally):
        self.objects, self.seed, self.tally = objects, seed, tally
        self.made = RandomCluster(seed, _PROBES_A_CLUSTER, _GANGS_A_CLUSTER)

    def play(self):
        made = self.made
        self._fill()
        # The gate keeps each from the scheduler until we have answered.
        self._each(self._submit_gated, made.probes)
        outlooks = {
            name: each for name, each in asyncio.run(_outlooks()).items() if name in made.probes
        }
        assert outlooks.keys() == made.probes.keys()
        said = {FITS: [], NOT_NOW: [], NEVER: []}
        for name, outlook in outlooks.items():
            fits = outlook.fits_now if made.probes[name].copies == 1 else outlook.fits_without(())
            outcome = NEVER if outlook.is_impossible else FITS if fits else NOT_NOW
            said[outcome].append(name)
            self._count(made.probes[name], outlook, outcome)

        for outcome in (NOT_NOW, NEVER):
            self._must_wait(said[outcome], self._ungate, outcome)
        for name in said[FITS]:
            kind = outlooks[name].leading[0]
            if made.probes[name].copies == 1:
                self._must_bind(name, self._ungate, kind.open, FITS)
            elif outlooks[name].may_strand_itself:
                self._withdraw(name)
            else:
                self._must_bind(name, self._ungate, kind.with_room, FITS)

        self._empty()
        self._must_wait(said[NEVER], self._again, "never, even when emptied")
        for name in said[NOT_NOW]:
            kind = outlooks[name].leading[0]
            if _needs_another_pod(kind.pod):
                self._must_wait([name], self._again, "waits for a pod that does not exist")
            elif made.probes[name].copies == 1:
                self._must_bind(name, self._again, kind.eligible, "fits once emptied")
        self.objects.call("DELETE", "/api/v1/nodes")
        self.objects.call("DELETE", _JOBS, AT_ONCE)

    def _fill(self):
        made = self.made
        self._each(lambda node: self.objects.create("/api/v1/nodes", node), made.nodes)
        self._each(lambda name: self._volume(name, *made.volumes[name]), made.volumes)
        self._each(lambda name: self._pod(name, made.running[name]), made.running)
        self._catch_up("full")
        for name, nominee in made.nominees.items():
            self._pod(name, nominee)
            handled(self.objects, name)

    def _count(self, probe, outlook, outcome):
        kind = outlook.leading[0]
        self.tally.outcomes[outcome] += 1
        self.tally.hindrances[kind.nearest.name] += 1
        if probe.copies > 1:
            self.tally.gangs[outcome] += 1
        view = outlook.neighbours.now.view_of(kind.pod)
        barred = kind.by_hindrance[Hindrance.OTHER_PODS]
        self.tally.relations.update({view.objection(node).relation for node in barred})

    def _each(self, act, items):
        items = list(items)
        return self.objects.many(lambda index: act(items[index]), len(items))

    def _pod(self, name, pod, metadata=None, spec=None):
        metadata = {"name": name, "labels": pod.labels} | (metadata or {})
        body = {"metadata": metadata, "spec": pod.spec | (spec or {})}
        self.objects.create(pods_path(pod.namespace), body)
        if pod.is_ending:
            # With no kubelet, it stays until it is deleted at once.
            self.objects.call("DELETE", pods_path(pod.namespace, name))

    def _pods_of(self, probe):
        copies = self.made.probes[probe].copies
        return [probe] if copies == 1 else [f"{probe}-{index}" for index in range(copies)]

    def _submit_gated(self, name):
        probe, owner = self.made.probes[name], None
        if probe.copies > 1:
            # The pods of an Indexed Job that can address each other must run together.
            template = {"spec": probe.spec | {"restartPolicy": "Never", "subdomain": name}}
            size = {"parallelism": probe.copies, "completions": probe.copies}
            spec = size | {"completionMode": "Indexed", "template": template}
            owner = self.objects.create(_JOBS, {"metadata": {"name": name}, "spec": spec})
        gates = {"schedulingGates": [{"name": "example.com/turn"}]}
        for each in self._pods_of(name):
            self._pod(each, probe, owned_by(owner), gates)

    def _again(self, name):
        for each in self._pods_of(name):
            self._pod(each, self.made.probes[name])

    def _ungate(self, name):
        for each in self._pods_of(name):
            self.objects.call("PATCH", f"{_PODS}/{each}", {"spec": {"schedulingGates": None}})

    def _withdraw(self, name):
        for each in self._pods_of(name):
            self._delete(each)

    def _delete(self, name, namespace="default"):
        self.objects.call("DELETE", pods_path(namespace, name), AT_ONCE)

    def _volume(self, name, labels, required):
        access, size = {"accessModes": ["ReadWriteMany"]}, {"storage": "1Gi"}
        volume = access | {
            "capacity": size,
            "hostPath": {"path": "/data"},
            "claimRef": {"namespace": "default", "name": name},
            "nodeAffinity": required and {"required": required},
        }
        body = {"metadata": {"name": name, "labels": labels}, "spec": volume}
        self.objects.create("/api/v1/persistentvolumes", body)
        metadata = {"name": name, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
        claim = access | {"resources": {"requests": size}, "volumeName": name}
        path = "/api/v1/namespaces/default/persistentvolumeclaims"
        self.objects.create(path, {"metadata": metadata, "spec": claim}, {"phase": "Bound"})

    def _catch_up(self, stage):
        """Once it places the newest pod, on the newest node and volume, it has seen all before."""
        name = f"marker-{self.seed}-{stage}"
        self.objects.node(name, pool=name)
        self._volume(name, {}, None)
        volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]
        self.objects.pod(name, nodeSelector={"pool": name}, volumes=volumes)
        assert handled(self.objects, name, is_bound=True)["spec"].get("nodeName") == name
        self._delete(name)
        # A probe must not land here while the scheduler has yet to hear that the node is gone.
        self.objects.call("DELETE", f"/api/v1/nodes/{name}")
        self.objects.pod(name, nodeSelector={"pool": name})
        while handled(self.objects, name)["spec"].get("nodeName"):
            self._delete(name)
            self.objects.pod(name, nodeSelector={"pool": name})
        self._delete(name)

    def _empty(self):
        """Also of what passes by itself: cordons, and withdrawn devices."""

        def heal(node):
            path, whole = f"/api/v1/nodes/{node['metadata']['name']}", node["status"]["capacity"]
            taints = [each for each in node["spec"]["taints"] if each["key"] != CORDON]
            self.objects.call("PATCH", path, {"spec": {"unschedulable": False, "taints": taints}})
            self.objects.call("PATCH", f"{path}/status", {"status": {"allocatable": whole}})

        running = self.made.running
        self._each(self._delete, self.made.nominees)
        self._each(lambda name: self._delete(name, running[name].namespace), running)
        self._each(heal, self.made.nodes)
        self._catch_up("emptied")

    def _must_wait(self, names, release, claim):
        """Single pods can go together, as one that takes any room is a disagreement already."""
        gangs = [name for name in names if self.made.probes[name].copies > 1]
        singles = [name for name in names if name not in gangs]
        for together in (singles, *([name] for name in gangs)):
            self._each(release, together)
            for name in together:
                pods = [handled(self.objects, each) for each in self._pods_of(name)]
                if all(pod["spec"].get("nodeName") for pod in pods):
                    self._disagree(name, pods[-1], claim)
            self._each(self._withdraw, together)

    def _must_bind(self, name, release, nodes, claim):
        release(name)
        names = [node.name for node in nodes]
        for each in self._pods_of(name):
            # It is refused at first if the scheduler has yet to hear that the last probe is gone.
            pod = handled(self.objects, each, is_bound=True, seconds=20)
            if pod["spec"].get("nodeName") not in names:
                self._disagree(name, pod, f"{claim} on {', '.join(names)}")
                break
        self._withdraw(name)

    def _disagree(self, name, pod, claim):
        node = pod["spec"].get("nodeName")
        did = f"bound it to {node}" if node else f"said {scheduled(pod)['message']!r}"
        probe = json.dumps(asdict(self.made.probes[name]))
        self.tally.disagreements.append(f"{name}: we said {claim}; the scheduler {did}: {probe}")


def _needs_another_pod(request):
    affinities = (rule for rule in request.pod_rules if rule.relation is Relation.NEAR)
    return any(rule.selection not in request.selected_by for rule in affinities)

"""Sets our answer for each random pod against what the real kube-scheduler does with it."""

import asyncio
import contextlib
import json
from collections import Counter
from dataclasses import dataclass, field

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.backend import KubernetesBackend
from gputriage.model.backend import KubernetesSpec
from gputriage.rules.waiting.placement import Hindrance
from gputriage.rules.waiting.pools import PoolIndex
from hack.cluster import loopback_cluster
from tests.support.kubernetes import Objects
from tests.support.random_cluster import OVERHEADS, RandomCluster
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
_PROBES_A_CLUSTER = 40
# Each may have taken a long wait to establish.
_ENOUGH_DISAGREEMENTS = 5


@dataclass
class Tally:
    outcomes: Counter = field(default_factory=Counter)
    # By what keeps a pod off the node that comes nearest to taking it.
    hindrances: Counter = field(default_factory=Counter)
    # We count on no cordoned node, although the scheduler uses one for a pod that tolerates that.
    past_a_cordon: int = 0
    disagreements: list = field(default_factory=list)


def compare(seeds):
    tally = Tally()
    with loopback_cluster() as cluster, logged_in(cluster):
        objects = Objects(cluster, "default")
        start_scheduler(cluster)
        for name, overhead in OVERHEADS.items():
            body = {"metadata": {"name": name}, "handler": name, "overhead": {"podFixed": overhead}}
            objects.create("/apis/node.k8s.io/v1/runtimeclasses", body)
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
        self.made = RandomCluster(seed, _PROBES_A_CLUSTER)
        # By probe: the nodes that would suit it but for a cordon.
        self.cordoned = {}

    def play(self):
        made = self.made
        self._each(lambda node: self.objects.create("/api/v1/nodes", node), made.nodes)
        self._each(lambda name: self._volume(name, *made.volumes[name]), made.volumes)
        self._each(lambda name: self._pod(name, made.running[name]), made.running)
        self._catch_up("full")
        # The gate keeps each from the scheduler until we have answered.
        gated = {"schedulingGates": [{"name": "example.com/turn"}]}
        self._each(lambda name: self._pod(name, made.probes[name] | gated), made.probes)
        outlooks = asyncio.run(_outlooks())
        self.cordoned = {
            name: {node.name for node in each.leading[0].by_hindrance[Hindrance.NODE_DOWN]}
            for name, each in outlooks.items()
        }
        assert outlooks.keys() == made.probes.keys()
        said = {FITS: [], NOT_NOW: [], NEVER: []}
        for name, outlook in outlooks.items():
            outcome = NEVER if outlook.is_impossible else FITS if outlook.fits_now else NOT_NOW
            said[outcome].append(name)
            self.tally.outcomes[outcome] += 1
            self.tally.hindrances[outlook.leading[0].nearest.name] += 1

        for outcome in (NOT_NOW, NEVER):
            self._must_wait(said[outcome], self._ungate, outcome)
        for name in said[FITS]:
            self._must_bind(name, self._ungate, outlooks[name].leading[0].open, FITS)

        self._empty()
        self._must_wait(said[NEVER], self._again, "never, even when emptied")
        for name in said[NOT_NOW]:
            eligible = outlooks[name].leading[0].eligible
            self._must_bind(name, self._again, eligible, "fits once emptied")
        self.objects.call("DELETE", "/api/v1/nodes")

    def _each(self, act, items):
        items = list(items)
        return self.objects.many(lambda index: act(items[index]), len(items))

    def _pod(self, name, spec):
        self.objects.create(_PODS, {"metadata": {"name": name}, "spec": spec})

    def _again(self, name):
        self._pod(name, self.made.probes[name])

    def _ungate(self, name):
        self.objects.call("PATCH", f"{_PODS}/{name}", {"spec": {"schedulingGates": None}})

    def _delete(self, name):
        self.objects.call("DELETE", f"{_PODS}/{name}", AT_ONCE)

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
            self.objects.call("PATCH", path, {"spec": {"unschedulable": False}})
            self.objects.call("PATCH", f"{path}/status", {"status": {"allocatable": whole}})

        self._each(self._delete, self.made.running)
        self._each(heal, self.made.nodes)
        self.cordoned = {}
        self._catch_up("emptied")

    def _must_wait(self, names, release, claim):
        """These can go together, as one that takes any room is a disagreement already."""
        self._each(release, names)
        for name in names:
            if (pod := handled(self.objects, name))["spec"].get("nodeName"):
                self._disagree(pod, claim)
        self._each(self._delete, names)

    def _must_bind(self, name, release, nodes, claim):
        release(name)
        # It is refused at first if the scheduler has yet to hear that the last probe is gone.
        pod = handled(self.objects, name, is_bound=True, seconds=20)
        names = [node.name for node in nodes]
        if pod["spec"].get("nodeName") not in names:
            self._disagree(pod, f"{claim} on {', '.join(names)}")
        self._delete(name)

    def _disagree(self, pod, claim):
        name, node = pod["metadata"]["name"], pod["spec"].get("nodeName")
        if node in self.cordoned.get(name, ()):
            self.tally.past_a_cordon += 1
            return
        did = f"bound it to {node}" if node else f"said {scheduled(pod)['message']!r}"
        spec = json.dumps(self.made.probes[name])
        self.tally.disagreements.append(f"{name}: we said {claim}; the scheduler {did}: {spec}")

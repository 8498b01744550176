"""Room that Kueue's topology has assigned to admitted Workloads, and that no pod has taken yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Named, Survey
from gputriage.backends.kubernetes.nodes.node import NODES
from gputriage.backends.kubernetes.pods.pod import PODS, Pod
from gputriage.backends.kubernetes.pods.requests import amounts
from gputriage.backends.kubernetes.waiting.queues.kueue.objects import FLAVORS, name_of
from gputriage.backends.kubernetes.waiting.queues.kueue.owners import job_of
from gputriage.backends.kubernetes.waiting.work import MOST_PODS
from gputriage.backends.kubernetes.workloads.kueue_workloads import WORKLOADS, has_quota
from gputriage.backends.kubernetes.workloads.lookup import whole_graph
from gputriage.backends.wire import Row
from gputriage.evidence.neighbours import Promise

# The node labels that make up one domain, with their values.
_Domain = frozenset[tuple[str, str]]
_Needs = Mapping[str, float]


async def read_promises(survey: Survey) -> list[Promise]:
    """The room for each such pod."""
    whole = survey.of_all_namespaces()
    workloads = [row for row in await whole.read(WORKLOADS) or () if has_quota(row)]
    flavors = await whole.named(FLAVORS) or {}
    assigned = [(row, wanted) for row in workloads if (wanted := _assigned_pods(row, flavors))]
    if not assigned or (pods := await whole.read(PODS)) is None:
        return []
    nodes = _Nodes(await whole.read(NODES) or (), pods)
    owned: dict[str, list[Pod]] = defaultdict(list)
    for family in (await whole.derived(whole_graph)).families:
        for uid in family.uids:
            owned[uid] += family.pods
    by_uid = {pod.uid: pod for pod in pods}
    found = []
    for row, wanted in assigned:
        uids = [wire.text(each, "uid") for each in wire.rows(row, "metadata", "ownerReferences")]
        own = [by_uid[uid] for uid in uids if uid in by_uid]
        own = own or [pod for uid in uids for pod in owned.get(uid, ())]
        placed = Counter(pod.node for pod in own if pod.is_placed)
        job = await job_of(row, whole)
        for domain, needs in wanted.items():
            names = nodes.within(domain)
            missing = needs[sum(placed[name] for name in names) :] if names else []
            for each in missing:
                node = nodes.keep_room(names, each)
                found.append(Promise(node, tuple(each.items()), (), job.id, job.namespace))
    return found


def _assigned_pods(workload: Row, flavors: Named) -> dict[_Domain, list[_Needs]]:
    """What each pod asks for, by domain. Those that ask for more come later."""
    found: dict[_Domain, list[_Needs]] = defaultdict(list)
    for each in wire.rows(workload, "status", "admission", "podSetAssignments"):
        count = wire.integer(each, "count") or 1
        needs = {name: n / count for name, n in amounts(each.get("resourceUsage")).items()}
        levels = wire.texts(each, "topologyAssignment", "levels")
        # Nodes of other flavors may be in a rack of the same name.
        of_its_flavors = {
            label
            for name in wire.mapping(each, "flavors").values()
            for label in wire.mapping(flavors.get(("", name)), "spec", "nodeLabels").items()
        }
        for values, pods in _domains(wire.dig(each, "topologyAssignment")):
            if levels and len(values) == len(levels):
                domain = frozenset(of_its_flavors.union(zip(levels, values, strict=True)))
                found[domain] += [needs] * min(pods, MOST_PODS)
    return {
        domain: sorted(pods, key=lambda needs: (len(needs), sorted(needs.items())))
        for domain, pods in found.items()
    }


def _domains(assignment: object) -> Iterator[tuple[Sequence[str], int]]:
    """Each domain's label values and its number of pods. v1beta2 packs them into slices."""
    for each in wire.rows(assignment, "domains"):
        yield wire.texts(each, "values"), wire.integer(each, "count") or 0
    for each in wire.rows(assignment, "slices"):
        size = min(wire.integer(each, "domainCount") or 0, MOST_PODS)
        columns = [_values(level, size) for level in wire.rows(each, "valuesPerLevel")]
        counts = wire.dig(each, "podCounts", "individual")
        if not isinstance(counts, list):
            counts = repeat(wire.dig(each, "podCounts", "universal"))
        for values, count in zip(zip(*columns, strict=False), counts, strict=False):
            yield values, wire.integer(count) or 0


def _values(level: Row, size: int) -> list[str]:
    if not (packed := level.get("individual")):
        return [wire.text(level, "universal")] * size
    prefix, suffix = wire.text(packed, "prefix"), wire.text(packed, "suffix")
    # A root may be empty, as for node-1 beside node-10.
    roots = wire.dig(packed, "roots")
    return [f"{prefix}{root}{suffix}" for root in roots] if isinstance(roots, list) else []


class _Nodes:
    def __init__(self, rows: Sequence[Row], pods: Sequence[Pod]) -> None:
        self._with_label: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._spare: dict[str, Counter[str]] = defaultdict(Counter)
        for row in rows:
            for label in wire.mapping(row, "metadata", "labels").items():
                self._with_label[label].add(name_of(row))
            self._spare[name_of(row)].update(amounts(wire.dig(row, "status", "allocatable")))
        for pod in pods:
            if pod.is_placed:
                self._spare[pod.node].subtract(Counter(pod.needs))

    def within(self, domain: _Domain) -> list[str]:
        return sorted(set.intersection(*(self._with_label[label] for label in domain)))

    def keep_room(self, names: Sequence[str], needs: _Needs) -> str:
        """A domain has several nodes if the topology has no level for hosts. Any with room will do."""
        with_room = (n for n in names if all(self._spare[n][k] >= needs[k] for k in needs))
        node = next(with_room, names[0])
        self._spare[node].subtract(Counter(needs))
        return node

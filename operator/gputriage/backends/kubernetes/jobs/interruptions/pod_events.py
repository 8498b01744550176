"""Sorts a namespace's Events among a job's pods, and so finds the pods that are gone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from gputriage import lazy_re
from gputriage.backends.kubernetes.jobs.interruptions.records import EventRecord
from gputriage.backends.kubernetes.jobs.job_pods import PodFacts
from gputriage.backends.kubernetes.kinds.base import PodOwner
from gputriage.backends.kubernetes.workloads.families import Family

# Controllers write "Created pod: P", "create Pod P in StatefulSet S" or "Created head Pod NS/P".
_CREATED = lazy_re.compile(r"(?i)(?:^|: )created? (?:head |worker )?pod:? (?:[-\w]+/)?([-\w.]+)")
_DELETED = lazy_re.compile(r"(?i)(?:^|: )deleted? (?:head |worker )?pod:? (?:[-\w]+/)?([-\w.]+)")
_NODE = lazy_re.compile(r"^Successfully assigned \S+ to (\S+)|^Preempted by .* on node (\S+)")
# KAI records an eviction on the PodGroup, and names the pod in the text.
_POD_OF_A_GROUP = lazy_re.compile(r"(?:^Pod|remaining pod:) [-\w]+/([-\w.]+)")

_RANDOM = "[a-z0-9]{5}"
_ROLES = r"(?:master|worker|chief|ps|evaluator)-\d+"
# What each controller appends to its object's name, by API group and kind, to name a pod.
_SUFFIXES = {
    ("batch", "Job"): rf"(?:\d+-)?{_RANDOM}",
    ("apps", "ReplicaSet"): _RANDOM,
    ("apps", "StatefulSet"): r"\d+",
    ("jobset.x-k8s.io", "JobSet"): rf"[a-z0-9]+-\d+-\d+-{_RANDOM}",
    ("kubeflow.org", "PyTorchJob"): _ROLES,
    ("kubeflow.org", "TFJob"): _ROLES,
    ("kubeflow.org", "MPIJob"): _ROLES,
    ("batch.volcano.sh", "Job"): r"[a-z0-9]+-\d+",
    ("ray.io", "RayCluster"): rf"(?:head|[a-z0-9]+-worker|worker-[a-z0-9]+)-{_RANDOM}",
}
_OWNER_KINDS = {kind for _, kind in _SUFFIXES}
# The pods of a deleted namesake are still being stopped for about this long.
_NAMESAKE_LINGERS = timedelta(minutes=1)
_CLOCK_SKEW = timedelta(seconds=2)


@dataclass
class PodEvents:
    """One pod, which may be gone, with its Events, oldest first."""

    name: str
    uid: str
    facts: PodFacts | None = None
    records: list[EventRecord] = field(default_factory=list)
    # When its controller recorded creating it, and deleting it.
    created: datetime | None = None
    deleted: datetime | None = None

    def having(self, *codes: str) -> list[EventRecord]:
        return [record for record in self.records if record.code in codes]

    @property
    def node(self) -> str | None:
        if self.facts:
            return self.facts.current.node
        for record in self.records:
            if match := _NODE.search(record.text):
                return match[1] or match[2]
        return next((record.host for record in self.records if record.host), None)

    @property
    def started(self) -> datetime | None:
        if self.facts:
            return self.facts.current.started or self.facts.past.started
        starts = self.having("Started") or self.having("Scheduled")
        return min((record.first for record in starts), default=None)

    @property
    def stopped(self) -> datetime | None:
        """When the kubelet began to stop containers that were still running."""
        stops = (r.last for r in self.having("Killing") if r.text.startswith("Stopping container"))
        return min(stops, default=None)


def events_by_pod(family: Family[PodFacts], records: Sequence[EventRecord]) -> list[PodEvents]:
    """The job's pods, then those that its Events show to be gone."""
    pods = {pod.uid: PodEvents(pod.name, pod.uid, pod) for pod in family.pods}
    names = _Names(family, records)
    without_uid = []
    for record in records:
        if record.kind == "Pod" and record.uid:
            if record.uid not in pods and names.may_be_ours(record.name):
                pods[record.uid] = PodEvents(record.name, record.uid)
            if record.uid in pods:
                pods[record.uid].records.append(record)
        elif (name := _pod_named_in(record)) and names.may_be_ours(name):
            without_uid.append((name, record))

    by_name = defaultdict(list)
    for pod in pods.values():
        by_name[pod.name].append(pod)
    for name, record in without_uid:
        _pod_at(record.last, name, by_name[name]).records.append(record)

    found = []
    for pod in (each for namesakes in by_name.values() for each in namesakes):
        pod.records.sort(key=lambda record: record.last)
        if pod.facts is None or (pod.facts.current.is_gone and pod.records):
            names.add_controller_records(pod)
        if pod.facts or names.is_from_this_job(pod):
            found.append(pod)
    return found


def _pod_named_in(record: EventRecord) -> str | None:
    if record.kind == "PodGroup" and record.code == "Evict":
        match = _POD_OF_A_GROUP.search(record.text)
        return match[1] if match else None
    return record.name if record.kind == "Pod" else None


def _pod_at(time: datetime, name: str, namesakes: list[PodEvents]) -> PodEvents:
    """Which of the pods that have had one name a record with no uid is about."""
    for pod in namesakes:
        if pod.facts and pod.facts.created < time:
            return pod
    gone = [pod for pod in namesakes if pod.facts is None and (pod.started or time) <= time]
    if gone:
        return min(gone, key=lambda pod: abs(pod.records[-1].last - time))
    namesakes.append(PodEvents(name, ""))
    return namesakes[-1]


class _Names:
    """Tells the job's pods from others by name.

    A controller's record of creating a pod is proof, but it expires an hour into the run. After
    that, only the form of the name is left.
    """

    def __init__(self, family: Family[PodFacts], records: Iterable[EventRecord]) -> None:
        owners = (family.top, *family.between)
        self._began = min([family.top.created, *(pod.created for pod in family.pods)])
        self._live = {pod.name for pod in family.pods}
        self._owners: dict[str, list[PodOwner]] = defaultdict(list)
        for owner in owners:
            self._owners[owner.name].append(owner)
        self._created: dict[str, EventRecord] = {}
        self._deleted: dict[str, list[EventRecord]] = defaultdict(list)
        self._created_by_others: set[str] = set()
        self._other_owners: set[str] = set()

        uids = {owner.uid for owner in owners}
        # A JobSet's restart replaces its Jobs with others of the same names.
        replaceable = {(owner.kind.name, owner.name) for owner in family.between}
        for record in records:
            is_ours = record.uid in uids or (
                (record.kind, record.name) in replaceable and record.first >= self._began
            )
            if record.kind in _OWNER_KINDS and not is_ours:
                self._other_owners.add(record.name)
            if created := _CREATED.search(record.text):
                if is_ours:
                    self._created.setdefault(created[1], record)
                else:
                    self._created_by_others.add(created[1])
            elif is_ours and (deleted := _DELETED.search(record.text)):
                self._deleted[deleted[1]].append(record)

    def may_be_ours(self, name: str) -> bool:
        if name in self._live or name in self._created or name in self._deleted:
            return True
        if name in self._created_by_others:
            return False
        # The longest name wins: train-2-x7k2p is a pod of train-2, and not index 2 of train.
        prefix = name
        while prefix := prefix.rpartition("-")[0]:
            for owner in self._owners.get(prefix, ()):
                suffix = _SUFFIXES.get((owner.kind.group, owner.kind.name))
                if suffix and re.fullmatch(suffix, name[len(prefix) + 1 :]):
                    return True
            if prefix in self._other_owners:
                return False
        return False

    def add_controller_records(self, pod: PodEvents) -> None:
        first = min(record.first for record in pod.records)
        created = self._created.get(pod.name)
        if created and created.first - _CLOCK_SKEW <= first:
            pod.created = created.first
        deletions = (record.last for record in self._deleted.get(pod.name, ()))
        earliest = (pod.started or pod.stopped or first) - _CLOCK_SKEW
        pod.deleted = min((time for time in deletions if time >= earliest), default=None)

    def is_from_this_job(self, pod: PodEvents) -> bool:
        """False for a pod of an earlier job of the same name."""
        if pod.created:
            return True
        first = min(record.first for record in pod.records)
        return first >= self._began + (timedelta() if pod.started else _NAMESAKE_LINGERS)

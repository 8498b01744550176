"""Makes a fixture of records: `python -m tests.released.records FOLDER`.

The operator's own code follows the simulated week on Run:ai, with a clock that is moved on so that
days close. The folder gets the records as a real API server returns them, their CRD, and the
answers that they give once the platform has forgotten every workload.
"""

import asyncio
import contextlib
import shutil
import sys
from datetime import timedelta
from pathlib import Path

import yaml

from gputriage.cli.manifests import manifests_of
from gputriage.cli.simulated import request, runai_backend, without_rate_limits
from gputriage.engine import Engine
from gputriage.model.grant import EVERYTHING, Grant
from gputriage.model.record import DiagnosisRecord
from gputriage.model.request import RequestSpec
from gputriage.records.archive import Archive
from gputriage.records.books import Books
from gputriage.records.counters import Counters
from gputriage.records.follower import Follower
from gputriage.records.store import RecordStore
from gputriage.simulator.runai import RunaiScenario, RunaiSimulator, load_scenario
from gputriage.simulator.runai.scenario import RunaiQuota
from gputriage.transport.kube_client import connect
from hack.cluster import ROOT, loopback_cluster
from tests.support.records import MemoryStore

_GRANTS = {"administrator": EVERYTHING, "tenant": Grant(projects=frozenset({"nlp"}))}
_QUESTIONS = [
    {"history": {"since": "720h"}},
    *({"job": {"name": name}} for name in ("long-context", "moe-ablation", "lr-sweep", "tracker")),
]


def _manifests(simulator):
    documents = [*runai_backend(simulator), request("pools", interval="2m")]
    return manifests_of({"fixture": without_rate_limits(documents)})


async def answer(stored, now, asker, spec):
    """What the records say at that time, on a platform that has their projects and no workloads."""
    records = {each["metadata"]["name"]: DiagnosisRecord.model_validate(each) for each in stored}
    uids = {e.spec.project: e.spec.project_uid for e in records.values() if e.spec.project}
    quotas = [RunaiQuota(project=name, deserved=8) for name in uids]
    archive = Archive(MemoryStore(records), "default", lambda: now, is_writer=False)
    async with RunaiSimulator(RunaiScenario(quotas=quotas, project_ids=uids)) as simulator:
        manifests = _manifests(simulator)
        async with Engine(manifests.read_secret, clock=lambda: now) as engine:
            engine.records_of = lambda _: archive
            backend, asked = manifests.backends["default"], RequestSpec.model_validate(spec)
            diagnosis = await engine.diagnose(backend, asked, _GRANTS[asker])
    await archive.close()
    return diagnosis.to_json()


async def _follow_the_week(kubeconfig):
    """Returns the time of the last reading."""
    async with (
        connect(str(kubeconfig), namespace="default") as kube,
        RunaiSimulator(load_scenario("week")) as simulator,
    ):
        now, manifests = simulator.epoch, _manifests(simulator)
        backend, (check,) = manifests.backends["default"], manifests.requests
        store = RecordStore(lambda: contextlib.nullcontext(kube))
        archive = Archive(store, "default", lambda: now, is_writer=True)
        async with Engine(
            manifests.read_secret,
            share_seconds=0,
            find_backend=manifests.find_backend,
            clock=lambda: now,
        ) as engine:
            engine.records_of = lambda _: archive
            follower = Follower(backend, engine, archive, Books(store, "default"), Counters())

            async def read(after):
                nonlocal now, check
                now += after
                check = check.model_copy(update={"status": (await engine.ask(check)).status})
                await follower.catch_up(lambda: [check])

            await read(timedelta())
            # One stuck pool recovers, so a day gets an incident. The other stays in the ledger.
            scenario = simulator.scenario
            scenario.workloads = [each for each in scenario.workloads if each.type != "Inference"]
            for minutes in (5, 5, 5, 26 * 60, 1):
                await read(timedelta(minutes=minutes))
            await follower.close()
        await archive.close()
    return now


async def record(folder):
    with loopback_cluster() as cluster:
        cluster.install_crds()
        now = await _follow_the_week(cluster.kubeconfig)
        stored = cluster.get("diagnosisrecords")["items"]
    answers = [
        {"asker": asker, "spec": spec, "at": now, "answer": await answer(stored, now, asker, spec)}
        for asker in _GRANTS
        for spec in _QUESTIONS
    ]
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "crds/diagnosisrecords.yaml", folder)
    for name, part in {"stored": stored, "answers": answers}.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(part, sort_keys=False, width=200))


if __name__ == "__main__":
    asyncio.run(record(Path(sys.argv[1])))

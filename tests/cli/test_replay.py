"""A saved file gives the answer that the platform gave, and holds no secret."""

import json
import shutil
import stat

import pytest

from gputriage.simulator.server import PLANTED_SECRET
from tests.support import cluster
from tests.support.cases import ROOT
from tests.support.cli import gputriage
from tests.support.kubernetes import failed
from tests.support.objects import event, node, pod
from tests.support.platforms import BENCHES
from tests.support.saving import replay, save
from tests.support.scenes import LATER_SCENES, SCENES, questions_about, read_scene, scene_bench

VERSION_1 = ROOT / "tests/released/evidence-1"


async def replays_alike(bench, path, **spec):
    live = await save(bench, path, **spec)
    assert (await replay(path)).to_json() == live.to_json(), spec
    secrets = [value for key, value in getattr(bench, "secret", {}).items() if "Secret" in key]
    assert [each for each in (PLANTED_SECRET, *secrets) if each in path.read_text()] == []
    return live


@pytest.mark.parametrize("platform", BENCHES)
async def test_every_answer_of_a_lab_replays_to_the_same_status(platform, tmp_path):
    path = tmp_path / "saved.json"
    async with BENCHES[platform].lab() as bench:
        await replays_alike(bench, path, cluster={})
        assert (await replays_alike(bench, path, nodes={})).nodes
        assert (await replays_alike(bench, path, usage={})).usage
        assert (await replays_alike(bench, path, history={})).history.causes
        await replays_alike(bench, path, job={"name": "no-such-job"})
        await replays_alike(bench, path, watch={"once": True, "since": "1000h"})
        reads = json.loads(path.read_text())["reads"]
        (jobs,) = [each["evidence"]["jobs"] for each in reads if each["method"] == "list_jobs"]
        verdicts = {(await replays_alike(bench, path, job={"id": j["id"]})).verdict for j in jobs}
    assert {"QUEUED", "FAILED"} <= verdicts


@pytest.mark.parametrize("scene", SCENES + LATER_SCENES, ids=lambda path: path.stem)
async def test_every_scene_replays_to_the_same_status(scene, tmp_path):
    scene = read_scene(scene)
    async with scene_bench(scene) as bench:
        for spec in questions_about(scene):
            assert (await replays_alike(bench, tmp_path / "saved.json", **spec)).has_answer


async def test_secrets_in_logs_and_messages_are_masked_and_the_cause_is_still_found(tmp_path):
    token, key = "hf_" + "a1B2" * 8, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2
    broken = pod("p", None, failed(message=f"login\n  password:\n  {token[3:]}"), nodeName="n")
    log = [
        f"\x1b[1mexport HF_TOKEN={token}\x1b[0m",
        "-----BEGIN PRIVATE KEY-----",
        key,
        "-----END PRIVATE KEY-----",
        "Traceback (most recent call last):",
        '  File "train.py", line 3, in <module>',
        "KeyError: 'label'",
    ]
    path = tmp_path / "saved.json"
    told = event(broken, "Failed", f"pull https://bot:{token[3:]}@r.example/a")
    async with cluster.bench(node("n"), broken, told) as bench:
        bench.simulator.logs["p"] = log
        live = await save(bench, path, job={"name": "pod/p", "project": "team"})
    text = path.read_text()
    assert token[3:] not in text
    assert key[:32] not in text
    assert json.dumps(log[-2]) in text
    assert (await replay(path)).job.failure == live.job.failure
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


async def test_a_read_that_was_refused_is_refused_again(tmp_path):
    async with cluster.bench(node("n"), pod("p", gpus=9)) as bench:
        bench.simulator.forbidden.add("nodes")
        status = await replays_alike(bench, tmp_path / "saved.json", cluster={})
    assert (status.verdict, status.reason) == ("UNKNOWN", "PermissionDenied")


@pytest.fixture
def saved(tmp_path):
    return shutil.copy(VERSION_1 / "kubernetes-FAILED-CudaOutOfMemory.json", tmp_path / "s.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_the_same_after_an_editor_has_saved_it(saved, encoding):
    before = gputriage("replay", saved)
    text = json.dumps(json.loads(saved.read_text()), indent=4, sort_keys=True)
    saved.write_text(text, encoding, newline="\r\n")
    after = gputriage("replay", saved)
    assert (after.returncode, after.stdout) == (0, before.stdout)
    assert "CudaOutOfMemory" in after.stdout


@pytest.mark.parametrize(
    ("change", "flags", "words"),
    [
        (lambda text: text[:900], (), "is damaged"),
        (lambda text: "", (), "is damaged"),
        (lambda text: "[]", (), "is not a file from --save"),
        (lambda text: text.replace('"version": 1', '"version": 2'), (), "so upgrade it"),
        (lambda text: text.replace("bert", "gpt"), (), "add --allow-edits"),
        (lambda text: text.replace('"failed"', "7"), ("--allow-edits",), "is damaged, or too new"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(saved, change, flags, words):
    saved.write_text(change(saved.read_text()))
    done = gputriage("replay", saved, *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_names_can_be_changed_before_it_is_shared(saved):
    saved.write_text(saved.read_text().replace("bert", "gpt"))
    assert "in pod gpt-tune-1" in gputriage("replay", saved, "--allow-edits").stdout

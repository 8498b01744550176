"""Folders, archives and input that is no log."""

import bz2
import io
import json
import random
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from gputriage.logs.analyse import analyse, analyse_files
from gputriage.logs.files.errors import BadInputError
from gputriage.logs.files.paths import MOST_FILES, MOST_GIB
from tests.logs.cause.evidence import OOM, crashed
from tests.support import runs
from tests.support.cli import gputriage

TREE = runs.FOLDER.parent / "run-trees/hang-log-dir"


def blamed(*paths):
    result = analyse_files(list(map(str, paths)))
    return result.failure.pod, result.failure.rank


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
@pytest.mark.parametrize(
    ("folder", "expected"), [(runs.FOLDER / "r04", ("worker-1", 2)), (TREE, ("worker-0", 3))]
)
def test_an_archive_reads_as_its_folder(tmp_path, kind, folder, expected):
    archive = shutil.make_archive(tmp_path / "job", kind, folder)
    assert blamed(archive) == blamed(folder) == expected
    assert len(list(tmp_path.iterdir())) == 1


def test_a_torchrun_tree_needs_no_dumps_and_joins_its_launchers_logs():
    trees = sorted(TREE.glob("*-*"))
    assert blamed(*trees) == blamed(*trees, runs.FOLDER / "hang-log-dir") == ("worker-0", 3)


def test_only_the_last_attempt_of_a_tree_counts(tmp_path):
    for attempt, log in enumerate([crashed(OOM), crashed("KeyError: 1")]):
        (folder := tmp_path / f"none_a/attempt_{attempt}/0").mkdir(parents=True)
        (folder / "stderr.log").write_text(log)
    assert analyse_files([str(tmp_path)]).failure.category == "Runtime"


def test_dumps_alone_name_the_rank():
    done = gputriage("logs", runs.FOLDER / "r04/dumps", "-o", "json")
    assert [each["rank"] for each in json.loads(done.stdout)["suspects"]] == [2]
    assert gputriage("logs", TREE / "dumps").stdout.startswith("HUNG")


def test_what_else_lies_in_a_folder_changes_nothing(tmp_path):
    folder = shutil.copytree(runs.FOLDER / "r33", tmp_path / "job")
    (folder / "train.py").write_text(f'print("{OOM}")')
    (folder / "notes.txt").write_text("ran with three pods")
    (folder / "state.json").write_text(json.dumps({"error": OOM}))
    (folder / "events.out.tfevents.1").write_bytes(random.Random(0).randbytes(9000))
    done = gputriage("logs", folder, "-o", "json")
    assert json.loads(done.stdout)["failure"].items() >= {"pod": "master-0", "rank": 0}.items()
    assert done.stderr.endswith("events.out.tfevents.1: is binary, so it is not a log\n")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"\0" * 9000, "is empty"),
        (bz2.compress(b""), "is empty"),
        *((random.Random(n).randbytes(50_000), "is binary") for n in range(5)),
        (b"7z\xbc\xaf....", "is a 7z archive"),
        (b'[{"textPayload": "a"}, {"textPay', "is a JSON export that is cut short"),
        (b"insertId,textPayload\na,\n", "is an export with no log text"),
        (b'[{"textPayload": ' + b"[" * 3000 + b"]" * 3000 + b"}]", "is JSON that is nested"),
    ],
    ids=range(13),
)
def test_what_is_no_log_is_refused_by_name(tmp_path, data, words):
    (tmp_path / "a.log").write_bytes(data)
    with pytest.raises(BadInputError, match=f"a.log: {words}"):
        analyse_files([str(tmp_path / "a.log")])


def test_a_link_to_a_log_is_no_second_pod(tmp_path):
    (tmp_path / "run.log").write_text(crashed(OOM))
    for name, target in (
        ("latest.log", "run.log"),
        ("z.log", "run.log"),
        ("loop", "loop"),
        ("up", "."),
    ):
        (tmp_path / name).symlink_to(target)
    assert blamed(tmp_path) == ("run", None)


def test_a_folder_that_cannot_be_listed_is_named(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied", path)

    monkeypatch.setattr("os.scandir", refuse)
    with pytest.raises(BadInputError, match=f"{tmp_path.name}: Permission denied"):
        analyse_files([str(tmp_path)])


def test_a_program_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(BadInputError, match="is binary"):
        analyse_files([sys.executable])
    with pytest.raises(BadInputError, match="no log or dump was found there"):
        analyse_files([str(tmp_path)])


def test_archives_past_the_limits_are_refused_from_their_headers(tmp_path):
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for number in range(MOST_FILES + 1):
            archive.writestr(f"{number}.log", "")
    member = tarfile.TarInfo("a.log")
    member.size = (MOST_GIB << 30) + 1
    (tmp_path / "large.tar").write_bytes(member.tobuf())
    for name, words in (("many.zip", "more than 10,000 files"), ("large.tar", "more than 4 GiB")):
        with pytest.raises(BadInputError, match=f"{name}: .*{words}"):
            analyse_files([str(tmp_path / name)])


def test_a_tar_can_come_through_a_pipe():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.add(runs.FOLDER / "r02", "job")
    assert "In pod worker-1 (rank 2)" in gputriage("logs", "-", stdin=data.getvalue()).stdout


def test_a_long_log_reads_the_same_newest_first():
    lines = [f"step {n} | loss {'nan' if n > 29_990 else 2.5} | {'x' * 100}" for n in range(30_000)]
    entries = [
        runs.Entry(
            "w-0", 0, f"2026-03-14T{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}.000000000Z", line
        )
        for n, line in enumerate([*lines, *crashed(OOM).split("\n")])
    ]
    forwards, backwards = (
        analyse({"a": [runs.TIMED["logcli"](each)]}) for each in (entries, entries[::-1])
    )
    assert backwards == forwards
    assert [each.reason for each in backwards.findings] == ["CudaOutOfMemory", "LossNaN"]


@pytest.mark.parametrize("steps", [5, 5000])
@pytest.mark.parametrize("command", ["{} > log 2>&1", "{} > out 2> err; cat err out > log"])
def test_steps_that_python_flushes_after_the_traceback_hide_no_crash(tmp_path, command, steps):
    program = f"for n in range({steps}):\n    print(f'step {{n}} loss {{3 - n / 9999:.4f}}')\nraise MemoryError('{OOM}')"
    (tmp_path / "train.py").write_text(program)
    subprocess.run(
        command.format(f"{sys.executable} -E -m train"), shell=True, cwd=tmp_path, check=False
    )
    assert "step" in (tmp_path / "log").read_text().splitlines()[-1]
    failure = analyse_files([str(tmp_path / "log")]).failure
    assert (failure.category, failure.confidence) == ("OutOfMemory", "High")

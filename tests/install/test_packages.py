"""Installs as a user does: into an empty environment, with no checkout in sight."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from gputriage import registry
from hack.cluster import ROOT
from tests.manual.staging import differences, terminal_on

pytestmark = pytest.mark.timeout(480)

# By question: what to type on the showcase cluster, and the heading of the page that it writes.
ASKED = {
    "cluster": ("pool/h100 --pending-threshold 0s", "DEGRADED pool/h100: PoolFull"),
    "job": ("job/bert-tune -n nlp", "FAILED job/bert-tune: CudaOutOfMemory"),
    "watch": ("jobs -n nlp", "DEGRADED jobs: JobsHaveProblems"),
    "nodes": ("nodes", "HEALTHY nodes: NoBlocker"),
    "usage": ("usage", "HEALTHY usage: NoBlocker"),
    "history": ("history", "REPORT history"),
    "fit": ("fit --gpus 2 -n nlp", "HEALTHY fit: WouldStart"),
}
# What the same questions need in a request, beyond their defaults.
TARGETS = {
    "cluster": {"pendingThreshold": "0s"},
    "job": {"name": "job/bert-tune", "project": "nlp"},
    "watch": {"project": "nlp"},
    "fit": {"project": "nlp", "gpus": 2},
}


def run(*command, cwd):
    env = {
        k: v
        for k, v in os.environ.items()
        if not k.startswith(("PYTHONPATH", "GIT_DIR", "GIT_INDEX"))
    }
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the tracked files."""
    folder = tmp_path / "source"
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def build_wheel(source):
    """From the source archive, so that it is tested too."""
    run(sys.executable, "-m", "build", "--outdir", source.parent / "dist", cwd=source)
    (wheel,) = (source.parent / "dist").glob("*.whl")
    return wheel


def commit(source):
    settings = ("user.name=test", "user.email=test@example.com", "commit.gpgsign=false")
    git = ("git", *(part for setting in settings for part in ("-c", setting)))
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "--message=Copy"]):
        run(*git, *command, cwd=source)
    return f"git+{source.as_uri()}"


def headings(terminal, command):
    """Of the answers in the HTML page that the command writes."""
    errors = terminal.type(f"{command} -o html > page.html")
    assert (terminal.exit_code, errors) == (0, ""), command
    page = (terminal.folder / "page.html").read_text("utf-8").strip()
    assert page.startswith("<!DOCTYPE html>"), command
    assert page.endswith("</html>"), command
    found = re.findall(r"<article.*?<h\d>(.*?)</h\d>", page, re.DOTALL)
    return [re.sub(r"<.*?>", "", each) for each in found]


def assert_answers_each_question_alone(terminal):
    """So that none relies on what another has loaded."""
    for words, heading in ASKED.values():
        assert headings(terminal, f"kubectl triage {words}") == [heading]


def assert_answers_all_questions_at_once(terminal):
    """This starts one process, and so takes a fraction of the time."""
    objects = [("DiagnosisBackend", "default", {"kubernetes": {"poolLabel": "auto"}})]
    objects += [("DiagnosisRequest", key, {key: TARGETS.get(key, {})}) for key in ASKED]
    manifests = yaml.safe_dump_all(
        {
            "apiVersion": "gputriage.dev/v1alpha1",
            "kind": kind,
            "metadata": {"name": name},
            "spec": spec,
        }
        for kind, name, spec in objects
    )
    (terminal.folder / "questions.yaml").write_text(manifests)
    # A request goes by its own name, which is the heading's second word.
    expected = [re.sub(r" [^:]+", f" {key}", each, count=1) for key, (_, each) in ASKED.items()]
    found = headings(terminal, "gputriage diagnose -f questions.yaml")
    # The watch adds an answer of its own for the failed job.
    assert [each for each in found if " watch-" not in each] == expected


def assert_reads_a_log(terminal):
    answer = terminal.type("kubectl logs bert-tune-1 -n nlp | gputriage logs - --exit-code 1")
    assert (terminal.exit_code, answer.split()[0]) == (0, "FAILED"), answer
    assert "OutOfMemory" in answer.splitlines()[0]


def test_every_question_is_asked_of_the_installed_package():
    assert sorted(ASKED) == sorted(question.key for question in registry.QUESTIONS)


def test_a_git_url_and_a_wheel_each_answer_every_question(source, tmp_path):
    """They share one environment, because installing the dependencies is most of the time."""
    programs = tmp_path / "env/bin"
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")

    def install(requirement):
        assert not (programs / "gputriage").exists()
        constraints = ROOT / "constraints.txt"
        run(*pip, "install", "--no-compile", "-c", constraints, requirement, cwd=tmp_path)

    url, wheel = commit(source), build_wheel(source)
    install(url)
    shutil.rmtree(source)
    with terminal_on("showcase") as terminal:
        terminal.programs = programs
        assert "STUCK" in run(programs / "gputriage", "demo", cwd=tmp_path)
        assert_answers_all_questions_at_once(terminal)
        assert_reads_a_log(terminal)
        run(*pip, "uninstall", "--yes", "gputriage", cwd=tmp_path)

        install(wheel)
        assert "STUCK" in run(programs / "gputriage", "demo", cwd=tmp_path)
        # The demo does not load the operator, which has dependencies of its own.
        run(programs / "python", "-c", "import gputriage.controller.operator", cwd=tmp_path)
        assert differences("README.md", terminal) == []
        assert_answers_each_question_alone(terminal)
        assert_reads_a_log(terminal)
    shutil.rmtree(tmp_path / "env")

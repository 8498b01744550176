"""As much of the GitHub workflows as can be checked without GitHub, Docker or kind."""

import contextlib
import subprocess
import sys

import pytest
import yaml

from gputriage import __version__
from gputriage.simulator.server import in_thread
from hack import release, smoke
from hack.cluster import ROOT, loopback_cluster
from hack.helm import CHART, helm, render
from hack.tools import program
from tests.support.controllers import Pods, start_controllers
from tests.support.kubernetes import Kubelet, Objects
from tests.support.scheduler import start_scheduler
from tests.support.stage import OWN, Stage

TAG = f"v{__version__}"
IMAGE = "registry.example.com/team/gputriage"
PACKAGED_CHART = f"gputriage-{__version__}.tgz"


def run(*command, cwd=ROOT, env=None):
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


def test_the_workflows_pass_actionlint():
    workflows = sorted((ROOT / ".github/workflows").glob("*.yml"))
    assert workflows
    done = run(program("actionlint"), "-shellcheck", program("shellcheck"), *workflows)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_publishing_script_passes_shellcheck():
    done = run(program("shellcheck"), "hack/publish.sh")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("tag", "complaint"),
    [
        ("v99.0.0", f"the package's version is {__version__}"),
        (__version__, "looks like v1.2.3"),
        (f"{TAG}-rc1", "looks like v1.2.3"),
        ("", "looks like v1.2.3"),
    ],
)
def test_a_wrong_tag_is_refused(tag, complaint):
    with pytest.raises(release.ReleaseError, match=complaint):
        release.check_tag(tag)


@pytest.mark.parametrize("field", ["version", "appVersion"])
def test_the_right_tag_is_refused_only_while_the_chart_lags_behind(field, tmp_path):
    release.check_tag(TAG)
    described = yaml.safe_load((CHART / "Chart.yaml").read_text())
    (tmp_path / "Chart.yaml").write_text(yaml.safe_dump(described | {field: "0.0.1"}))
    with pytest.raises(release.ReleaseError, match=f"but the chart's {field} is 0.0.1$"):
        release.check_tag(TAG, tmp_path)


def test_the_released_chart_differs_only_in_running_the_released_image(tmp_path):
    release.package_chart(IMAGE, tmp_path)
    chart = tmp_path / PACKAGED_CHART
    assert render(chart=chart) == render({"image": {"repository": IMAGE}})
    values = yaml.safe_load((CHART / "values.yaml").read_text())
    values["image"]["repository"] = IMAGE
    assert yaml.safe_load(helm("show", "values", chart)) == values


@pytest.mark.parametrize(
    ("failing", "expected"),
    [
        ("", ["docker login", "helm registry", "docker push", "helm push", "gh release"]),
        ("docker push", ["docker login", "helm registry", "docker push"]),
    ],
)
def test_publishing_starts_with_the_image_and_stops_at_a_failure(failing, expected, tmp_path):
    for folder in ("bin", "dist"):
        (tmp_path / folder).mkdir()
    for name in ("docker", "helm", "gh"):
        stand_in = tmp_path / "bin" / name
        stand_in.write_text(
            f'#!/bin/sh\necho {name} "$@" >> calls\n[ "{name} $1" != "{failing}" ]\n'
        )
        stand_in.chmod(0o755)
    for ending in ("-py3-none-any.whl", ".tar.gz", ".tgz"):
        (tmp_path / f"dist/gputriage-{__version__}{ending}").touch()
    env = {"PATH": str(tmp_path / "bin"), "GH_TOKEN": "s3cret", "GITHUB_ACTOR": "ann"}
    done = run(ROOT / "hack/publish.sh", IMAGE, TAG, cwd=tmp_path, env=env)
    calls = (tmp_path / "calls").read_text()
    commands = [line.split()[:2] for line in calls.splitlines() if line[:1].isalpha()]
    assert [" ".join(each) for each in commands] == expected
    assert bool(done.returncode) == bool(failing), done.stderr
    assert f"docker push {IMAGE}:{__version__}\n" in calls
    assert "s3cret" not in calls + done.stdout + done.stderr


def test_the_steps_of_the_image_test_get_their_verdict_from_an_operator_outside_a_pod():
    image = f"{IMAGE}:{__version__}"
    with contextlib.ExitStack() as stack:
        cluster = stack.enter_context(loopback_cluster())
        kubelet = stack.enter_context(in_thread(Kubelet(cluster.authority)))
        objects = Objects(cluster, "default", int(kubelet.url.rpartition(":")[2]))
        # Like kind's, it has no GPUs.
        objects.node("only", gpus=0)
        start_scheduler(cluster)
        start_controllers(cluster)

        smoke.install(cluster, image)
        spec = cluster.get("deployment/gputriage", "-n", OWN)["spec"]["template"]["spec"]
        assert spec["containers"][0]["image"] == image
        token = cluster.kubectl("create", "token", spec["serviceAccountName"], "-n", OWN).strip()
        Stage(cluster, cluster.kubeconfig_for("pod", {"token": token}), stack).start_operator()

        smoke.submit_a_job_that_fails(cluster, image)
        pods = Pods(objects)
        name = pods.start(smoke.JOB, minutes=0)
        _, *arguments = cluster.get("pod", name)["spec"]["containers"][0]["command"]
        ended = run(sys.executable, *arguments)
        kubelet.logs[name] = ended.stderr.splitlines()
        pods.fail(name, ended.returncode)
        assert smoke.ask_why_it_failed(cluster).startswith("FAILED CudaOutOfMemory: ")
        assert "CudaOutOfMemory" in smoke.post_mortem(cluster)

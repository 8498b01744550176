"""What was written against a release keeps working. Each folder here is one release's record."""

from pathlib import Path

import pytest
import yaml

from gputriage.controller.stored import stored_status
from gputriage.evidence.base import from_json
from gputriage.evidence.jobs import Job, Purpose
from gputriage.model import crd
from gputriage.model.backend import BackendStatus, DiagnosisBackend
from gputriage.model.request import DiagnosisRequest, question_keys
from gputriage.model.status import RequestStatus
from hack.helm import CHART, render
from tests.released import surface
from tests.support.saving import replay

RELEASES = [Path(__file__).parent / commit for commit in ("3b877ac", "4ff076a")]
for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)

SAVED = sorted(
    path
    for pattern in ("evidence-1/*", "*/saved/*")
    for path in Path(__file__).parent.glob(pattern)
)


def at_most_one_of(fields):
    present = ", ".join(f"has(self.{each})" for each in fields)
    return f"[{present}].filter(x, x).size() <= 1"


# Each released rule, with today's, which takes all that it took.
LOOSENED = {
    "!has(self.ttlSecondsAfterFinished) || !(has(self.interval) || has(self.watch))": (
        "!has(self.ttlSecondsAfterFinished) || !(has(self.interval) || has(self.watch)"
        " && !(has(self.watch.once) && self.watch.once))"
    ),
    at_most_one_of(["cluster", "job", "watch"]): at_most_one_of(question_keys()),
    at_most_one_of(["cluster", "job", "watch", "nodes", "usage"]): at_most_one_of(question_keys()),
}


def recorded(release, name):
    return yaml.load((release / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)


def assert_only_grew(old, new, path):
    """Everything that the old schema took, the new one takes and keeps."""
    for key, value in old.items():
        if key == "properties":
            for name, child in value.items():
                assert_only_grew(child, new[key][name], f"{path}.{name}")
        elif key in ("items", "additionalProperties"):
            assert_only_grew(value, new[key], f"{path}[]")
        elif key == "enum":
            assert set(value) <= set(new[key]), path
        elif key == "x-kubernetes-validations":
            assert [each["rule"] for each in new[key]] == [
                LOOSENED.get(each["rule"], each["rule"]) for each in value
            ], path
        elif key != "description":
            assert new[key] == value, f"{path}: {key}"
    assert new.keys() <= old.keys(), f"{path} has a new constraint"


@for_each_release
@pytest.mark.parametrize("name", ["diagnosisbackends", "diagnosisrequests"])
def test_the_crds_only_grow(release, name):
    old = recorded(release, name)["spec"]
    new = yaml.safe_load(crd.definitions()[f"{name}.yaml"])["spec"]
    (old_version,), (new_version,) = old.pop("versions"), new.pop("versions")
    old_schema, new_schema = (
        v.pop("schema")["openAPIV3Schema"] for v in (old_version, new_version)
    )
    assert (new, new_version) == (old, old_version)
    assert_only_grew(old_schema, new_schema, name)


@for_each_release
def test_commands_keep_their_flags(release):
    today = surface.flags()
    for command, flags in recorded(release, "flags").items():
        assert set(flags) <= set(today[command]), command


@for_each_release
def test_the_chart_keeps_its_values_and_their_defaults(release):
    today = surface.pinned(yaml.safe_load((CHART / "values.yaml").read_text("utf-8")))
    assert surface.pinned(recorded(release, "values")).items() <= today.items()
    assert render(recorded(release, "values"))


@for_each_release
def test_every_stored_resource_opens_whole(release):
    kinds = {
        "DiagnosisRequest": (DiagnosisRequest, RequestStatus),
        "DiagnosisBackend": (DiagnosisBackend, BackendStatus),
    }
    for stored in recorded(release, "stored"):
        resource, status = kinds[stored["kind"]]
        spec = resource.model_validate(stored).spec.to_json()
        assert surface.pinned(stored["spec"]).items() <= surface.pinned(spec).items()
        assert stored_status(stored, status).to_json() == stored["status"]


def test_a_job_that_was_saved_as_interactive_is_still_exempt():
    saved = {"id": "j", "name": "j", "project": "p", "phase": "Running", "state": "running"}
    assert from_json(saved | {"interactive": True}, Job).purpose is Purpose.SERVER
    assert from_json(saved, Job).purpose is Purpose.TRAINING


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
async def test_every_saved_file_gives_its_verdict_and_lacks_no_read(path):
    *_, verdict, reason = path.stem.split("-")
    status = await replay(path)
    assert (status.verdict, status.reason) == (verdict, reason)
    # The files in evidence-1 are older than any release, and hold the logs of fewer ranks.
    if path.parent.name == "saved":
        assert [gap for gap in status.gaps if "not in the saved file" in gap.message] == []

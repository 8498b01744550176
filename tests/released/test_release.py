"""What was written against a release keeps working. Each folder here is one release's record."""

from pathlib import Path

import pytest
import yaml

from gputriage.model import crd
from hack.helm import CHART, render
from tests.released import surface

RELEASE = Path(__file__).parent / "3b877ac"

# Each released rule, with today's, which takes all that it took.
LOOSENED = {
    "!has(self.ttlSecondsAfterFinished) || !(has(self.interval) || has(self.watch))": (
        "!has(self.ttlSecondsAfterFinished) || !(has(self.interval) || has(self.watch)"
        " && !(has(self.watch.once) && self.watch.once))"
    ),
    "[has(self.cluster), has(self.job), has(self.watch)].filter(x, x).size() <= 1": (
        "[has(self.cluster), has(self.job), has(self.watch), has(self.nodes), has(self.usage)]"
        ".filter(x, x).size() <= 1"
    ),
}


def recorded(name):
    return yaml.safe_load((RELEASE / f"{name}.yaml").read_text("utf-8"))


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


@pytest.mark.parametrize("name", ["diagnosisbackends", "diagnosisrequests"])
def test_the_crds_only_grow(name):
    old, new = recorded(name)["spec"], yaml.safe_load(crd.definitions()[f"{name}.yaml"])["spec"]
    (old_version,), (new_version,) = old.pop("versions"), new.pop("versions")
    old_schema, new_schema = (
        v.pop("schema")["openAPIV3Schema"] for v in (old_version, new_version)
    )
    assert (new, new_version) == (old, old_version)
    assert_only_grew(old_schema, new_schema, name)


def test_public_names_keep_their_parameters_and_attributes():
    today = surface.names()
    for name, old in recorded("names").items():
        assert today[name]["parameters"][: len(old["parameters"])] == old["parameters"], name
        module, _, attribute = name.rpartition(".")
        value = getattr(__import__(module, fromlist=[attribute]), attribute)
        missing = set(old["attributes"]) - set(today[name]["attributes"]) - set(dir(value))
        assert not missing, name


def test_commands_keep_their_flags():
    today = surface.flags()
    for command, flags in recorded("flags").items():
        assert set(flags) <= set(today[command]), command


def test_the_chart_keeps_its_values_and_their_defaults():
    today = surface.pinned(yaml.safe_load((CHART / "values.yaml").read_text("utf-8")))
    assert surface.pinned(recorded("values")).items() <= today.items()
    assert render(recorded("values"))


def test_the_labs_answers_differ_only_where_they_were_corrected():
    corrected = yaml.safe_load((RELEASE / "corrected.yaml").read_text("utf-8"))
    today = {name: surface.pinned(status) for name, status in surface.lab_answers().items()}
    differences = {
        name: changed
        for name, old in recorded("lab").items()
        if (changed := {p: today[name].get(p) for p in old if today[name].get(p) != old[p]})
    }
    assert differences == (corrected or {})

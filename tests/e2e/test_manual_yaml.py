"""The YAML in the pages about running the operator, given to the programs that would read it."""

import json
import shutil
import subprocess

import pytest
import yaml

from hack.cluster import ROOT
from hack.helm import render
from hack.tools import program
from tests.manual import pages
from tests.manual.stages.installed import PAGES

_VALUES, _KUSTOMIZATION, _RULES = "# values.yaml\n", "# my-site/kustomization.yaml\n", "- record:"
_BLOCKS = [block for page in PAGES for block in pages.blocks(pages.read(page), "yaml")]


def starting_with(beginning):
    found = [block for block in _BLOCKS if block.startswith(beginning)]
    assert found
    return found


def assert_accepted(cluster, resources):
    for each in resources:
        # The pages' namespaces do not exist here.
        each["metadata"].pop("namespace", None)
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": resources})
    cluster.kubectl("create", "--dry-run=server", "--validate=strict", "-f", "-", stdin=listed)


def test_the_resources_are_accepted(cluster):
    others = [each for each in _BLOCKS if not each.startswith((_VALUES, _KUSTOMIZATION, _RULES))]
    assert_accepted(cluster, [yaml.safe_load(each) for each in others])


def test_the_values_make_backends_and_requests_that_are_accepted(cluster):
    rendered = [each for block in starting_with(_VALUES) for each in render(yaml.safe_load(block))]
    ours = [each for each in rendered if each["apiVersion"].startswith("gputriage.dev/")]
    # Helm must not drop the empty map, which would turn the watch into a check of the pools.
    assert {"watch": {}} in [each["spec"] for each in ours]
    assert_accepted(cluster, ours)


def test_the_kustomization_names_the_image(cluster, tmp_path):
    (block,) = starting_with(_KUSTOMIZATION)
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    (tmp_path / "my-site").mkdir()
    (tmp_path / "my-site/kustomization.yaml").write_text(block)
    built = cluster.kubectl("kustomize", tmp_path / "my-site")
    assert "image: registry.example.com/gputriage:" in built


@pytest.mark.parametrize("block", starting_with(_RULES), ids=["runbook link"])
def test_prometheus_accepts_the_rule(block):
    groups = json.dumps({"groups": [{"name": "site", "rules": yaml.safe_load(block)}]})
    command = [program("promtool"), "check", "rules", "/dev/stdin"]
    subprocess.run(command, input=groups, text=True, check=True)

import pytest
import yaml
from lupa.lua51 import LuaError

from hack.argocd import ARGOCD
from hack.helm import render
from tests.install.gitops import FLUX, run_lua

ARGO_CASES = [
    pytest.param(suite.parent, case, id=f"{suite.parent.name}-{case['inputPath']}")
    for kind in ("DiagnosisBackend", "DiagnosisRequest")
    for suite in [ARGOCD / "gputriage.dev" / kind / "health_test.yaml"]
    for case in yaml.safe_load(suite.read_text())["tests"]
]


@pytest.mark.parametrize(("folder", "case"), ARGO_CASES)
def test_the_cases_in_argos_layout(folder, case):
    resource = yaml.safe_load((folder / case["inputPath"]).read_text())
    assert run_lua((folder / "health.lua").read_text(), resource) == case["healthStatus"]


def test_a_resource_with_no_status_is_progressing():
    script = (ARGOCD / "gputriage.dev/DiagnosisRequest/health.lua").read_text()
    assert run_lua(script, {"metadata": {}})["status"] == "Progressing"


@pytest.mark.parametrize("call", ["string.lower('A')", "('A'):lower()", "math.max(1)"])
def test_the_sandbox_lacks_what_argo_lacks(call):
    with pytest.raises(LuaError, match="attempt to index"):
        run_lua(f"return {{status = {call}}}", {})


def test_the_examples_values_suit_the_chart():
    application = yaml.safe_load((ARGOCD / "application.yaml").read_text())
    _, release = yaml.safe_load_all((FLUX / "helmrelease.yaml").read_text())
    for values in (
        application["spec"]["source"]["helm"]["valuesObject"],
        release["spec"]["values"],
    ):
        assert {"DiagnosisBackend", "DiagnosisRequest"} <= {each["kind"] for each in render(values)}

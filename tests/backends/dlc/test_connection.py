import asyncio
import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from gputriage.backends.dlc import api
from gputriage.model.backend import DlcSpec
from gputriage.simulator.faults import InjectedFault
from tests.support.dlc import bench, diagnose_job


def failing(code, status, path="", **options):
    return InjectedFault(path=path, status=status, body={"Code": code, "Message": "no"}, **options)


async def ask(made, name="cancelled"):
    return await made.diagnose(job={"id": made.id_of(name)})


def documented_policy():
    page = (Path(__file__).parents[3] / "docs" / "dlc.md").read_text("utf-8")
    (statement,) = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])["Statement"]
    return set(statement["Action"])


@pytest.fixture
async def rrsa(monkeypatch, tmp_path):
    async with bench() as made:
        del made.settings["secretName"]
        made.gateway, made.token_file = made.simulator.gateway, tmp_path / "token"
        made.token_file.write_text(made.gateway.oidc_token + "\n")
        monkeypatch.setenv("ALIBABA_CLOUD_ROLE_ARN", made.gateway.role_arn)
        monkeypatch.setenv("ALIBABA_CLOUD_OIDC_PROVIDER_ARN", "acs:ram::1:oidc-provider/ack")
        monkeypatch.setenv("ALIBABA_CLOUD_OIDC_TOKEN_FILE", str(made.token_file))
        yield made


@pytest.mark.parametrize(
    ("settings", "hosts"),
    [
        ({}, ["https://pai-dlc.cn-beijing.aliyuncs.com", "https://pai.cn-beijing.aliyuncs.com", "https://sts.cn-beijing.aliyuncs.com"]),
        ({"vpc": True, "endpoints": {"sts": "https://proxy.example/sts/"}}, ["https://pai-dlc-vpc.cn-beijing.aliyuncs.com", "https://pai-vpc.cn-beijing.aliyuncs.com", "https://proxy.example/sts"]),
    ],
)  # fmt: skip
def test_endpoints(settings, hosts):
    spec = DlcSpec.model_validate({"region": "cn-beijing", **settings})
    assert [api.endpoint(spec, product) for product in ("dlc", "studio", "sts")] == hosts


@pytest.mark.parametrize("key", ["accessKeyId", "accessKeySecret"])
async def test_a_bad_key_is_not_a_missing_job(key):
    async with bench() as made:
        made.secret[key] = "not-the-right-one"
        assert (await ask(made)).reason == "AuthenticationFailed"


async def test_an_sts_token_expires_and_a_rotated_secret_is_used():
    async with bench() as made:
        names = ("accessKeyId", "accessKeySecret", "securityToken")
        for _ in range(2):
            made.secret |= zip(names, made.simulator.gateway.new_session().values(), strict=False)
            assert (await ask(made)).verdict == "STOPPED"
            made.simulator.gateway.expire_sessions()
            assert "InvalidSecurityToken.Expired" in (await ask(made)).summary


async def test_keys_come_from_the_environment_or_not_at_all(monkeypatch):
    async with bench() as made:
        del made.settings["secretName"]
        assert "ALIBABA_CLOUD_ACCESS_KEY_ID" in (await ask(made)).summary
        assert made.calls() == []
        monkeypatch.setenv("ALIBABA_CLOUD_ACCESS_KEY_ID", made.secret["accessKeyId"])
        monkeypatch.setenv("ALIBABA_CLOUD_ACCESS_KEY_SECRET", made.secret["accessKeySecret"])
        assert (await ask(made)).verdict == "STOPPED"


async def test_rrsa_makes_one_exchange_with_the_token_in_no_url(rrsa):
    answers = await asyncio.gather(
        *(ask(rrsa, job.key or job.name) for job in rrsa.simulator.scenario.jobs[:8])
    )
    assert {answer.verdict for answer in answers} == {"QUEUED"}
    assert rrsa.calls("POST") == ["POST /"]


async def test_rrsa_rereads_its_file_when_a_session_is_rejected(rrsa):
    await ask(rrsa)
    rrsa.gateway.expire_sessions()
    rrsa.gateway.oidc_token = "rotated-oidc-token"
    rrsa.token_file.write_text("rotated-oidc-token")
    assert (await ask(rrsa)).verdict == "STOPPED"
    assert len(rrsa.calls("POST")) == 2


async def test_rrsa_renews_early_and_outlasts_an_outage_of_sts(rrsa, monkeypatch):
    clock = type("Clock", (), {"seconds": 1000.0, "monotonic": lambda self: self.seconds})()
    monkeypatch.setattr("gputriage.transport.tokens.time", clock)
    for minutes_later, exchanges in ((0, 1), (44, 1), (2, 2)):
        clock.seconds += 60 * minutes_later
        await ask(rrsa)
        assert len(rrsa.calls("POST")) == exchanges
    rrsa.simulator.faults.append(InjectedFault(path="^/$", status=503))
    clock.seconds += 60 * 50
    assert (await ask(rrsa)).verdict == "STOPPED"
    clock.seconds += 60 * 11
    assert (await ask(rrsa)).reason == "BackendUnreachable"


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("ROLE_ARN", "acs:ram::1:role/other", "STS refused the role acs:ram::1:role/other"),
        ("OIDC_PROVIDER_ARN", "", "ALIBABA_CLOUD_OIDC_PROVIDER_ARN"),
        ("OIDC_TOKEN_FILE", "no-such-token-file", "no-such-token-file cannot be read"),
    ],
)
async def test_a_wrong_rrsa_setting_is_named(rrsa, monkeypatch, variable, value, words):
    monkeypatch.setenv(f"ALIBABA_CLOUD_{variable}", value)
    answer = await ask(rrsa)
    assert answer.reason == "AuthenticationFailed"
    assert words in answer.summary


async def test_echoed_credentials_are_masked(rrsa):
    await ask(rrsa)
    ((secret, token, _),) = rrsa.gateway.sessions.values()
    echo = {"Code": "InternalError", "Message": f"saw {secret} {token} {rrsa.gateway.oidc_token}"}
    rrsa.simulator.faults.append(InjectedFault(body=echo))
    assert (await ask(rrsa)).summary.endswith("saw [redacted] [redacted] [redacted]")


@pytest.mark.parametrize(
    ("fault", "reason", "words"),
    [
        (failing("NotFound", 404), "JobNotFound", "was not found"),
        (failing("EntityNotExist.Job", 400), "JobNotFound", "was not found"),
        (failing("InvalidAccessKeyId.NotFound", 404), "AuthenticationFailed", "InvalidAccessKeyId"),
        (failing("InvalidAction.NotFound", 404), "EvidenceMissing", "HTTP 404"),
        (failing("NoPermission", 400), "PermissionDenied", "paidlc:GetJob"),
        (failing("Throttling.User", 400), "BackendUnreachable", "throttling"),
        (failing("ServiceUnavailable", 503), "BackendUnreachable", "HTTP 503"),
        (InjectedFault("html", status=404), "BackendUnreachable", "HTTP 404"),
        (InjectedFault("html", status=403), "BackendUnreachable", "HTTP 403"),
        (InjectedFault("rewrite", rewrite=lambda _: {}), "BackendUnreachable", "no job"),
    ],
)
async def test_errors_are_classed_by_code_before_status(fault, reason, words):
    async with bench(faults=[fault]) as made:
        answer = await ask(made)
    assert (answer.verdict, answer.reason) == ("UNKNOWN", reason)
    assert words in answer.summary


async def test_a_throttled_call_is_signed_anew_and_tried_again():
    async with bench(faults=[failing("Throttling.User", 400, times=2)]) as made:
        assert (await ask(made)).verdict == "STOPPED"
        assert len(made.calls()) == 3


async def test_clock_skew_is_named():
    async with bench() as made:
        made.simulator.gateway.clock_offset = timedelta(minutes=20)
        assert (await ask(made)).summary.startswith("clock skew")


@pytest.mark.parametrize("job_id", ["..", "a/events", "a b?c#d%", "训练"])
async def test_an_id_stays_one_part_of_the_path(job_id):
    async with bench() as made:
        assert (await made.diagnose(job={"id": job_id})).reason == "JobNotFound"


async def test_the_documented_policy_is_enough_and_holds_only_what_is_called():
    called = {call.ram_action for call in vars(api).values() if isinstance(call, api.ApiCall)}
    assert documented_policy() == called | {"pai:GetQuotaWorkloadDiagnosis"}
    async with bench() as made:
        made.simulator.gateway.policy = documented_policy()
        for name in ("llama-70b", "sold-out", "qwen-sft", "slow-node"):
            assert not (await ask(made, name)).gaps
        assert not (await made.diagnose()).gaps
        assert (await made.engine.probe(made.backend))[0] == "Connected"
        del made.settings["workspaceId"]
        assert (await made.engine.probe(made.backend))[0] == "Connected"


async def test_a_missing_permission_for_logs_costs_detail_and_is_named():
    status = await diagnose_job("qwen-sft", faults=[failing("Forbidden.RAM", 403, "/logs")])
    assert (status.verdict, status.job.failure.confidence) == ("FAILED", "Low")
    assert "paidlc:GetPodLogs" in status.gaps[0].message

"""The official client, against `gputriage mcp` as a process."""

import os
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters

from gputriage.registry import QUESTIONS
from gputriage.simulator.server import PLANTED_SECRET
from tests.support.kubernetes import Objects
from tests.support.platforms import BENCHES

OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
CUT_EXPORT = '[{"textPayload":"a","insertId":"1"},{"textPayload":"KeyErr'


async def test_a_client_lists_the_tools_and_gets_verdicts():
    async with BENCHES["kubernetes"].lab() as bench:
        command = ["-m", "gputriage", "mcp", "-n", "team", "--pool-label", "pool"]
        env = {"KUBECONFIG": os.environ["KUBECONFIG"]}
        async with Client(
            StdioServerParameters(command=sys.executable, args=command, env=env)
        ) as client:
            tools = (await client.list_tools()).tools
            job = await client.call_tool("diagnose_job", {"name": "job/broken"})
            pools = await client.call_tool("diagnose_cluster", {})
            jobs = await client.call_tool("diagnose_watch", {"once": False})
            nodes = await client.call_tool("diagnose_nodes", {})
            history = await client.call_tool("diagnose_history", {"since": "48h"})
            usage = await client.call_tool("diagnose_usage", {"idleFor": "2h"})
            spec = Objects.pod_spec(gpus=99, env=PLANTED_SECRET)
            manifest = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}
            fit = await client.call_tool("diagnose_fit", {"workload": manifest})
            log = await client.call_tool(
                "diagnose_log", {"text": f"step 1\n{OOM}. --token {PLANTED_SECRET}"}
            )
            refused = [
                await client.call_tool("diagnose_job", {}),
                await client.call_tool("diagnose_job", {"name": "a", "url": "http://127.0.0.1:1"}),
                await client.call_tool("diagnose_log", {"path": "train.log"}),
                await client.call_tool("diagnose_log", {"text": CUT_EXPORT}),
                await client.call_tool("diagnose_log", {"text": " \n"}),
            ]
            with pytest.raises(MCPError, match="no tool is named delete_job") as unknown:
                await client.call_tool("delete_job", {})
            assert unknown.value.error.code == -32602, "a protocol error, and no tool's result"
        assert {call.split()[0] for call in bench.simulator.calls} == {"GET"}

    assert [each.name for each in tools] == [
        *(f"diagnose_{q.key}" for q in QUESTIONS),
        "diagnose_log",
    ]
    assert all(each.annotations.read_only_hint for each in tools)
    arguments = {name.lower() for each in tools for name in each.input_schema["properties"]}
    assert not [name for name in arguments if name.endswith(("url", "path", "file", "backend"))]

    assert job.structured_content["verdict"] == "FAILED"
    assert "KeyError: 'label'" in job.content[0].text
    assert pools.structured_content["cluster"]["pools"][0]["name"] == "a"
    assert "broken" in [each["name"] for each in jobs.structured_content["watch"]["problems"]]
    assert nodes.structured_content["nodes"]["items"]
    assert "team" in [each["name"] for each in history.structured_content["history"]["projects"]]
    assert "team" in [each["name"] for each in usage.structured_content["usage"]["projects"]]
    assert fit.structured_content["fit"]["outcome"] == "Never"
    assert log.structured_content["outcome"] == "Unresolved"
    assert log.structured_content["lastError"]["category"] == "OutOfMemory"
    assert PLANTED_SECRET not in repr([job, pools, jobs, fit, log])
    assert all(each.is_error for each in refused)
    assert "set either id or name" in refused[0].content[0].text
    assert "JSON" in refused[-2].content[0].text
    assert "is blank" in refused[-1].content[0].text

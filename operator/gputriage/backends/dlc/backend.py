"""The PAI-DLC backend."""

from collections.abc import Collection

from gputriage.backends.base import Environment
from gputriage.backends.dlc import api
from gputriage.backends.dlc.api import DlcApi
from gputriage.backends.dlc.blamed_nodes import DlcBlamedNodes
from gputriage.backends.dlc.gpu_use import DlcGpuUse
from gputriage.backends.dlc.holders import DlcHolders
from gputriage.backends.dlc.jobs import DlcJobs
from gputriage.backends.dlc.output import DlcOutput
from gputriage.backends.dlc.quotas import DlcQuotas
from gputriage.backends.dlc.runs import DlcRuns
from gputriage.backends.dlc.trails import DlcTrails
from gputriage.backends.dlc.waiting import DlcWaiting
from gputriage.evidence.sources import Sources
from gputriage.model.backend import DlcSpec


class DlcBackend:
    def __init__(self, spec: DlcSpec, environment: Environment) -> None:
        client, clock = DlcApi(spec, environment), environment.clock
        self._spec, self._api, self._jobs = spec, client, DlcJobs(client, spec, clock)
        quotas = DlcQuotas(client, spec, clock)
        output = DlcOutput(client, clock, self._jobs.secrets)
        runs = DlcRuns(self._jobs)
        self.sources = Sources(
            capacity=quotas,
            records=environment.records,
            waiting=DlcWaiting(client, quotas, self._jobs, output, clock),
            holders=DlcHolders(client, quotas, self._jobs),
            quotas=quotas,
            jobs=self._jobs,
            events=output,
            logs=output,
            utilization=output,
            sanity_checks=output,
            runs=runs,
            node_events=DlcBlamedNodes(self._jobs, runs, quotas, clock),
            gpu_use=DlcGpuUse(client, self._jobs, clock),
            trails=DlcTrails(self._jobs, clock),
        )

    @property
    def secrets(self) -> Collection[str]:
        return self._api.secrets

    async def close(self) -> None:
        await self._api.close()

    async def probe(self) -> str:
        reached, one = f"PAI-DLC in {self._spec.region} answers", {"PageSize": 1}
        if workspace := self._spec.workspace_id:
            await self._api.items(api.LIST_JOBS, query=self._jobs.list_query(workspace, one))
            return f"{reached} for the workspace {workspace}"
        await self._api.items(api.ECS_SPECS, query=one)
        return f"{reached}; with no workspaceId, its quotas cannot be judged"

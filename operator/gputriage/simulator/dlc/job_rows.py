"""A scenario's job, as the DLC API spells it."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from gputriage.simulator.dlc.gateway import TIME_FORMAT
from gputriage.simulator.dlc.scenario import (
    ENDED,
    STARTING,
    WAITING,
    DlcJob,
    DlcLog,
    DlcPod,
    DlcScenario,
    identifier,
)
from gputriage.simulator.server import PLANTED_SECRET

Row = dict[str, Any]
Lines = list[tuple[datetime, str]]

CPUS_PER_POD, GIB_PER_POD = 32, 400

_BUSY = 90
_PREPARATION = timedelta(minutes=1)
_RESTART = timedelta(seconds=40)
_EVENT_ZONE = timedelta(hours=8)
_DEFAULT_POD = DlcPod()
_END_FIELDS = {
    "Succeeded": "GmtSuccessedTime",
    "Failed": "GmtFailedTime",
    "Stopped": "GmtStoppedTime",
}
_REASON_CODES = {
    "Queuing": "JobEnqueued",
    "EnvPreparing": "JobPreparing",
    "Failed": "JobFailed",
    "Succeeded": "JobSucceeded",
    "Stopped": "JobStoppedByUser",
}
_START_EVENTS = [
    'Pulling image "registry.example/train:24.07"',
    'Successfully pulled image "registry.example/train:24.07"',
    "Started container pytorch",
]


def stamp(time: datetime) -> str:
    return time.strftime(TIME_FORMAT)


class JobRows:
    def __init__(self, scenario: DlcScenario, job: DlcJob, epoch: datetime) -> None:
        self._scenario, self.job, self._epoch = scenario, job, epoch
        self._outcome = job.status.removesuffix("Reserving")
        self._is_placed = job.was_placed and job.status not in WAITING
        self._has_run = self._is_placed and job.status not in STARTING
        self.created = self._ago(job.minutes)
        self._placed = self.created + timedelta(minutes=job.waited)
        self._started = self._placed + _PREPARATION
        self.finished = self._ago(job.ended) if job.status in ENDED else None

    def _ago(self, minutes: float) -> datetime:
        return self._epoch - timedelta(minutes=minutes)

    def summary(self) -> Row:
        job = self.job
        quota = self._scenario.quota(job.quota)
        times = {
            "GmtCreateTime": self.created,
            "GmtRunningTime": self._started if self._has_run or job.requeues else None,
            _END_FIELDS.get(self._outcome, ""): self.finished,
            "GmtFinishTime": self.finished,
        }
        size = {"CPU": str(CPUS_PER_POD), "GPU": str(job.gpus), "Memory": f"{GIB_PER_POD}Gi"}
        spec = {
            "Type": "Worker",
            "PodCount": job.workers,
            "EcsSpec": job.ecs_spec,
            "ImageConfig": {"Username": "robot", "Password": PLANTED_SECRET},
        } | ({} if job.ecs_spec else {"ResourceConfig": size})
        return {
            "JobId": job.id,
            "DisplayName": job.name,
            "JobType": "PyTorchJob",
            "Status": job.status,
            "ReasonCode": job.reason_code or _REASON_CODES.get(self._outcome, ""),
            "ReasonMessage": self._reason_message(),
            "WorkspaceId": job.workspace,
            "Accessibility": job.accessibility,
            "ResourceId": quota.id if quota else job.quota,
            "ResourceType": quota.type if quota else "ECS",
            "RestartTimes": f"{len(self._restarts())}/{job.restart_budget}",
            "JobSpecs": [spec | job.role_fields],
            "Settings": {
                "EnableSanityCheck": bool(job.sanity_check),
                "OversoldType": job.oversold_type,
            },
            "Envs": {"DATA_KEY": PLANTED_SECRET},
            "UserCommand": f"{job.command} {PLANTED_SECRET}",
            **{name: stamp(time) for name, time in times.items() if time},
            **job.fields,
        }

    def listed(self) -> Row:
        row = {"UseOversoldResource": self.job.uses_oversold} | self.summary()
        if self._scenario.lists_status_history:
            row = {"StatusHistory": self._history()} | row
        if not self._scenario.lists_node_names:
            return row
        nodes = {self._node(name) for name in self.pod_names()}
        return {"NodeNames": sorted(nodes)} | row

    def gpu_usage(self, time: datetime) -> float | None:
        until = self.job.busy_until
        return _BUSY if until is not None and time <= self._ago(until) else self.job.gpu_usage

    def detail(self) -> Row:
        return {
            "Pods": [self._pod(name) for name in self.pod_names()],
            "StatusHistory": self._history(),
            "RestartRecord": self._restarts(),
            "CustomEnvs": [{"Key": "HUB_KEY", "Value": PLANTED_SECRET, "Visible": "private"}],
        } | self.summary()

    def _reason_message(self) -> str:
        content = [
            {
                "time": str(int(self._ago(self.job.ended).timestamp())),
                "pods": {role.capitalize(): [int(index)]},
                "reason": str(pod.exit_code),
            }
            for name, pod in self.job.pods.items()
            if pod.exit_code is not None
            for role, index in [name.split("-")]
        ]
        overview = self.job.reason_message or "The job failed because a replica failed."
        as_json = json.dumps({"overview": overview, "content": content})
        return as_json if content else self.job.reason_message

    def _history(self) -> list[Row]:
        status = self.job.status
        spells = [("Creating", self.created)]
        if status != "Creating":
            spells.append(("Bidding" if status == "Bidding" else "Queuing", self.created))
        placed, reasons = self._placed, {}
        for requeue in self.job.requeues:
            evicted = self._ago(requeue.minutes)
            spells += [("EnvPreparing", placed), ("Running", placed + _PREPARATION)]
            spells.append(("Queuing", evicted))
            reasons[evicted] = {
                "ReasonCode": requeue.reason_code,
                "ReasonMessage": requeue.reason_message,
            }
            placed = evicted + timedelta(minutes=requeue.waited)
        spells += [("EnvPreparing", placed)] if self._is_placed else []
        spells += [("Running", placed + _PREPARATION)] if self._has_run else []
        if spells[-1][0] != status:
            spells.append((status, self._ago(self.job.ended)))
        ends = [stamp(time) for _, time in spells[1:]] + [""]
        return [
            {"Status": name, "StartTime": stamp(time), "EndTime": end, **reasons.get(time, {})}
            for (name, time), end in zip(spells, ends, strict=True)
        ]

    def _restarts(self) -> list[Row]:
        return [
            {
                "OccurTime": stamp(self._ago(attempt.minutes)),
                "Reason": attempt.trigger,
                "RestartDurationInSec": _RESTART.seconds,
                "DetailErrorInfoList": [
                    {
                        "Pod": f"{self.job.id}-{name}",
                        "Node": attempt.node or self._node(name),
                        "ErrorMsg": attempt.error,
                        "TriggerRestart": True,
                        "AddNodeToBlacklist": attempt.blocklist == "node",
                        "AddJobLevelBlacklist": attempt.blocklist == "job",
                    }
                ],
            }
            for name, pod in self.job.pods.items()
            for attempt in pod.earlier
        ]

    def pod_names(self) -> list[str]:
        """In the order of their ids, which is not that of their ranks."""
        names = ["master-0", *(f"worker-{index}" for index in range(self.job.workers - 1))]
        return sorted(names + ["aimaster-0"] * self.job.has_aimaster) if self._is_placed else []

    def _attempts(self, name: str) -> list[tuple[datetime, datetime | None]]:
        """The start and end of each of the pod's attempts, oldest first."""
        pauses = [
            (self._ago(requeue.minutes), timedelta(minutes=requeue.waited) + _PREPARATION)
            for requeue in self.job.requeues
        ]
        restarts = self.job.pods.get(name, _DEFAULT_POD).earlier
        pauses += [(self._ago(attempt.minutes), _RESTART) for attempt in restarts]
        starts = [self._started, *(end + pause for end, pause in pauses)]
        return list(zip(starts, [*(end for end, _ in pauses), self.finished], strict=True))

    def uids(self, name: str) -> list[str]:
        count = len(self._attempts(name))
        return [identifier("u-", f"{self.job.id}/{name}/{index}") for index in range(count)]

    def _node(self, name: str) -> str:
        return self.job.pods.get(name, _DEFAULT_POD).node or identifier("node-", name)[:11]

    def _pod(self, name: str) -> Row:
        pod = self.job.pods.get(name, _DEFAULT_POD)
        usual = self._outcome if self.finished else "Running" if self._has_run else "Pending"
        rows: list[Row] = [
            {
                "PodId": f"{self.job.id}-{name}",
                "PodUid": uid,
                "Type": name.partition("-")[0],
                "Status": "Failed",
                "SubStatus": "Normal",
                "NodeName": self._node(name),
                "GmtCreateTime": stamp(start - _PREPARATION),
                "GmtStartTime": stamp(start) if self._has_run else "",
                "GmtFinishTime": stamp(end) if end else "",
            }
            for uid, (start, end) in zip(self.uids(name), self._attempts(name), strict=True)
        ]
        requeues = len(self.job.requeues)
        for row in rows[:requeues]:
            row["SubStatus"] = "Evicted"
        for row, attempt in zip(rows[requeues:], pod.earlier, strict=False):
            row["NodeName"] = attempt.node or row["NodeName"]
        state = {"Status": pod.status or usual, "SubStatus": pod.sub_status}
        return rows[-1] | state | {"HistoryPods": rows[:-1]}

    def log(self, name: str, attempt: int) -> Lines:
        pod = self.job.pods.get(name, _DEFAULT_POD)
        usual = self.job.log if name != "aimaster-0" else [DlcLog(text="aimaster: watching")]
        earlier = [*(each.log for each in self.job.requeues), *(each.log for each in pod.earlier)]
        outputs = [*earlier, usual if pod.log is None else pod.log][attempt]
        _, end = self._attempts(name)[attempt]
        lines: Lines = []
        for output in outputs if self._has_run else ():
            last = (
                (end or datetime.now(UTC)) if output.minutes is None else self._ago(output.minutes)
            )
            lines += _printed(output, last)
        return lines

    def events(self, name: str | None, attempt: int = -1) -> Lines:
        if name is None:
            texts, start = [f"PyTorchJob {self.job.id} is created", *self.job.events], self.created
        else:
            own = self.job.pods.get(name, _DEFAULT_POD).events if attempt == -1 else None
            usual = _START_EVENTS if self._has_run else _START_EVENTS[:1]
            texts = ["Pod sub-status is now Scheduling", *(usual if own is None else own)]
            start = self._attempts(name)[attempt][0] - _PREPARATION
        timed = ((start + timedelta(seconds=index), text) for index, text in enumerate(texts))
        return [(time, f"{time + _EVENT_ZONE:%Y-%m-%d %H:%M:%S} {text}") for time, text in timed]


def _printed(output: DlcLog, last: datetime) -> Lines:
    if not output.steps:
        return [(last, line) for line in output.text.splitlines()]
    last_step = output.after_step + output.steps
    return [
        (
            last - timedelta(seconds=(last_step - step) * output.seconds_per_step),
            output.text.replace("{step}", str(step)).replace(
                "{loss}", f"{1.5 + 6 / (1 + 4 * step / last_step):.4f}"
            ),
        )
        for step in range(output.after_step + 1, last_step + 1)
    ]

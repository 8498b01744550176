"""The recorded torchrun jobs, and every form in which people save their logs."""

import csv
import io
import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parents[1] / "cases/runs"
RUNS = [
    json.loads(line)
    for name in ("truth.jsonl", "recorded.jsonl", "nccl.jsonl")
    for line in (FOLDER / name).read_text("utf-8").splitlines()
]


class Entry(NamedTuple):
    pod: str
    task: int
    stamp: str
    text: str

    @property
    def time(self):
        return datetime.fromisoformat(self.stamp)

    @property
    def nanoseconds(self):
        return f"{int(self.time.timestamp())}{self.stamp[20:29]}"


def files_of(run):
    return sorted((FOLDER / run["id"]).glob("*.log"))


def entries_of(run):
    """A list for each pod."""
    return [
        [
            Entry(file.stem, task, *line.partition(" ")[::2])
            for line in file.read_bytes().decode().split("\n")[:-1]
        ]
        for task, file in enumerate(files_of(run))
    ]


def _lines(form):
    return lambda entries: "".join(f"{form(entry)}\n" for entry in entries)


def _json_lines(form):
    return _lines(lambda entry: json.dumps(form(entry)))


def _cloud_entry(e):
    resource = {"type": "k8s_container", "labels": {"pod_name": e.pod, "container_name": "main"}}
    return {"insertId": "a", "resource": resource, "textPayload": e.text, "timestamp": e.stamp}


def _cloud_csv(entries):
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["insertId", "resource.labels.pod_name", "textPayload", "timestamp"])
    writer.writerows(["a", e.pod, e.text, e.stamp] for e in entries)
    return text.getvalue()


def _loki(entries):
    pods = dict.fromkeys(entry.pod for entry in entries)
    values = {pod: [[e.nanoseconds, e.text] for e in entries if e.pod == pod] for pod in pods}
    result = [{"stream": {"pod": pod}, "values": values[pod]} for pod in pods]
    return json.dumps({"status": "success", "data": {"resultType": "streams", "result": result}})


def _stream_name(e):
    return f"ip-10-0-0-1-application.var.log.containers.{e.pod}_team_main-{'0a' * 32}.log"


def _cloudwatch(entries):
    events = [
        {"logStreamName": _stream_name(e), "timestamp": int(e.nanoseconds[:-6]), "message": e.text}
        for e in entries
    ]
    return json.dumps({"events": events, "searchedLogStreams": []}, indent=4)


def _cloudwatch_query(entries):
    rows = [{"@timestamp": e.stamp, "@logStream": e.pod, "@message": e.text} for e in entries]
    results = [[{"field": key, "value": value} for key, value in row.items()] for row in rows]
    return json.dumps({"results": results, "status": "Complete"}, indent=4)


def _fluent_bit(e):
    return {"time": e.stamp, "log": f"{e.text}\n", "kubernetes": {"pod_name": e.pod}}


# These carry each line's time, so they can also come newest first.
TIMED = {
    "kubectl --prefix --timestamps": _lines(lambda e: f"[pod/{e.pod}/main] {e.stamp} {e.text}"),
    "stern --timestamps": _lines(lambda e: f"{e.pod} main {e.stamp} {e.text}"),
    "compose --timestamps": _lines(lambda e: f"{e.pod:<10}| {e.stamp} {e.text}"),
    "journalctl": _lines(lambda e: f"{e.time:%b %d %H:%M:%S} {e.pod} torchrun[41]: {e.text}"),
    "journalctl -o short-iso": _lines(lambda e: f"{e.time:%FT%T%z} {e.pod} bash[41]: {e.text}"),
    "journalctl -o short-full": _lines(lambda e: f"{e.time:%a %F %T} UTC {e.pod} bash[41]: {e.text}"),
    "journalctl -o json, in colour": _json_lines(lambda e: {"__REALTIME_TIMESTAMP": e.nanoseconds[:-3], "_HOSTNAME": e.pod, "MESSAGE": list(f"\x1b[0m{e.text}".encode())}),
    "Fluent Bit": _json_lines(_fluent_bit),
    "Fluent Bit over CRI": _json_lines(lambda e: _fluent_bit(e._replace(text=f"{e.stamp} stderr F {e.text}"))),
    "Loki": _loki,
    "logcli": _lines(lambda e: f'{e.time:%FT%T}Z {{pod="{e.pod}", stream="stderr"}}   {e.text.strip()}'),
    "logcli -o jsonl": _json_lines(lambda e: {"labels": {"pod": e.pod}, "line": e.text, "timestamp": e.stamp}),
    "Cloud Logging": lambda entries: json.dumps(list(map(_cloud_entry, entries)), indent=2),
    "Cloud Logging, a line each": _json_lines(_cloud_entry),
    "Cloud Logging CSV": _cloud_csv,
    "CloudWatch": _cloudwatch,
    "CloudWatch query": _cloudwatch_query,
    "aws logs tail": _lines(lambda e: f"{e.time:%FT%T.%f}+00:00 {_stream_name(e)} {json.dumps(_fluent_bit(e))}"),
}  # fmt: skip
UNTIMED = {
    "kubectl --prefix": _lines(lambda e: f"[pod/{e.pod}/main] {e.text}"),
    "stern": _lines(lambda e: f"\x1b[96m{e.pod}\x1b[0m \x1b[36mmain\x1b[0m {e.text}"),
    "stern --all-namespaces": _lines(lambda e: f"team {e.pod} main {e.text}"),
    "stern -o json": _json_lines(lambda e: {"message": e.text, "podName": e.pod, "containerName": "main"}),
    "compose": _lines(lambda e: f"{e.pod:<10}| {e.text}"),
    "pdsh": _lines(lambda e: f"{e.pod}: {e.text}"),
}  # fmt: skip
# These name no pod.
LABELLED = {
    "srun": _lines(lambda e: f"{e.task:2}: {e.text}"),
    "Open MPI 4": _lines(lambda e: f"[1,{e.task}]<stderr>:{e.text}"),
    "Open MPI 5": _lines(lambda e: f"[prterun-n0-77@1,{e.task}]<stdout>: {e.text}"),
    "Open MPI 4, timed": _lines(lambda e: f"{e.time.ctime()}[1,{e.task}]<stdout>:{e.text}"),
    "Open MPI 5, timed": _lines(lambda e: f"[{e.time.ctime()}][1,{e.task}]<stdout>: {e.text}"),
    "Open MPI 5, timed and detailed": _lines(lambda e: f"[{e.time.ctime()}]<stdout>: [1,{e.task}][n0:77]<stdout>: {e.text}"),
    "mpiexec": _lines(lambda e: f"[{e.task}] {e.text}"),
    "Ray": _lines(lambda e: f"\x1b[36m(Worker pid={e.task + 70}, ip=10.0.0.{e.task})\x1b[0m {e.text}"),
}  # fmt: skip
# These hold one pod.
PER_POD = {
    "bare": _lines(lambda e: e.text),
    "CRI": _lines(lambda e: f"{e.stamp} stderr P {e.text[:9]}\n{e.stamp} stderr F {e.text[9:]}"),
    "Docker": _json_lines(lambda e: {"log": f"{e.text}\n", "stream": "stderr", "time": e.stamp}),
}

"""Short ways to write a failed job."""

from datetime import UTC, datetime, timedelta

from gputriage.evidence.jobs import JobPod, PodReport
from gputriage.evidence.messages import Message
from gputriage.logs.pods import first_cause

START = datetime(2026, 3, 14, 10, tzinfo=UTC)
TIMEOUT = "[rank9]:[E314 10:10:00.2 ProcessGroupNCCL.cpp:616] [Rank 9] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8)"
RESET = "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:4187"
OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
RETRY_EXCEEDED = (
    "w:1:2 [0] NCCL WARN NET/IB : Got completion from peer 10.0.0.2<4012> with error 12"
)
THEN = "\nDuring handling of the above exception, another exception occurred:\n"
STEPS = "step 10 | loss 2.31\nstep 20 | loss 2.29"


def raised(exception, frame="train.py", prefix=""):
    lines = ["Traceback (most recent call last):", f'  File "{frame}", line 8, in run', "    run()"]
    return "\n".join(prefix + line for line in [*lines, *exception.split("\n")])


def crashed(exception, prefix=""):
    """The traceback of an exception that nothing caught."""
    return raised(exception, prefix=prefix).replace("in run", "in <module>")


def crashed_as_module(exception):
    """The same under `python -m`, which writes out what it held back after the traceback."""
    entry = '\n  File "<frozen runpy>", line 198, in _run_module_as_main\n'
    return crashed(exception).replace("\n", entry, 1)


def pod(name, *log, at=0, events=(), unread=False, **fields):
    finished = None if at is None else START + timedelta(seconds=at)
    fields = {"status": "Failed", "finished": finished} | fields
    messages = tuple(e if isinstance(e, Message) else Message("event", e) for e in events)
    return PodReport(JobPod(name, **fields), None if unread else log, messages)


def cause_of(*pods, code="", message="", events=()):
    messages = [e if isinstance(e, Message) else Message("event", e) for e in events]
    return first_cause(code, message, messages, pods)


def answer(*pods, **job):
    cause = cause_of(*pods, **job)
    return cause.reason, cause.confidence, cause.pod and cause.pod.name

import json
from datetime import timedelta

import pytest

from gputriage.evidence.messages import Message
from tests.logs.cause.evidence import (
    OOM,
    RESET,
    RETRY_EXCEEDED,
    START,
    STEPS,
    THEN,
    TIMEOUT,
    answer,
    cause_of,
    pod,
    raised,
)

KEY = raised("KeyError: 'text'")
KILLED = (
    "E0314 10:00:00.1 9 api.py:869] failed (exitcode: -9) local_rank: 0 (pid: 3) of binary: python"
)
DNS = "socket.gaierror: [Errno -2] Name or service not known"
PULL = "Error: ImagePullBackOff"


@pytest.mark.parametrize(
    ("log", "reason", "confidence"),
    [
        ([raised(OOM), STEPS, KEY], "UncaughtException", "High"),
        ([raised(OOM), STEPS, TIMEOUT], "CollectiveTimeout", "Low"),
        ([raised(OOM), " 5%|#| 5/99 [00:05<01:34,  1.00it/s]"], "CudaOutOfMemory", "High"),
        ([raised(DNS), "loading the local copy", KEY], "UncaughtException", "High"),
        (["error in lookup, falling back", raised(DNS), KEY], "UncaughtException", "High"),
        (["error in lookup, will retry", raised(DNS)], "NameNotResolved", "High"),
        ([KEY, THEN, raised(OOM)], "CudaOutOfMemory", "High"),
        ([raised(RESET), THEN, raised("RuntimeError: no step")], "PeerDisconnected", "Low"),
        ([raised(RESET), KEY], "UncaughtException", "Low"),
        (
            ["Exception ignored in: <function A.__del__>", raised(OOM), KEY],
            "UncaughtException",
            "High",
        ),
        ([KEY.replace("run()", "log('CUDA out of memory')")], "UncaughtException", "High"),
        ([raised("KeyError: 'DATA'", "/usr/lib/python3.11/os.py")], "VariableMissing", "High"),
        ([raised("pkg.Refused")], "UncaughtException", "High"),
        ([raised("ValueError: no such strategy")], "SettingRefused", "Low"),
        (
            ["bash: line 1: nvcc: command not found", TIMEOUT, raised(RESET)],
            "CollectiveTimeout",
            "Low",
        ),
        (["environment variable HF_HOME is not set", KEY], "UncaughtException", "High"),
        (["curl: (28) Connection timed out", KEY], "UncaughtException", "High"),
        (
            ["curl: (28) Connection timed out", raised("FileNotFoundError: a.bin")],
            "DownloadFailed",
            "High",
        ),
        (["WARNING: CUDA out of memory, skipping batch", TIMEOUT], "CudaOutOfMemory", "Low"),
        ([raised(OOM), "step 10 | loss 2.31", KILLED], "WorkerKilled", "Low"),
        ([raised("OSError: [Errno 28] 设备上没有空间")], "DiskFull", "High"),
        (["9%|#| 9/99 [00:09<01:30,  1.00it/s][rank1]: " + OOM], "CudaOutOfMemory", "High"),
        (["x" * 100_000 + " CUDA out of memory"], "CudaOutOfMemory", "High"),
        (["\udcff\x00 " + OOM], "CudaOutOfMemory", "High"),
    ],
)
def test_within_one_log(log, reason, confidence):
    assert answer(pod("a", *log))[:2] == (reason, confidence)


def test_output_flushed_after_the_traceback_hides_no_crash():
    assert answer(pod("a", raised(OOM), STEPS, exit_code=1)) == ("CudaOutOfMemory", "Low", "a")
    assert answer(pod("a", raised(OOM), STEPS, exit_code=137))[0] == "ContainerKilled"


def summary(other, first):
    block = "[0]:\n  rank      : {} (local_rank: 0)\n  exitcode  : {} (pid: 3)"
    return f"Failures:\n{block.format(*other)}\n---\nRoot Cause (first observed failure):\n{block.format(*first)}"


def test_torchruns_summary_picks_the_rank():
    log = [raised("KeyError: 1", prefix="[rank0]: "), raised("TypeError: 2", prefix="[rank1]: ")]
    assert "TypeError" in cause_of(pod("a", *log, summary((0, 1), (1, 1)))).quotes[0].text
    assert answer(pod("a", log[0], summary((0, 1), (1, -9))))[0] == "WorkerKilled"
    assert answer(pod("a", TIMEOUT, summary((0, -9), (1, -6))))[0] == "CollectiveTimeout"


@pytest.mark.parametrize(("xid", "category"), [(31, "Runtime"), (13, "Runtime"), (48, "Hardware")])
def test_an_xid_tells_a_bad_kernel_from_a_bad_gpu(xid, category):
    log = raised("RuntimeError: CUDA error: an illegal memory access was encountered")
    cause = cause_of(pod("a", log, events=[f"NVRM: Xid (PCI:0000:48:00): {xid}, pid=79, Ch 08"]))
    assert (cause.category, cause.confidence) == (category, "High")


def test_specific_beats_general_unless_it_came_much_later():
    assert answer(pod("a", KEY), pod("b", raised(OOM), at=20))[2] == "b"
    assert answer(pod("a", KEY), pod("b", raised(OOM), at=600))[2] == "a"


def test_pods_that_fail_alike_have_no_single_root():
    cause = cause_of(*(pod(f"w-{n}", KEY, at=n % 3, rank=n) for n in range(1024)))
    assert (cause.pod, cause.confidence) == (None, "High")
    assert cause.message.startswith("In 1024 pods (w-0, w-1, w-2 and 1021 more), ")
    assert answer(pod("a", KEY, at=40), pod("b", KEY))[2] == "b"
    assert answer(pod("a", KEY, at=1), pod("b", raised("TypeError: no")))[2] == "b"


def test_a_pod_that_died_silently_is_named_without_confidence():
    assert answer(pod("a", TIMEOUT, at=600), pod("b", STEPS)) == ("PodEndedFirst", "Low", "b")
    assert answer(pod("a", TIMEOUT), pod("b", STEPS, at=30, exit_code=137))[::2] == (
        "PeerStalled",
        "b",
    )
    assert answer(pod("a", KEY, at=600), pod("b", KILLED)) == ("WorkerKilled", "Low", "b")


def test_a_fabric_error_is_a_cause_only_while_every_peer_lived():
    assert answer(pod("a", RETRY_EXCEEDED), pod("b", TIMEOUT, at=600))[1:] == ("High", "a")
    assert answer(pod("a", RETRY_EXCEEDED, at=30), pod("b", STEPS))[1:] == ("Low", "b")
    assert cause_of(pod("a", RETRY_EXCEEDED, at=30), pod("b", unread=True)).only_fallout


def test_timeouts_alone_are_a_symptom():
    cause = cause_of(pod("a", TIMEOUT, blamed=True), pod("b", TIMEOUT, at=20))
    assert (cause.category, cause.confidence, cause.pod) == ("Network", "Low", None)
    assert cause.only_fallout
    assert "the cause of that was not found" in cause.message


def test_the_platforms_blame_yields_to_a_cause():
    assert answer(pod("a", raised(RESET), blamed=True, exit_code=1), pod("b", KEY, at=9))[2] == "b"


def test_without_logs():
    def alone(**fields):
        return answer(pod("a", unread=True, **fields))[:2]

    assert alone(exit_code=137) == ("ContainerKilled", "Low")
    assert alone(exit_code=137, sub_status="OOMKilled") == ("OomKilled", "High")
    assert alone(exit_code=127) == ("CommandNotFound", "Low")
    assert alone(exit_code=1) == ("CauseNotFound", "Low")
    assert alone(exit_code=137, node_trouble="NotReady") == ("NodeLost", "Low")
    assert alone(message="The node was low on resource: memory.") == (
        "NodePressureEviction",
        "High",
    )
    assert alone(message=f"save when preempted\n{KEY}") == ("UncaughtException", "High")


@pytest.mark.parametrize("sub_status", ["", "Error"])
@pytest.mark.parametrize(
    "words",
    [
        "sanity check failed: the dataset is empty",
        "GPU error: batch size 512 does not fit",
        "The node was low on resource: memory.",
        "RuntimeError: CUDA error: uncorrectable ECC error encountered",
        "CUDA out of memory",
    ],
)
def test_a_termination_message_counts_as_the_same_words_in_the_log(words, sub_status):
    in_the_log = answer(pod("a", words, exit_code=1))
    died = pod("a", unread=True, exit_code=1, sub_status=sub_status, message=words)
    assert answer(died) == in_the_log
    assert answer(died, message=f"pod a exited: {words}") == in_the_log


def test_the_platforms_message_about_a_pod_that_it_ended_is_the_platforms():
    ended = pod("a", exit_code=137, sub_status="Terminated", message="GPU error detected on node")
    assert answer(ended)[0] == "GpuUnhealthy"


def test_an_eviction_beats_the_exception_that_it_sets_off():
    assert answer(pod("a", KEY, sub_status="Evicted"))[0] == "Evicted"


def test_what_a_pod_got_over_is_history():
    assert answer(pod("a", events=[PULL]))[0] == "ImagePullFailed"
    assert answer(pod("a", unread=True, events=[PULL, "Started container a"]))[0] == "CauseNotFound"
    assert answer(pod("a", TIMEOUT, events=[PULL]), events=[PULL])[0] == "CollectiveTimeout"
    earlier = Message("event", "Preempted by job b", time=START - timedelta(hours=2))
    report = pod("a", TIMEOUT, started=START - timedelta(hours=1))
    assert answer(report, events=[earlier])[0] == "CollectiveTimeout"


def test_a_jobs_event_is_about_the_pod_that_it_names():
    pods = pod("w-1", TIMEOUT), pod("w-10", TIMEOUT)
    assert answer(*pods, events=["Pod team/w-10 was preempted"]) == ("Preempted", "High", "w-10")


def test_a_decisive_code_needs_no_pods_and_overrules_them():
    expected = ("ResourceAllocateFailed", "High", None)
    assert answer(code="ResourceAllocateFailed", message="InternalError") == expected
    assert answer(pod("a", KEY), code="ResourceAllocateFailed") == expected


def test_the_message_names_the_place_and_only_quotes_hold_the_text():
    cause = cause_of(pod("a", raised("KeyError: 'private'"), node="n1"))
    assert (
        cause.message == "In pod a on node n1, the program raised an exception that nothing caught"
    )
    assert [(q.source, q.text) for q in cause.quotes] == [
        ("log a", "KeyError: 'private'"),
        ("log a", 'File "train.py", line 8, in run'),
    ]


def test_an_eviction_explains_a_lost_node():
    lost, evicted = "Node is not ready", "The pod was evicted from the unreachable node n3"
    assert answer(pod("a", events=[lost, evicted]))[0] == "Evicted"
    assert answer(pod("a"), events=[lost, evicted])[0] == "Evicted"
    assert answer(pod("a", events=[lost]), events=[evicted])[0] == "Evicted"
    assert answer(pod("a", events=[lost]))[0] == "NodeLost"


def test_a_node_that_came_back_is_history():
    blip = ["Node is not ready", "Marking for deletion Pod t/a", "Cancelling deletion of Pod t/a"]
    assert answer(pod("a", raised(RESET), events=blip), pod("b", KEY, at=2))[2] == "b"


def test_a_pod_that_hung_after_its_cause_did_not_fail_late():
    assert answer(pod("a", KEY), pod("b", raised(OOM), TIMEOUT, at=600))[2] == "b"


@pytest.mark.parametrize(
    ("source", "exception", "category"),
    [
        ("assert args.batch % world == 0", "AssertionError", "Configuration"),
        ("assert torch.cuda.is_available()", "AssertionError", "Configuration"),
        ("assert len(row) == 2", "AssertionError", "Runtime"),
        ('lr = config["lr"]', "KeyError: 'lr'", "Configuration"),
        ('text = row["text"]', "KeyError: 'text'", "Runtime"),
        ('int(os.getenv("RANK"))', "TypeError: a number, not 'NoneType'", "Configuration"),
    ],
)
def test_the_source_line_tells_a_setting_from_a_bug(source, exception, category):
    assert cause_of(pod("a", raised(exception).replace("run()", source))).category == category


RETRY = "WARNING: Retrying after connection broken by 'ReadTimeoutError'"
NO_VERSION = "ERROR: Could not find a version that satisfies the requirement a (from versions: {})"
NO_FILE = raised("FileNotFoundError: out/config.json")


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        ([RETRY, NO_VERSION.format("none"), raised("ModuleNotFoundError: a")], "DownloadFailed"),
        ([RETRY, NO_VERSION.format("1.0, 1.1")], "PackageVersionAbsent"),
        ([RETRY, "a.json: 100%|###| 665/665 [00:00<00:00, 4.1MB/s]", NO_FILE], "FileMissing"),
        (["wandb: Network error (ConnectionError), entering retry loop.", NO_FILE], "FileMissing"),
        ([raised(OOM), "loading the model to evaluate", NO_FILE], "CudaOutOfMemory"),
        ([json.dumps({"level": "error", "exc": raised(OOM)})], "CudaOutOfMemory"),
        ([json.dumps({"level": "info", "exc": raised(OOM)}), KEY], "UncaughtException"),
    ],
)
def test_what_lies_behind_the_last_error(log, reason):
    assert answer(pod("a", *log))[:2] == (reason, "High")


def test_two_clues_that_agree_make_a_cause():
    log = raised("RuntimeError: CUDA error: unspecified launch failure")
    xid = "NVRM: Xid (PCI:0000:3b:00): 13, pid=310, Out Of Range Address"
    assert answer(pod("a", log))[:2] == ("CudaDeviceFault", "Low")
    assert answer(pod("a", log, events=[xid]))[:2] == ("KernelFaultXid", "High")


def test_the_quotes_lead_to_the_users_own_code():
    library = '  File "/venv/lib/python3.11/site-packages/a/b.py", line 3, in f\n    assert len(rows) == 2'
    log = raised("AssertionError").replace("    run()", f"    run()\n{library}")
    quotes = [each.text for each in cause_of(pod("a", log)).quotes]
    assert quotes == ["AssertionError", 'File "train.py", line 8, in run', "assert len(rows) == 2"]


def test_nccls_last_error_is_quoted():
    error = "torch.distributed.DistBackendError: NCCL error in: a.cpp:1, unhandled system error"
    log = raised(
        f"{error}\nncclSystemError: System call failed.\nLast error:\nsomething of its own"
    )
    assert "Last error: something of its own" in [q.text for q in cause_of(pod("a", log)).quotes]


def test_a_flood_of_errors_hides_none_that_differs_only_in_its_figures():
    xids = [f"NVRM: Xid (PCI:0000:3b:00): {xid}, pid=310, Ch 08" for xid in [31] * 50 + [79]]
    assert cause_of(pod("a", *xids)).category == "Hardware"

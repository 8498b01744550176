"""An ending stands only if a death explains what follows it."""

import pytest

from tests.logs.cause.evidence import OOM, crashed, crashed_as_module
from tests.logs.samples import EXITED, read, steps

JULIA = "ERROR: LoadError: InexactError: Int64(NaN)"
KILLED = "./run.sh: line 9:  5458 Killed                  python fit.py"


def prose(count):
    """Lines of which no two are alike, with no figures."""
    return "\n".join(f"now at the part called {'xy'[n % 2]}{'o' * n}" for n in range(count))


def is_in_doubt(result):
    return result.outcome == "Unresolved" and result.last_error is not None


@pytest.mark.parametrize(("ending", "short", "long"), [(KILLED, 2, 3), (EXITED, 40, 80)])
def test_more_output_than_an_epilogue_leaves_an_ending_in_doubt(ending, short, long):
    assert read(ending, prose(short)).outcome == "Failed"
    assert is_in_doubt(read(ending, prose(long)))
    assert read(ending, prose(long), exit_code=1).outcome == "Failed"


def test_lines_that_read_as_an_epilogue_can_be_many():
    assert read(KILLED, prose(15).replace("now at", "copied")).outcome == "Failed"
    assert is_in_doubt(read(KILLED, prose(40).replace("now at", "copied")))


def test_results_after_a_traceback_show_that_the_script_caught_it():
    results = steps(1, 4, "numpy {0} 7{0}.1 us")
    assert is_in_doubt(read(crashed("ModuleNotFoundError: No module named 'jax'"), results))


@pytest.mark.parametrize(
    "line",
    [
        "weights -> ckpt.h5",
        "2026-03-14 09:00:07,548 INFO done",
        "WARNING: retrying in 2 s",
        '{"event": "job_done", "level": "info"}',
    ],
)
def test_one_line_of_the_programs_own_after_a_lone_traceback_leaves_it_in_doubt(line):
    assert is_in_doubt(read(crashed("BlockingIOError: [Errno 11] unable to lock file"), line))


@pytest.mark.parametrize(
    "name", ["Bus error", "Illegal instruction", "Segmentation fault", "Hangup", "Alarm clock"]
)
def test_a_shell_reports_a_signal_without_a_core_dump_too(name):
    assert read(f"n.sh: line 1: 24715 {name:24}python n.py").outcome == "Failed"


def test_a_monitor_that_its_script_kills_is_not_the_job():
    killed = "run.sh: line 7: 13155 Killed                  ( while :; do"
    assert (
        read('  File "<string>", line 4, in <module>', steps(1, 9), killed).outcome == "Unresolved"
    )


def test_a_copy_that_fails_after_training_leaves_the_end_in_doubt():
    result = read(steps(1, 9), "Training finished.", "cat: write error: No space left on device")
    assert (result.outcome, result.last_error.category) == ("Unresolved", "Storage")


def test_keras_puts_the_real_error_inside_its_own():
    inner = "    ValueError: Dimensions must be equal, but are 14 and 16"
    result = read(crashed("ValueError: in user code:"), "", "    /app/fit.py:7 step  *", "", inner)
    assert result.findings[0].evidence[0].text == inner.strip()


def test_the_rest_of_an_exceptions_message_is_no_sign_of_life():
    advice = [
        f"If you use a {each} model, check that it exists." for each in ("local", "hub", "new")
    ]
    assert read(crashed("RuntimeError: No config file found"), *advice).outcome == "Failed"
    assert is_in_doubt(read(crashed("KeyError: 'config'"), *advice))


def test_a_program_that_never_started_leaves_no_flood_of_errors():
    refusal = "main.py: error: unrecognized arguments: --optimizer adam"
    flood = steps(0, 2000, "ERROR: row {0} has no parent")
    assert is_in_doubt(read(refusal, flood, "Done"))


def test_only_python_can_have_held_its_output_back():
    usual = "block {0} scored 0.{0}"
    assert read(steps(0, 9, usual), crashed_as_module(OOM), steps(9, 60, usual)).outcome == "Failed"
    assert is_in_doubt(read(steps(0, 9, usual), crashed(OOM), steps(9, 60, usual)))
    assert is_in_doubt(read(steps(0, 9, usual), JULIA, steps(9, 60, usual)))
    assert is_in_doubt(read(crashed(OOM), prose(40)))


@pytest.mark.parametrize(
    "line",
    [
        "wandb: synced file {0} of the run",
        'x{0},   File av.codec", /lib/threading.py, line {0}',
        "worker {0} is shutting down",
        "| GPU {0} | 4{0} W |",
    ],
)
def test_any_amount_of_aftermath_leaves_it_standing(line):
    assert read(KILLED, steps(0, 300, line)).outcome == "Failed"


def test_a_batch_systems_report_can_quote_the_whole_script():
    assert read(KILLED, "Sender: LSF System <lsf@n1>", prose(60)).outcome == "Failed"


def test_what_lies_between_repeats_of_an_ending_does_not_follow_it():
    refusal = f"{prose(8)}\nfit.py: error: argument --lr: expected one argument"
    assert read(*[refusal] * 6).outcome == "Failed"


@pytest.mark.parametrize(("minutes", "outcome"), [(3, "Unresolved"), (0, "Failed")])
def test_an_epilogue_does_not_go_on_for_long(minutes, outcome):
    later = [
        f"2026-03-14 09:{n * minutes:02}:00 INFO: copied fold {n} to disk{n}" for n in range(7)
    ]
    assert read(crashed("OSError: [Errno 98] Address already in use"), *later).outcome == outcome


def test_inline_code_is_the_job_only_if_next_to_nothing_follows():
    inline = (
        'Traceback (most recent call last):\n  File "<string>", line 1, in <module>\nKeyError: 3'
    )
    assert read(inline, "job ended").outcome == "Failed"
    assert is_in_doubt(read(inline, prose(3)))


def test_a_long_run_after_a_lone_crash_may_be_the_next_one():
    assert is_in_doubt(read(crashed("NameError: name 'x' is not defined"), steps(1, 3000)))


@pytest.mark.parametrize(
    "bar",
    [
        "train:  12%|█▏   | 21/176 [02:40<14:42,  1.76it/s, loss=3.7]",
        "train:  12%|█▏   | 21/176 [02:40<14:42,  1.76it/s]   ",
        " 21/176 [==>......] - ETA: 8s - loss: 3.2161",
        "Reading the shards...",
    ],
)
def test_a_shells_last_word_is_seen_at_the_end_of_an_unfinished_line(bar):
    assert read(f"{bar}Killed").failure.reason == "WorkerKilled"


@pytest.mark.parametrize(
    "words",
    [
        "/var/spool/job7/slurm_script: line 99: syntax error: unexpected end of file",
        "run.sh: 4: Syntax error: end of file unexpected",
        'Error: Error("invalid type: null", line: 33, column: 10)',
        'Error: Shard { index: 3, kind: "torn" }',
        "Died at prep.pl line 12.",
        "forrtl: severe (24): end-of-file during read, unit 10",
        JULIA,
    ],
)
def test_the_last_words_of_shells_and_runtimes_are_the_cause(words):
    result = read("find: 'old/': No such file or directory", words)
    assert (result.outcome, result.failure.category) == ("Failed", "Runtime")
    assert result.findings[0].evidence[0].text == words


def test_a_variable_that_is_not_set_ends_the_script():
    assert read("run.sh: line 3: DATA: unbound variable").failure.category == "Configuration"


def test_make_confirms_the_error_before_it():
    error = "cannot write a.scp: No space left on device at prep.pl line 1."
    assert read(error).outcome == "Unresolved"
    assert read(error, "make[1]: *** [Makefile:4: feats] Error 28").failure.category == "Storage"


@pytest.mark.parametrize(
    "line",
    [
        "Error: KeyError(3)",
        "Use of uninitialized value $x in addition (+) at prep.pl line 3.",
        "make: [Makefile:4: clean] Error 1 (ignored)",
        "Setting up libsigsegv2:amd64 (2.12-2) ...",
        "job 7 has the state=Killed",
    ],
)
def test_their_lookalikes_end_nothing(line):
    assert read(line).outcome == "Unresolved"


@pytest.mark.parametrize(
    ("symptom", "reason"),
    [
        (
            "ray.exceptions.ActorUnavailableError: The actor is unavailable: Socket closed",
            "ChildFailed",
        ),
        (
            "RuntimeError: [1] is setting up NCCL communicator and retreiving ncclUniqueId from [0]",
            "RendezvousTimeout",
        ),
    ],
)
def test_a_symptom_is_not_sorted_by_its_words(symptom, reason):
    assert read(crashed(symptom)).failure.reason == reason


@pytest.mark.parametrize(
    "words",
    [
        "gzip: stdin: not in gzip format",
        "a.c:1:13: error: expected ';' before '}' token",
        "FAILED test_a.py::test_a - assert 1 == 2",
        "no checkpoint found in runs/a",
    ],
)
def test_a_plain_complaint_is_named_only_at_the_end(words):
    result = read(steps(1, 9), words, "Job ended")
    assert (result.outcome, result.findings[0].evidence[0].text) == ("Unresolved", words)
    assert read(words, steps(1, 9)).last_error is None


@pytest.mark.parametrize("words", ["12 passed, 0 failed", "WARNING: could not find a font"])
def test_a_tally_or_a_warning_is_no_complaint(words):
    assert read(steps(1, 9), words).last_error is None


def test_an_exception_group_passes_on_the_exception_in_it():
    group = """\
  + Exception Group Traceback (most recent call last):
  |   File "/app/serve.py", line 5, in <module>
  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "/app/serve.py", line 2, in load
    | ValueError: bad shard
    +------------------------------------"""
    result = read(group)
    assert result.outcome == "Failed"
    assert result.findings[0].evidence[0].text.endswith("ValueError: bad shard")


@pytest.mark.parametrize("count", ["{}/900", "{} of 900"])
def test_a_count_towards_a_total_is_progress_and_no_heartbeat(count):
    crash = crashed("MemoryError: Unable to allocate 3.91 GiB for an array")
    assert is_in_doubt(read(crash, steps(1, 9, f"matched {count} queries")))
    assert read(crash, steps(1, 9, "still alive at {}")).outcome == "Failed"

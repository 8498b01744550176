"""An ending stands only if a death explains what follows it."""

import pytest

from tests.logs.cause.evidence import OOM, crashed
from tests.logs.samples import EXITED, read, steps

JULIA = "ERROR: LoadError: InexactError: Int64(NaN)"
KILLED = "./run.sh: line 9:  5458 Killed                  python fit.py"


def prose(count):
    """Lines of which no two are alike, with no figures."""
    return "\n".join(f"now at the part called {'xy'[n % 2]}{'o' * n}" for n in range(count))


def is_in_doubt(result):
    return result.outcome == "Unresolved" and result.last_error is not None


@pytest.mark.parametrize(("ending", "short", "long"), [(KILLED, 15, 40), (EXITED, 40, 80)])
def test_more_output_than_an_epilogue_leaves_an_ending_in_doubt(ending, short, long):
    assert read(ending, prose(short)).outcome == "Failed"
    assert is_in_doubt(read(ending, prose(long)))
    assert read(ending, prose(long), exit_code=1).outcome == "Failed"


def test_only_python_can_have_held_its_output_back():
    usual = "block {0} scored 0.{0}"
    assert read(steps(0, 9, usual), crashed(OOM), steps(9, 60, usual)).outcome == "Failed"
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
    later = [f"2026-03-14 09:{n * minutes:02}:00,120 INFO: fold {n} scored 0.{n}" for n in range(7)]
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

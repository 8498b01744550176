"""Crashes outside Python, and the deaths of a program's children and workers."""

import pytest

from tests.logs.cause.evidence import OOM, crashed, crashed_as_module, raised
from tests.logs.samples import EXITED, LIMIT, read, steps

ABORT = "terminate called after throwing an instance of 'std::runtime_error'\n  what():  bad kernel"
FRAMES = steps(0, 40, "frame #{0}: run_{0}() + 0x5f1{0} (0x7f31c2 in /opt/lib/libkernels.so)")
POOL_LOST = (
    "joblib.externals.loky.process_executor.TerminatedWorkerError: A worker process managed by the"
    " executor was unexpectedly terminated. This could be caused by a segmentation fault while"
    " calling the function or by an excessive memory usage causing the Operating System to kill"
    " the worker."
)
ROUND = "Round {0}: drew 6{0} candidates\nMeasured them in 1{0}.5 s\nBest latency so far: 0.{0} ms"
MONITOR = "GPU 0 util {0}%\nGPU 0 temperature 4{0} C\nGPU 0 memory {0} MiB\nuptime {0} min"


def first_quote(result):
    return result.findings[0].evidence[0].text


@pytest.mark.parametrize(
    "crash",
    [
        ABORT,
        f"........{ABORT}\n{FRAMES}",
        "Fatal Python error: Segmentation fault",
        "tune.sh: line 4:  81 Segmentation fault      ./measure",
        "measure: kernel.c:12: main: Assertion `n > 0' failed.\nAborted (core dumped)",
    ],
)
def test_a_crash_that_the_programs_routine_outlasts_was_a_childs(crash):
    before = steps(1, 3, ROUND)
    assert read(before, crash, steps(3, 6, ROUND)).outcome == "Unresolved"
    assert read(before, crash).outcome == "Failed"
    assert read(before, crash, steps(3, 6, ROUND), crashed(OOM)).outcome == "Failed"


def test_a_traceback_is_outlasted_only_by_more_than_python_holds_back():
    before = steps(1, 3, ROUND)
    assert read(before, crashed_as_module(OOM), steps(3, 60, ROUND)).outcome == "Failed"
    assert read(before, crashed_as_module(OOM), steps(3, 600, ROUND)).outcome == "Unresolved"


@pytest.mark.parametrize(
    "lines",
    [
        [steps(1, 9, MONITOR), ABORT, steps(9, 90, MONITOR)],
        [steps(1, 9, "still alive at {}"), ABORT, steps(9, 90, "still alive at {}")],
        [FRAMES, ABORT, FRAMES, FRAMES],
        [steps(1, 3, ROUND), ABORT, EXITED, steps(3, 9, ROUND)],
        [steps(1, 3, ROUND), ABORT, steps(1, 9, "Copied {0} files\nFreed {0} GB\nTook {0} s")],
    ],
    ids=["monitor", "heartbeat", "stacks", "launcher", "epilogue"],
)
def test_other_output_clears_no_crash(lines):
    assert read(*lines).outcome == "Failed"


@pytest.mark.parametrize(
    ("crash", "words"),
    [
        ("thread 'main' (57) panicked at src/a.rs:9:5:\nno such shard", "no such shard"),
        ("thread 'main' panicked at src/a.rs:9:5:\nconnection refused", "connection refused"),
        ("thread 'main' panicked at 'no such shard', src/a.rs:9:5", "no such shard"),
        ("memory allocation of 80000000000 bytes failed", "80000000000 bytes"),
        ("fatal error: concurrent map writes\n\ngoroutine 7 [running]:", "concurrent map"),
        ("TypeError: x is not iterable\n    at main (/a.js:3:9)\n\nNode.js v20.1.0", "iterable"),
        ("Error: no such shard\n    at main (/a.js:3:9)\n\nNode.js v20.1.0", "no such shard"),
        ("Error in fit(x) : object 'y' not found\nExecution halted", "object 'y'"),
        ("ERROR: LoadError: UndefVarError: `y` not defined", "UndefVarError"),
        ("Unhandled exception. System.FormatException: bad shard", "bad shard"),
        ("fit: fit.c:12: main: Assertion `n > 0' failed.", "n > 0"),
    ],
)
def test_each_runtimes_last_words_are_an_ending(crash, words):
    result = read(steps(1, 6), crash, "metrics flushed")
    assert result.outcome == "Failed"
    assert words in first_quote(result)


def test_a_panic_ends_only_its_thread_and_is_known_by_its_message():
    panic = "thread '{}' panicked at src/a.rs:9:5:\nwrite failed: No space left on device"
    assert read(steps(1, 6), panic.format("writer-2")).outcome == "Unresolved"
    assert read(steps(1, 6), panic.format("main")).failure.category == "Storage"


@pytest.mark.parametrize(
    ("codes", "reason"),
    [
        (" The exit codes of the workers are {SIGKILL(-9)}", "WorkerKilled"),
        (" The exit codes of the workers are {SIGSEGV(-11)}", "NativeCrash"),
        ("", "ChildFailed"),
    ],
)
def test_a_list_of_possible_causes_is_no_evidence(codes, reason):
    assert read(crashed(POOL_LOST + codes)).failure.reason == reason


def test_a_workers_death_comes_before_what_its_parent_then_raises():
    parent = "(EngineCore_DP0 pid=71) "
    death = f"{parent}ERROR 03-14 09:30:00 [executor.py:9] Worker proc W-1 died unexpectedly"
    server = "(APIServer pid=70) ERROR 03-14 09:30:01 [server.py:9] The output handler failed."
    aftermath = f"{raised('RuntimeError: the executor failed', prefix=parent)}\n{server}"
    assert "died unexpectedly" in first_quote(read(death, aftermath))
    own_error = raised("KeyError: 'text'", prefix="(Worker_TP1 pid=72) ")
    assert "KeyError" in first_quote(read(own_error, death, aftermath))
    assert "KeyError" in first_quote(read(death, own_error, aftermath))


def test_a_version_line_alone_is_no_crash():
    assert read("Node.js v20.1.0", "listening on port 8000").outcome == "Unresolved"


def test_a_spawned_childs_traceback_is_not_the_programs():
    child = (
        'Traceback (most recent call last):\n  File "<string>", line 1, in <module>\n'
        '  File "/usr/lib/python3.11/multiprocessing/spawn.py", line 122, in spawn_main\n'
        "    exitcode = _main(fd, parent_sentinel)\nKeyError: 'text'"
    )
    assert read(steps(1, 6), child, "Training finished").outcome == "Finished"
    assert read(steps(1, 6), child).last_error is not None
    assert "KeyError" in first_quote(read(steps(1, 6), child, EXITED))


def test_warnings_among_the_routine_show_that_it_was_not_held_back():
    warning = "fit.py:3: UserWarning: this option is deprecated"
    crash = [steps(1, 3, ROUND), crashed_as_module(OOM)]
    assert read(*crash, steps(3, 6, f"{warning}\n{ROUND}")).outcome == "Unresolved"
    assert read(*crash, warning, steps(3, 6, ROUND), warning).outcome == "Failed"


@pytest.mark.parametrize("worker", ["replica 0 on device 0", "DataLoader worker process 2"])
def test_a_workers_own_words_are_quoted_when_its_parent_passes_them_on(worker):
    passed_on = crashed(f"torch.OutOfMemoryError: Caught OutOfMemoryError in {worker}.")
    assert first_quote(read(passed_on, f"Original {raised(OOM)}")) == OOM


def test_another_complaint_about_the_arguments_is_another_runs():
    first, second = (f"fit.py: error: argument --{name}: expected one argument" for name in "ab")
    result = read(first, first, second, second)
    assert (first_quote(result), len(result.attempts)) == (second, 2)
    assert first_quote(read(first, second.replace("fit.py", "score.py"))) == first


@pytest.mark.parametrize(
    ("hour", "lines", "outcome"),
    [("17", 1500, "Unresolved"), ("17", 20, "Failed"), ("09", 1500, "Failed")],
)
def test_long_output_from_hours_after_a_cancellation_is_another_jobs(hour, lines, outcome):
    cancelled = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-06T13:31:01 ***"
    later = steps(0, lines, f"2026-01-06 {hour}:02:11 the robot placed block {{0}} on the table")
    assert read("starting", cancelled, later).outcome == outcome


FIT = "lasso 20 iterate {0}: likelihood -15{0}.25"
KILLED = "./sweep.sh: line 9:  5458 Killed                  python fit.py"
BANNER = "fitting 3 kernels on NVIDIA H100"


def test_a_loop_that_is_new_after_a_crash_leaves_the_crash_in_doubt():
    result = read("loading", KILLED, steps(0, 30, FIT))
    assert (result.outcome, result.last_error is not None) == ("Unresolved", True)
    assert "Other work follows it" in result.findings[0].message
    assert read("loading", KILLED, steps(0, 30, FIT), "All done").outcome == "Unresolved"
    assert read("loading", KILLED, steps(0, 30, FIT), exit_code=137).outcome == "Failed"


@pytest.mark.parametrize(("pause", "outcome"), [(1, "Unresolved"), (0, "Failed")])
def test_a_loop_that_took_time_was_not_held_back(pause, outcome):
    before = f"{steps(0, 3, FIT)}\n{crashed(OOM)}"
    crash = [f"2026-03-14T09:00:00.000Z {line}" for line in before.splitlines()]
    loop = [f"2026-03-14T09:00:{n * pause:02}.500Z {FIT.format(n)}" for n in range(30)]
    assert read(*crash, *loop).outcome == outcome


@pytest.mark.parametrize("ending", [crashed(OOM), f"{crashed(OOM)}\n{EXITED}", LIMIT, KILLED])
def test_a_run_that_opens_again_and_works_is_not_failed_by_the_one_before(ending):
    result = read(BANNER, ending, BANNER, steps(0, 8, FIT))
    assert (result.outcome, result.last_error is not None) == ("Unresolved", True)
    assert read(BANNER, ending, BANNER).outcome == "Failed"
    assert read(BANNER, ending, BANNER, steps(0, 8, FIT), crashed(OOM)).outcome == "Failed"


def test_a_line_of_the_loop_is_no_opening():
    assert read(steps(0, 3, FIT), crashed_as_module(OOM), steps(3, 12, FIT)).outcome == "Failed"


def test_of_runs_that_each_raise_before_a_step_the_last_is_named():
    first, last = crashed(OOM), crashed("KeyError: 'text'")
    result = read(BANNER, first, BANNER, last)
    assert (first_quote(result), len(result.attempts)) == ("KeyError: 'text'", 2)
    assert read(BANNER, first, BANNER, first).attempts is None
    no_output = crashed("FileNotFoundError: [Errno 2] No such file or directory: 'out/model.pt'")
    assert first_quote(read(BANNER, first, BANNER, no_output)) == OOM


def missing(module):
    frame = '  File "/app/fit.py", line 2, in <module>'
    return f"Traceback (most recent call last):\n{frame}\nModuleNotFoundError: No module named '{module}'"


NO_SCRIPT = "/usr/bin/python3: can't open file 'fit': [Errno 2] No such file or directory"


@pytest.mark.parametrize("refusal", [missing("scipy"), NO_SCRIPT])
def test_what_follows_a_run_that_could_not_start_is_another_runs(refusal):
    assert "optuna" in first_quote(read(refusal, missing("optuna")))
    assert read(refusal, steps(0, 30, FIT)).outcome == "Unresolved"
    assert (read(refusal, refusal).outcome, read(refusal, refusal).attempts) == ("Failed", None)


def test_a_later_runs_opening_marks_the_run_after_it():
    opening = "using 1 GPU on node 4\nfound 2975 training images\nfound 500 validation images"
    errors = [crashed(f"AttributeError: 'Net' has no attribute '{name}'") for name in "abc"]
    result = read(errors[0], opening, errors[1], opening, errors[2])
    assert first_quote(result).endswith("'c'")


def test_a_failed_import_that_training_follows_was_no_run_of_its_own():
    result = read(missing("apex"), steps(1, 9), crashed(OOM))
    assert (first_quote(result), result.attempts) == (OOM, None)


def test_a_retry_at_the_top_of_a_script_is_in_doubt_once_a_try_gets_further():
    tries = [line for jitter in (0, 1e-18) for line in (f"fit with jitter {jitter}", crashed(OOM))]
    assert read(*tries, "fit with jitter 1e-06", "rmse 0.0009").outcome == "Unresolved"
    assert read(*tries).outcome == "Failed"


@pytest.mark.parametrize(
    "report",
    [
        "JobId=641 JobName=fit\n" + steps(0, 30, "   Field{0}=value{0} Other=none"),
        "{   'data': {   'batch_size': 128,\n"
        + steps(0, 40, "                'option_{0}': True,"),
    ],
    ids=["scontrol", "settings"],
)
def test_one_long_report_after_a_crash_leaves_it_standing(report):
    assert read(steps(1, 6), crashed(OOM), report).outcome == "Failed"


def test_after_several_runs_the_last_ones_symptom_is_its_own():
    errors = [f"TypeError: got an unexpected keyword argument '{name}'" for name in "abc"]
    errors.append("ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing.")
    result = read(*(line for each in errors for line in (BANNER, crashed(each))))
    assert "ActorDiedError" in first_quote(result)


def test_paddles_report_of_a_signal_is_a_stop():
    result = read(
        steps(1, 6), "FatalError: `Termination signal` is detected by the operating system."
    )
    assert result.failure.reason == "Terminated"


def test_a_script_that_dies_twice_in_two_ways_was_run_twice():
    first, last = crashed("NameError: name 'x' is not defined"), crashed("KeyError: 'text'")
    assert first_quote(read(first, last)) == "KeyError: 'text'"
    assert "NameError" in first_quote(read(first, last.replace('.py"', '_more.py"')))


def test_a_later_run_can_die_of_a_chain_of_exceptions():
    handling = "\nDuring handling of the above exception, another exception occurred:\n"
    result = read(crashed(OOM), raised("KeyError: 'text'"), handling, crashed("TypeError: no text"))
    assert (first_quote(result), len(result.attempts)) == ("KeyError: 'text'", 2)


def test_a_kill_long_after_a_crash_is_another_runs():
    work = "\n".join(f"now at the part called {'o' * n}" for n in range(30))
    assert read(crashed("KeyError: 'text'"), work, "Killed").failure.reason == "WorkerKilled"
    assert first_quote(read(crashed("KeyError: 'text'"), "Killed")) == "KeyError: 'text'"


def test_of_caught_exceptions_with_work_between_them_the_last_stands():
    work = "\n".join(f"now at the part called {'o' * n}" for n in range(15))
    first, last = raised("NameError: name 'x' is not defined"), raised("KeyError: 'text'")
    assert first_quote(read(first, work, last)) == "KeyError: 'text'"
    assert "NameError" in first_quote(read(first, last))


def test_other_output_under_a_tracebacks_heading_is_not_its_exception():
    heading, rest = crashed("KeyError: 'text'").split("\n", 1)
    result = read(heading, "Step: 99 | Loss: 1.8", rest)
    assert (result.outcome, first_quote(result)) == ("Failed", "KeyError: 'text'")


def test_the_second_line_of_a_warning_is_a_warning_too():
    warning = (
        "/opt/torch/cuda/__init__.py:143: UserWarning: \n"
        "A40 with CUDA capability sm_86 is not compatible with the current PyTorch installation."
    )
    assert "optuna" in first_quote(read(missing("optuna"), warning, missing("optuna")))


def test_an_exception_that_is_logged_after_training_leaves_the_end_in_doubt():
    done, caught = "`Trainer.fit` stopped: `max_epochs=3` reached.", raised("KeyError: 'text'")
    assert read(done, caught).outcome == "Finished"
    result = read(done, "ERROR: the test failed", caught)
    assert (result.outcome, first_quote(result)) == ("Unresolved", "KeyError: 'text'")


def test_a_handlers_exception_is_quoted_before_its_bare_word_of_failure():
    result = read("ERROR: task failed", raised("KeyError: 'text'"), "1 task ran successfully")
    assert first_quote(result) == "KeyError: 'text'"


RAY_WORKERS_TRACEBACK = """\
(Trainer pid=41) Traceback (most recent call last):
(Trainer pid=41)   File "/opt/venv/lib/python3.12/site-packages/ray/_private/workers/default_worker.py", line 322, in <module>
(Trainer pid=41)     worker.main_loop()
(Trainer pid=41) RuntimeError: DataLoader worker (pid 77) is killed by signal: Killed."""


def test_a_ray_workers_traceback_ends_the_job_only_if_the_driver_dies_too():
    assert read(steps(1, 9), RAY_WORKERS_TRACEBACK).outcome == "Unresolved"
    lost = crashed("ray.exceptions.ActorDiedError: The actor died unexpectedly")
    assert read(steps(1, 9), RAY_WORKERS_TRACEBACK, lost).outcome == "Failed"


@pytest.mark.parametrize("label", ["input: ", "Prompt 12: ", "[src]: ", "test sentence #3: "])
def test_a_death_that_a_labelled_sample_speaks_of_is_nobodys(label):
    report = "Segmentation fault (core dumped)"
    assert read(steps(1, 9), label + report).outcome == "Unresolved"
    assert read(steps(1, 9), label + "some words", report).outcome == "Failed"


def test_a_cpu_time_limit_is_a_time_limit():
    result = read(steps(1, 9), "run.sh: line 4:  81 CPU time limit exceeded python train.py")
    assert (result.outcome, result.failure.reason) == ("Failed", "TimeLimitReached")

"""The lines that report the death of a process. A new launcher's report is one more pattern."""

from gputriage import lazy_re

# A launcher or a batch system gives up on the whole job.
_BY_A_LAUNCHER = lazy_re.compile(
    "|".join(
        (
            r"failed \(exitcode: -?\d|^exitcode +: -?[1-9]|ChildFailedError",  # torchrun
            r"exits with return code = -?[1-9]",  # DeepSpeed
            r"^srun: error: \S+: tasks? [-\d,]+: ",
            r"^slurmstepd\S*: error: .*oom[-_]kill",
            r"^Primary job +terminated normally|MPI_ABORT was invoked",
            r"(?:mpirun|mpiexec|prterun|Horovod) (?:detected that one or more|noticed that process)",
            r"BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES",  # MPICH
            r"Job 'raysubmit_\w+' failed",
            r"Child process with PID \d+ terminated with code",  # Lightning
            r"^ERROR conda\.cli\.main_run",
        )
    )
)
# A process prints these as it aborts. C++ ends no unfinished line before it does.
_NATIVE_DEATH = lazy_re.compile(
    r"^Fatal Python error: |^LLVM ERROR: |^what\(\): |^Aborted(?:$| +\(core dumped\))"
    r"|^\W*terminate called |^\S+: \S+:\d+: .{1,300}: Assertion `.*' failed\.$"
    r"|^memory allocation of \d+ bytes failed$"  # Rust
    r"|^# A fatal error has been detected by the Java Runtime"
)
_USAGE_ERROR = lazy_re.compile(
    r"^([^:]{1,100}): error: (?:unrecognized arguments|the following arguments are|argument )"
)
_NO_SCRIPT = lazy_re.compile(r": can't open file '([^']+)': \[Errno")
# What the runtimes of other languages print of an error that the program did not catch.
_UNCAUGHT_ERROR = lazy_re.compile(
    "|".join(
        (
            r"^panic: |^fatal error: (?:runtime: |all goroutines|concurrent map|stack overflow)",  # Go
            # Julia. A Python logger can write "ERROR: KeyError: ", so only Julia's own names count.
            r"^ERROR: (?:(?:Load|Init|Method|UndefVar|Bounds|Domain|Inexact)Error: "
            r"|DimensionMismatch|TaskFailedException|SystemError: opening file )",
            r"^Unhandled exception\. \S+Exception",  # .NET
            # Rust prints the error that main returns in its debugging form, unlike Python's repr.
            r"^Error: (?:[A-Z]\w* \{ \w+: .*\}|(?!\w+(?:Error|Exception)\()[A-Z]\w*\([^']*\))$",
            r"^Died at \S+ line \d|^BEGIN failed--compilation aborted",  # Perl
            r"^forrtl: severe |^Fortran runtime error: ",
        )
    )
)
_HYDRA_FAILED = "Error executing job with overrides"
# A runtime prints these only as its process goes down.
_BY_THE_PROCESS = lazy_re.compile(
    "|".join(
        (
            _NATIVE_DEATH.pattern,
            _UNCAUGHT_ERROR.pattern,
            r"^Execution halted$",  # R
            f"^{_HYDRA_FAILED}",
            r"^g?make(?:\[\d+\])?: \*\*\* (?!Waiting|Deleting)",
            r"^Exiting because a job execution failed",  # Snakemake
            # A shell cannot go on with its script after these.
            r"^\S+: (?:line )?\d+: (?:[Ss]yntax error(?: near unexpected|: unexpected end|: .*unexpected)"
            r"|unexpected EOF while looking|\S+: (?:unbound variable|parameter not set)$)",
            _USAGE_ERROR.pattern,
            _NO_SCRIPT.pattern,
            r"python[\d.]*: (?:can't open file|No module named|Error while finding module)",
            r"error while loading shared libraries|^exec \S+: ",
            r"EngineCore (?:encountered a fatal error|failed to start)",  # vLLM
            r"(?:Worker proc|Engine core proc) \S+ died unexpectedly",
            r"Scheduler hit an exception|Received sigquit from a child process",  # SGLang
            r"ERR99999 UNKNOWN applica\w+ exception|main process disappeared!",  # Ascend
            r"Application startup failed\. Exiting",  # uvicorn
        )
    )
)
# What a shell prints of a command that died, and what scripts echo of their own exit code.
_BY_THE_SHELL = lazy_re.compile(
    r"^(?:\S+: line \d+: +\d+ )?Aborted\b(?:$| +\(core dumped\)| {2})"
    r"|^(?:\S+: line \d+: +\d+ )?CPU time limit exceeded"
    r"|(?i:^\W{0,8}(?:(?:training|job|script|python|program|run) )?(?:failed|exited|finished|ended)"
    r" with (?:exit |return )?(?:code|status):? [1-9])"
    r"|(?i:^exit[ _]?(?:code|status) ?[:=] ?[1-9])"
)
# A script kills its monitors and servers when it is done, and the shell reports each.
_OF_A_HELPER = lazy_re.compile(
    r"(?:Killed|Terminated|Hangup) +(?:[({] ?|nohup )*"
    r"(?:(?:nvidia-smi|dcgmi|tail|sleep|watch|top|vmstat|iostat|tensorboard|while|until) "
    r"|.*(?:monitor|heartbeat|keepalive|watchdog|exporter))"
)
# A library's threads can abort a process that has done its work and is exiting.
_AT_EXIT = lazy_re.compile(
    r"without an active exception|finalizing|interpreter shutdown|\bAborted\b"
)
# A parent's notice that a worker is gone, which gives no reason.
_WORKER_VANISHED = lazy_re.compile(
    r"(?:died|exited) unexpectedly|unexpectedly terminated|terminated abruptly|abruptly died"
)
# Node.js prints its version under an uncaught error. A program can print the same as it starts.
_CRASH_FOOTER = lazy_re.compile(r"Node\.js v\d+\.\d+\.\d+$")
_GLOG_FATAL = lazy_re.compile(r"\[?F(?:\d{4,8} [\d:.]{8,20})? ")
_BY_A_SCHEDULER = lazy_re.compile(
    r"\*\*\* (?:JOB|STEP) \S+ (?:ON \S+ )?CANCELLED AT|^=>> PBS: job killed"
)
_WATCHDOG = lazy_re.compile(
    r"(?i)watchdog|taking the entire process down|heartbeat monitor|aborting process on rank"
)
_LONGEST_LINE = 600

# For the prefilter: the reports above that no signature and no word for an error finds.
EXIT_PHRASES = (
    *(f"with {kind}{noun}" for kind in ("", "exit ", "return ") for noun in ("code", "status")),
    *("exit code", "exit_code", "exit status", "node.js v", "execution halted"),
    *("unhandled exception. ", "died at ", "begin failed--", "forrtl: severe", ": *** "),
    *("job execution failed", "unexpected eof while", "unbound variable", "parameter not set"),
)


def is_launchers_report(message: str) -> bool:
    return _BY_A_LAUNCHER.search(message.strip()[:_LONGEST_LINE]) is not None


def is_exit_report(body: str, message: str) -> bool:
    """`body` is the line with its logger's format, and `message` the line without it."""
    text = message.strip()[:_LONGEST_LINE]
    if _GLOG_FATAL.match(body) and "heck failed" in text:
        return True
    return any(each.search(text) for each in (_BY_A_LAUNCHER, _BY_THE_PROCESS, _BY_THE_SHELL))


def is_crash_footer(message: str) -> bool:
    """It reports a death only if an error comes just before it."""
    return _CRASH_FOOTER.match(message[:_LONGEST_LINE]) is not None


def program_that_could_not_start(message: str) -> str:
    """The script that refused its arguments or was not found, if the line says so."""
    text = message[:_LONGEST_LINE]
    found = _USAGE_ERROR.match(text) or _NO_SCRIPT.search(text)
    return found[1].rpartition("/")[2] if found else ""


def is_native_death(message: str) -> bool:
    return _NATIVE_DEATH.search(message.strip()[:_LONGEST_LINE]) is not None


def is_uncaught_error(message: str) -> bool:
    return _UNCAUGHT_ERROR.search(message.strip()[:_LONGEST_LINE]) is not None


def is_pythons_exit(message: str) -> bool:
    """Whether a Python program exits in order after this line, and so writes out what it held back."""
    return message.startswith(_HYDRA_FAILED) or _USAGE_ERROR.match(message) is not None


def is_of_a_vanished_worker(message: str) -> bool:
    return _WORKER_VANISHED.search(message[:_LONGEST_LINE]) is not None


def is_of_a_helper(message: str) -> bool:
    return _OF_A_HELPER.search(message[:_LONGEST_LINE]) is not None


def is_abort_at_exit(message: str) -> bool:
    return _AT_EXIT.search(message[:_LONGEST_LINE]) is not None


def is_schedulers_stop(message: str) -> bool:
    return _BY_A_SCHEDULER.search(message[:_LONGEST_LINE]) is not None


def is_watchdogs_abort(message: str) -> bool:
    """Other reports of a slow collective, such as XLA's and Horovod's, end nothing."""
    return _WATCHDOG.search(message[:_LONGEST_LINE]) is not None

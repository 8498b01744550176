"""Makes an error of a line: its signature, how far it got, and whether it reports an ending."""

from collections.abc import Callable
from typing import Any

from gputriage import lazy_re
from gputriage.logs.facts import ErrorLine, Exit, Position, Stop
from gputriage.logs.hang import waits
from gputriage.logs.parse import exits, lines
from gputriage.logs.parse.catalogue import Code, Match, Signature, match_raised, named
from gputriage.logs.parse.lines import Level, Line
from gputriage.logs.parse.tracebacks import Reach, Traceback
from gputriage.logs.scan.launcher import is_from_a_launcher

SIGNALS = (Code.WORKER_KILLED, Code.NATIVE_CRASH, Code.BUS_ERROR)
# PyTorch's watchdog takes its process down when a collective times out.
_DEATHS = (*SIGNALS, Code.OOM_KILLED, Code.COLLECTIVE_TIMEOUT)
_PRINTS = lazy_re.compile(r"\bprint\(|\bstdout\b")
_WAIT_IN: dict[str, Callable[[str], waits.Wait | None]] = {
    Code.COLLECTIVE_TIMEOUT: waits.timeout_in,
    Code.PEER_DISCONNECTED: waits.disconnection_in,
    Code.RENDEZVOUS_TIMEOUT: waits.rendezvous_in,
    Code.RANKS_OUT_OF_STEP: waits.mismatch_in,
}


def error_of(
    line: Line, at: Position, signature: Signature, reach: Reach, **more: Any
) -> ErrorLine:
    kind = _kind_of(line, signature, reach)
    if kind is Stop:
        more["by_scheduler"] = exits.is_schedulers_stop(line.message)
    from_launcher = more.pop("from_launcher", False) or is_from_a_launcher(line)
    if kind is Exit:
        from_launcher = from_launcher or exits.is_launchers_report(line.message)
    return kind(
        at,
        signature,
        line.whole,
        line.message.strip(),
        line.process,
        line.rank,
        reach,
        from_launcher=from_launcher,
        wait=_wait_in(line, signature),
        **more,
    )


def _kind_of(line: Line, signature: Signature, reach: Reach) -> type[ErrorLine]:
    if reach in (Reach.CAUGHT, Reach.THREAD, Reach.IGNORED, Reach.WARNED):
        return ErrorLine
    if exits.is_schedulers_stop(line.message):
        return Stop
    if signature.reason == Code.TERMINATED:
        # An exit code of -15 reports a death. It is no request to stop.
        return Exit if exits.is_launchers_report(line.message) else Stop
    if reach is Reach.UNCAUGHT:
        return ErrorLine
    if signature.reason == Code.COLLECTIVE_TIMEOUT and not exits.is_watchdogs_abort(line.message):
        return ErrorLine
    if signature.reason in _DEATHS or exits.is_crash_footer(line.message):
        return Exit
    return Exit if exits.is_exit_report(line.body, line.message) else ErrorLine


def _wait_in(line: Line, signature: Signature) -> waits.Wait | None:
    if wait_in := _WAIT_IN.get(signature.reason):
        return wait_in(line.body)
    return waits.Wait(waits.WaitKind.LOST_PEER) if signature.is_a_wait else None


def reach_of_exception(line: Line, traceback: Traceback) -> Reach:
    is_logged = line.body != line.message
    if traceback.is_handled or (is_logged and lines.level_of(line) is Level.MILD):
        return Reach.IGNORED
    # As in `producer | head`, the pipe's reader has stopped. That need not end the script.
    was_printing = traceback.frames and _PRINTS.search(traceback.source)
    if was_printing and line.message.startswith("BrokenPipeError"):
        return Reach.CAUGHT
    return Reach.THREAD if traceback.is_in_thread else traceback.reach


def reach_of_line(line: Line, match: Match | None, level: Level) -> Reach:
    if level is not Level.ERROR and lines.is_a_labelled_sample(line.message):
        return Reach.WARNED
    if match and lines.is_native_exception(line.message):
        return Reach.UNCAUGHT
    if lines.carries_on(line.message) or exits.is_of_a_helper(line.message):
        return Reach.WARNED
    if match:
        is_mild = level is Level.MILD and not match.signature.any_level
        if is_mild or lines.is_advice(line.message.strip()[: match.position]):
            return Reach.WARNED
    return Reach.LOGGED if level is Level.ERROR else Reach.PRINTED


def signature_of_unknown_exception(line: Line, traceback: Traceback) -> Signature:
    source = traceback.source if traceback.frames else ""
    signature = match_raised(line.message.strip(), traceback.frames, source)
    return signature or named(Code.UNCAUGHT_EXCEPTION)


def signature_of_unknown_line(line: Line) -> Signature:
    """An error that no signature knows may still use the words of one category."""
    signature = match_raised(f"error: {line.message}", ())
    return signature if signature and signature.tentative else named(Code.ERROR_LOGGED)

"""Fits a wait's next step to what is in its way, and to what the asker may do."""

from collections.abc import Sequence

from gputriage import lazy_re
from gputriage.model.findings import Finding
from gputriage.model.grant import Grant
from gputriage.model.job_result import RunningWorkload
from gputriage.model.reasons import Reason
from gputriage.questions.wait_rows import LineAhead, names_of
from gputriage.rules.wording import agree, count, listing, sentence
from gputriage.rules.workload_label import workload_label

_SAYS_TO_WAIT = lazy_re.compile(r"running (?:jobs|work) (?:to end|ends)|wait for whole nodes")
# The commands for these read nodes or the control plane.
_OF_THE_CLUSTER = (
    Reason.SCHEDULER_DOWN,
    Reason.CONTROLLER_DOWN,
    Reason.FREE_GPUS_NOT_SCHEDULED,
    Reason.QUEUE_SILENT,
    Reason.SHORTAGE_UNEXPLAINED,
    Reason.NODES_UNAVAILABLE,
    Reason.GPUS_UNSCHEDULABLE,
    Reason.SCALING_UP,
)


def after_the_line(findings: Sequence[Finding], line: LineAhead) -> list[Finding]:
    """The first finding is the obstacle. Its advice to wait gives way to anything better."""
    if not findings or line.would_preempt:
        return list(findings)
    first, *rest = findings
    if first.next and not _SAYS_TO_WAIT.search(first.next):
        return list(findings)
    is_about_quota = first.reason == Reason.OVER_QUOTA
    otherwise = "ask for less, or have the quota raised" if is_about_quota else "ask for less"
    steps = _steps(line)
    if steps and (ahead := line.rivals):
        step = (
            f"{sentence(steps)}. That may not be enough: {count(ahead, 'workload')} ahead in line "
            f"may take the room first. You can also {otherwise}"
        )
    elif steps:
        step = f"{sentence(steps)}. Otherwise {otherwise}"
    elif is_about_quota and line.no_end_is_enough:
        step = sentence(otherwise)
    else:
        return list(findings)
    return [first.model_copy(update={"next": step}), *rest]


def _steps(line: LineAhead) -> str:
    """What to do about those in the way that will not end by themselves. Empty if there are none."""
    left = [each for each in line.workloads if not each.is_stopping]
    own = [each for each in left if each.name and each.project == line.project]
    never = [each for each in own if each.never_starts]
    blocked = [each for each in own if each.id in line.blocked and not each.never_starts]
    idle = [each for each in own if each.idle_since]
    foreign = [each for each in left if each.never_starts and each not in own]
    steps = []
    if never:
        steps.append(f"delete or fix {_labels(never)}, which can never start")
    if blocked:
        steps.append(f"delete or fix {_labels(blocked)}, which cannot start as things are")
    if idle:
        unless = agree(len(idle), "is idle, unless it is", "are idle, unless they are")
        steps.append(f"stop {_labels(idle)}, which {unless} still needed")
    if foreign:
        steps.append(f"have {names_of(foreign)} deleted or fixed, which can never start")
    running = [each for each in left if each not in (*never, *blocked, *idle, *foreign)]
    if steps and running:
        steps.append(f"then wait for the end of {names_of(running)}")
    return "; ".join(steps)


def _labels(workloads: Sequence[RunningWorkload]) -> str:
    return listing([workload_label(w.id or "", w.name or "", w.project) for w in workloads], 3)


def within_reach(findings: Sequence[Finding], grant: Grant) -> list[Finding]:
    """A tenant is not told to run a command that only an administrator may."""

    def passed_on(finding: Finding) -> Finding:
        step = finding.next or ""
        if grant.cluster or not (finding.reason in _OF_THE_CLUSTER and step.startswith("kubectl ")):
            return finding
        step = f"Tell the cluster's administrator, who can look further with: {step}"
        return finding.model_copy(update={"next": step})

    return list(map(passed_on, findings))

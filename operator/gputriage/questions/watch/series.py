"""The series of watches and their problems."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gputriage.model.request import DiagnosisRequest
from gputriage.model.watch_result import Problem, ProblemKind
from gputriage.questions.answerer import Gauge
from gputriage.rules.workload_label import workload_label

_MOST_PROBLEMS = 20
_ALERTING = (ProblemKind.SERVER_DOWN, ProblemKind.HUNG, ProblemKind.FAILED)


def watch_series(requests: Iterable[DiagnosisRequest]) -> Iterator[Gauge]:
    labels = ("request_namespace", "request")
    jobs = Gauge(
        "watch_jobs", "A watch's jobs. Hung ones also count as running.", (*labels, "state")
    )
    backends = Gauge("watch_info", "The backend that a watch reads.", (*labels, "backend"))
    about = ("project", "workload", "verdict", "reason", "id")
    problems = Gauge("watch_problem_info", "A watch's newest problems.", (*labels, *about))
    for request in requests:
        watch, key = request.status.watch, (str(request.metadata.namespace), request.metadata.name)
        if watch is None:
            continue
        backends.add([*key, request.spec.backend], 1)
        for problem in _newest(watch.problems):
            problems.add([*key, *problem], 1)
        if watch.total is not None:
            for state in ("queued", "running", "succeeded", "failed", "stopped"):
                jobs.add([*key, state], getattr(watch, state))
            jobs.add([*key, "hung"], watch.problem_counts.get(ProblemKind.HUNG, 0))
    yield from (jobs, backends, problems)


def _newest(problems: Iterable[Problem]) -> list[tuple[str, ...]]:
    """The labels of the newest problems.

    The kinds that raise alerts take turns, ahead of the others, so that a storm of one kind cannot
    push out another's series and resolve its alert.
    """
    seen = Counter[str]()
    turns: dict[tuple[str, ...], tuple[bool, int]] = {}
    ids: dict[tuple[str, ...], str] = {}
    for each in sorted(problems, key=lambda each: (each.since, each.id), reverse=True):
        workload = workload_label(each.id, each.name, each.project)
        labels = (each.project or "", workload, each.verdict, each.reason)
        if labels not in turns:
            turns[labels] = (each.kind not in _ALERTING, seen[each.kind])
            seen[each.kind] += 1
            # Where the platform has ids of its own, a name may belong to several jobs.
            ids[labels] = "" if each.id == f"{each.project}/{workload}" else each.id
    newest = sorted(turns, key=turns.__getitem__)[:_MOST_PROBLEMS]
    return [(*labels, ids[labels]) for labels in newest]

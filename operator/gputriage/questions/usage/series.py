"""The series of projects, and of pools whose idle GPUs are wanted."""

from collections.abc import Iterable, Iterator

from gputriage.model.request import DiagnosisRequest
from gputriage.model.usage_result import ProjectUsage
from gputriage.questions.answerer import Gauge


def usage_series(requests: Iterable[DiagnosisRequest]) -> Iterator[Gauge]:
    projects: dict[tuple[str, str], ProjectUsage] = {}
    wasted: dict[tuple[str, str], float] = {}
    # Where several cover a project, the newest figures count.
    for request in sorted(requests, key=lambda each: str(each.status.as_of)):
        usage, backend = request.status.usage, request.spec.backend
        if usage is None:
            continue
        if not (request.spec.usage and request.spec.usage.pools):
            projects |= {(backend, each.name): each for each in usage.projects}
        for pool in usage.pools:
            wasted[backend, pool.name] = max(pool.idle_gpus, wasted.get((backend, pool.name), 0))

    description = "A project's GPUs: allocated, idle, pending and quota."
    gpus = Gauge("project_gpus", description, ("backend", "project", "state"))
    for key, project in projects.items():
        states = {
            "allocated": project.allocated,
            "idle": project.idle_gpus,
            "pending": project.pending,
            # A shared quota would count once for each project in a sum.
            "quota": None if project.shared_quota else project.quota,
        }
        for state, amount in states.items():
            if amount is not None:
                gpus.add([*key, state], amount)
    description = "GPUs held idle in a pool where work waits for room."
    wanted = Gauge("pool_wanted_idle_gpus", description, ("backend", "pool"))
    for key, amount in wasted.items():
        wanted.add(key, amount)
    yield from (gpus, wanted)

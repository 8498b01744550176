"""The records of a busy day, written by the operator's own code from varied, real diagnoses."""

import asyncio
import random
import re
import uuid
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from gputriage.evidence.base import adapter_of
from gputriage.evidence.jobs import JobState
from gputriage.evidence.records import KeptJob
from gputriage.evidence.trails import GpuHold, Trail, Trails
from gputriage.model.record import DiagnosisRecord
from gputriage.records import layout
from gputriage.records.archive import Archive
from gputriage.records.books import Books
from gputriage.rules.history.entries import start_of
from gputriage.rules.history.ledger import PlatformReading, advance
from gputriage.rules.history.losses import JobOutcome
from tests.support.records import Leader, MemoryStore
from tests.support.week import ERRORS, HOUR, PREEMPTED, SECOND, Week, plan_job

KEEP = timedelta(days=30)
_PROJECTS = [f"team-{number}" for number in range(20)]
# A few projects run most of the jobs.
_WEIGHTS = [1 / rank for rank in range(1, len(_PROJECTS) + 1)]
_WORDS = ("llama", "qwen", "vit", "whisper", "sft", "dpo", "eval", "ablate", "7b", "70b", "lora")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
_FIGURES = re.compile(r"(?<=\d\.)\d\d+|(?<=gpu-)\d+|(?<=line )\d+")
_BATCH = 400


async def _real_diagnoses(rng: random.Random) -> list[KeptJob]:
    week = Week(0)
    endings = [[*before, last] for last in ERRORS for before in ([], [], [last], [PREEMPTED])]
    week.jobs = [
        plan_job(rng, f"NAME{number:02}", "PROJECT", week.now + HOUR, causes)
        for number, causes in enumerate(endings)
    ]
    leader = Leader(week, {})
    for job in sorted(week.jobs, key=lambda each: each.ended):
        week.now = job.ended + SECOND
        await leader.follower.catch_up(tuple)
    found = [(await leader.archive.find_kept_jobs("", job.id))[0] for job in week.jobs]
    await leader.close()
    return found


def _name(rng: random.Random) -> str:
    return "-".join([*rng.sample(_WORDS, 3), f"{rng.getrandbits(32):08x}"])


def _varied(rng: random.Random, real: KeptJob, ended: datetime) -> KeptJob:
    """With its own name, project, times, nodes, figures and paths."""
    project, shift = rng.choices(_PROJECTS, _WEIGHTS)[0], ended - real.trail.since
    text = layout.as_line(real).decode().replace(real.trail.name, _name(rng))
    text = text.replace("PROJECT", project).replace(real.trail.uid, str(uuid.uuid4()))
    text = re.sub("/ckpt|/home|train(?=.py)", f"/data/{_name(rng)}/{_name(rng)}", text)
    text = _TIME.sub(lambda m: (datetime.fromisoformat(m[0]) + shift).isoformat(), text)
    figures = {each: str(rng.randrange(1000)) for each in set(_FIGURES.findall(text))}
    kept: KeptJob = adapter_of(KeptJob).validate_json(_FIGURES.sub(lambda m: figures[m[0]], text))
    return kept


def _success(rng: random.Random, ended: datetime) -> Trail:
    project, name = rng.choices(_PROJECTS, _WEIGHTS)[0], _name(rng)
    started = ended - rng.randint(60, 3000) * SECOND
    names = (f"{project}/job/{name}", str(uuid.uuid4()), name, project)
    holds = (GpuHold(8, started, ended),)
    return Trail(*names, JobState.SUCCEEDED, started, ended, f"uid-{project}", holds)


def _batches(kept: Sequence[KeptJob]) -> Iterator[Sequence[KeptJob]]:
    return (kept[start : start + _BATCH] for start in range(0, len(kept), _BATCH))


async def records_of_a_day(day: date, jobs: int) -> list[DiagnosisRecord]:
    """The ledger as the day ends, and the day's diagnoses. A fifth of the jobs fail."""
    rng, records, start = random.Random(0), dict[str, DiagnosisRecord](), start_of(day)
    real, store = await _real_diagnoses(rng), MemoryStore(records)
    archive = Archive(store, "default", lambda: start, is_writer=True)
    books = Books(store, "default")
    ledger = await books.read(start, timedelta())
    for hour in range(24):
        count = jobs * (hour + 1) // 24 - jobs * hour // 24
        ends = [start + hour * HOUR + rng.randrange(3590) * SECOND for _ in range(count)]
        failed = [_varied(rng, rng.choice(real), each) for each in sorted(ends[: count // 5])]
        for batch in _batches(failed):
            await asyncio.gather(*(archive.add(each, KEEP) for each in batch))
        trails = Trails(tuple(_success(rng, each) for each in ends[count // 5 :]))
        outcomes = [JobOutcome(each.trail, each.taken, each.without_logs) for each in failed]
        now = start + (hour + 1) * HOUR - SECOND
        ledger, _ = advance(ledger, PlatformReading(now, trails, outcomes))
    await books.write(ledger, KEEP)
    await archive.close()
    return list(records.values())

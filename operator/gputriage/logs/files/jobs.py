"""Which job and which attempt each file belongs to, by the paths of all that were read."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePath

from gputriage import lazy_re

# A job's id in the name of its output file. The first pattern that fits is taken.
_JOB_FILES = (
    # Slurm's default, where `_3` is a task of an array, and so a job of its own.
    lazy_re.compile(r"slurm[-_.](?P<job>\d{1,10}(?:_\d{1,6}(?=\.(?:out|err)))?)(?!\d)"),
    # submitit, which ends the name with the rank.
    lazy_re.compile(r"^(?P<job>\d{1,10}(?:_\d{1,6})?)_\d{1,6}_log\.(?:out|err)"),
    # PBS and Grid Engine.
    lazy_re.compile(r"\.[oe](?P<job>\d{3,10})(?:\.gz)?$"),
    # sbatch --output=%x-%j.out. A shorter number, or one after these words, can be a rank or a host.
    lazy_re.compile(
        r"^(?!.*(?:rank|node|host|worker|task|pid|gpu)[-_.]?\d{5})(?:(?!\d{5}).)*?(?<![^-_.])"
        r"(?!20\d\d[01]\d[0-3]\d\D)(?P<job>\d{5,9})(?:[-_.](?:(?!\d{5}).)*)?\.(?:out|err)\b"
    ),
)
_NAMED_ATTEMPT = lazy_re.compile(r"(?:attempt|restart|retry|try)[-_]?(\d{1,4})", re.IGNORECASE)
_NUMBER = lazy_re.compile(r"\d{1,3}")
_NUMBERED_POD = lazy_re.compile(r"(?:master|worker|launcher|head|node|rank)[-_]?\d")


def jobs_of(paths: Collection[str]) -> dict[str, str]:
    """Each path's job. It is empty unless the names show several jobs."""
    named = {path: job for path in paths if (job := _job_in(PurePath(path).name))}
    ids = set(named.values())
    if len(ids) < 2:
        return dict.fromkeys(paths, "")
    jobs_below: dict[PurePath, set[str]] = defaultdict(set)
    for path, job in named.items():
        for folder in PurePath(path).parents:
            jobs_below[folder].add(job)

    def job_of_other_file(path: str) -> str:
        """The job whose id is in its path, or else the only job in the nearest folder with any."""
        mentioned = ids.intersection(re.findall(r"\d{4,10}", path))
        nearby = (jobs_below[each] for each in PurePath(path).parents if each in jobs_below)
        candidates = mentioned or next(nearby, set())
        return min(candidates) if len(candidates) == 1 else ""

    return {path: named.get(path) or job_of_other_file(path) for path in paths}


def _job_in(name: str) -> str:
    return next((found["job"] for each in _JOB_FILES if (found := each.search(name))), "")


def attempts_of(paths: Collection[str]) -> dict[str, tuple[int, str]]:
    """For each path in an attempt's folder: the attempt, and the path without that folder."""
    attempts: dict[str, tuple[int, str]] = {}
    numbered: dict[PurePath, list[str]] = defaultdict(list)
    for path in paths:
        parts = PurePath(path).parts
        for depth in range(len(parts) - 1):
            if found := _NAMED_ATTEMPT.fullmatch(parts[depth]):
                attempts[path] = int(found[1]), _without_folder(path, depth)
        if path not in attempts and len(parts) > 1 and _NUMBER.fullmatch(parts[-2]):
            numbered[PurePath(*parts[:-2])].append(path)
    for siblings in filter(_are_attempts, numbered.values()):
        for path in siblings:
            attempts[path] = int(PurePath(path).parent.name), _without_folder(path, -2)
    return attempts


def _are_attempts(paths: list[str]) -> bool:
    """Folders with bare numbers can also be ranks or nodes, which count from 0.

    They are attempts if a file's name comes again, and either that name already tells the pod or
    the numbers start at 1.
    """
    numbers: dict[str, list[int]] = defaultdict(list)
    for path in map(PurePath, paths):
        numbers[path.name].append(int(path.parent.name))
    first = min(min(each) for each in numbers.values())
    repeated = [name for name, each in numbers.items() if len(each) > 1]
    return any(
        _NUMBERED_POD.search(name) or (first == 1 and not name.startswith("std"))
        for name in repeated
    )


def _without_folder(path: str, depth: int) -> str:
    parts = list(PurePath(path).parts)
    del parts[depth]
    return str(PurePath(*parts)) + "/" * path.endswith("/")

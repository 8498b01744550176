"""The kinds of object that count as a job, and how requests name one."""

import re
from dataclasses import dataclass

from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason

_NAME = re.compile(r"[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?")


@dataclass(frozen=True)
class Kind:
    singular: str
    group: str
    # The kinds between it and its pods, outermost first.
    through: tuple["Kind", ...] = ()
    aliases: tuple[str, ...] = ()

    @property
    def plural(self) -> str:
        return f"{self.singular}s"

    def __str__(self) -> str:
        return self.singular if self.group in ("", "batch") else f"{self.singular}.{self.group}"


POD = Kind("pod", "", aliases=("po",))
JOB = Kind("job", "batch")
_JOBSET = Kind("jobset", "jobset.x-k8s.io", (JOB,), ("js",))
RAY_CLUSTER = Kind("raycluster", "ray.io")
OWNERS = (
    JOB,
    _JOBSET,
    Kind("pytorchjob", "kubeflow.org"),
    Kind("tfjob", "kubeflow.org"),
    Kind("mpijob", "kubeflow.org", (JOB,)),
    Kind("trainjob", "trainer.kubeflow.org", (_JOBSET, JOB)),
    Kind("rayjob", "ray.io", (RAY_CLUSTER, JOB)),
    Kind("job", "batch.volcano.sh", aliases=("vcjob", "vj")),
)


def is_valid_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def parse_name(text: str) -> tuple[Kind, str]:
    """`kind[.group]/name`, as in kubectl. A bare name is a batch Job."""
    prefix, _, name = text.rpartition("/")
    word, _, group = (prefix.lower() or "job").partition(".")
    group = re.sub(r"^v\d\w*(\.|$)", "", group)
    for kind in (*OWNERS, POD):
        if word in (kind.singular, kind.plural, *kind.aliases) and group in ("", kind.group):
            return kind, name
    known = ", ".join(map(str, (*OWNERS, POD)))
    raise UnreadableError(
        Reason.INVALID_SPEC, f"{prefix} is not a kind of job; the kinds are {known}"
    )

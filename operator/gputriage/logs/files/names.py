"""Which pod a file belongs to, by its path."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from gputriage import lazy_re
from gputriage.logs.streams import Stream

_SUFFIXES = lazy_re.compile(r"(?<=.)(?:\.(?:log|txt|gz|bz2|xz|zst))+$", re.IGNORECASE)
_TORCHRUN = lazy_re.compile(
    r"(?P<run>.*?)/?attempt_(?P<attempt>\d{1,6})/(?P<channel>(?P<local>\d{1,4})/std(?:out|err))\.log"
)
_KUBELET = lazy_re.compile(
    r"(?P<folder>.*/)?[-a-z0-9]{1,63}_(?P<pod>[-a-z0-9.]{1,253})_[-0-9a-f]{32,36}"
    r"/(?P<container>[-a-z0-9]{1,63})/(?P<attempt>\d{1,6})\.log(?P<rotation>.*)"
)
_OUT_OR_ERR = lazy_re.compile(r"(?P<pod>.*?)(?:^|[-_./])(?:std)?(?:out|err)(?:put|or)?$")
_LOG_SUFFIX = lazy_re.compile(r"\.(?:log|out|err|std(?:out|err)|[oe]\d{1,10})\b|^-$")


def stream_of(file: str) -> Stream:
    """Its pod is a path until `pod_names` has seen them all."""
    if tree := _TORCHRUN.match(file):
        return Stream(f"{tree['run']}/", channel=tree["channel"], attempt=int(tree["attempt"]))
    if kept := _KUBELET.fullmatch(file):
        channel = kept["container"] + kept["rotation"]
        return Stream(f"{kept['folder'] or ''}{kept['pod']}", "", channel, int(kept["attempt"]))
    return Stream(file)


def local_rank_of(file: str) -> str | None:
    return tree["local"] if (tree := _TORCHRUN.match(file)) else None


def is_named_as_a_log(file: str) -> bool:
    return _LOG_SUFFIX.search(PurePath(file).name) is not None


def pod_names(files: Sequence[str]) -> list[str]:
    """Each without its suffixes, with as much of its path as tells it from the other pods.

    Files of one pod get the same name.
    """
    pods = _pods_of(files)
    distinct = list(dict.fromkeys(pods))
    paths = [
        PurePath("stdin" if pod == "-" else _SUFFIXES.sub("", pod)).parts or ("logs",)
        for pod in distinct
    ]
    names = [parts[-1] for parts in paths]
    for depth in range(2, max(map(len, paths), default=0) + 1):
        times = Counter(names)
        names = [
            str(PurePath(*parts[-depth:])) if times[name] > 1 else name
            for name, parts in zip(names, paths, strict=True)
        ]
    times = Counter(names)
    by_pod = {
        pod: pod if times[name] > 1 else name for name, pod in zip(names, distinct, strict=True)
    }
    return [by_pod[pod] for pod in pods]


def _pods_of(files: Sequence[str]) -> list[str]:
    """Joins a pod's two output files, and puts a torchrun run with the folder that holds it alone."""
    halves = {file: _OUT_OR_ERR.fullmatch(_SUFFIXES.sub("", file)) for file in files}
    pairs = Counter(half["pod"] for half in halves.values() if half)
    folders = Counter(str(PurePath(file).parent) for file in files if file.endswith("/"))
    by_stem = {PurePath(_SUFFIXES.sub("", file)).name: file for file in files if file[-1] != "/"}

    def pod_of(file: str) -> str:
        if (half := halves[file]) and pairs[half["pod"]] == 2:
            return half["pod"]
        folder = str(PurePath(file).parent)
        if file.endswith("/") and folders[folder] == 1:
            return by_stem.get(PurePath(folder).name, folder if len(folders) > 1 else file)
        return file

    return [pod_of(file) for file in files]

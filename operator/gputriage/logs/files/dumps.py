"""Reads PyTorch's flight recorder dumps."""

import io
import json
import pickle
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from math import prod
from pathlib import PurePath
from typing import Annotated, Any, BinaryIO, NoReturn

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from gputriage import lazy_re
from gputriage.evidence.dumps import WORLD, Call, FlightRecord, Group
from gputriage.logs.files.errors import BadInputError
from gputriage.logs.hang.stack_text import NAMED_RANK

# The default of 2,000 entries takes a few MiB.
LARGEST_RECORD_MIB = 64
_MOST_OBJECTS = 4_000_000
_MOST_GROUPS = 4096

_JSON_START = lazy_re.compile(
    rb'\s*+\{\s*+"(?:version|entries|pg_config|pg_status|(?:comm_lib|nccl)_\w{1,20}|rank)"'
)
_JSON_KEY = lazy_re.compile(rb'"(?:pg_config|profiling_name|collective_seq_id)"\s*+:')
_PICKLE_START = lazy_re.compile(rb"\x80[\x02-\x05]")
_PICKLE_KEY = lazy_re.compile(rb"pg_config|profiling_name|frames.{1,400}filename", re.DOTALL)
_LAST_NUMBER = lazy_re.compile(r"(?<!\d)(\d{1,7})(?:\.[a-z]{1,8}){0,2}$")
_OPERATION = lazy_re.compile(r"(?:(\w++):)?(\w*+)(?: \d++(?:->|<-)(\d{1,7}))?")
_NEEDS_EVERY_MEMBER = lazy_re.compile(r"all_?reduce|all_?gather|reduce_scatter|barrier")


def is_flight_record(head: bytes) -> bool:
    if _PICKLE_START.match(head):
        return bool(_PICKLE_KEY.search(head))
    return bool(_JSON_START.match(head) and _JSON_KEY.search(head))


def read_flight_record(name: str, file: BinaryIO) -> FlightRecord:
    content = file.read(LARGEST_RECORD_MIB * 2**20 + 1)
    try:
        return _record(name, _Dump.model_validate(_load(content)))
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:80]
        cause = f"{place}: {first['msg']}" if place else "its content has another shape"
    except ValueError as error:
        cause = str(error)
    raise BadInputError(f"cannot read {name} as a flight recorder dump: {cause}")


def _load(content: bytes) -> object:
    if len(content) > LARGEST_RECORD_MIB * 2**20:
        raise ValueError(f"it is larger than {LARGEST_RECORD_MIB} MiB")
    if _PICKLE_START.match(content):
        try:
            loaded = _PlainUnpickler(io.BytesIO(content)).load()
        except _RefusedError:
            raise
        except Exception as error:  # Damage can raise nearly anything in pickle.
            raise ValueError("the pickle is cut short or damaged") from error
    elif content.count(b"[") + content.count(b"{") > _MOST_OBJECTS:
        raise ValueError(f"it holds more than {_MOST_OBJECTS:,} objects")
    else:
        try:
            loaded = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise ValueError("the JSON is cut short or damaged") from error
    # The first version is a bare list.
    return {"entries": loaded} if isinstance(loaded, list) else loaded


class _RefusedError(ValueError):
    pass


class _PlainUnpickler(pickle._Unpickler):
    """Builds lists, dicts, strings and numbers, in time and memory that the file's size bounds.

    It extends the Python unpickler because the C one allocates up to any memo index that it is
    given, and hashes any key: a few hundred bytes of shared tuples take years.
    """

    stack: list[Any]
    pop_mark: Callable[[], list[Any]]

    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self._objects = 0
        usual: dict[int, Any] = pickle._Unpickler.dispatch
        own = type(self)
        steps: dict[int, Any] = defaultdict(lambda: own._refuse)
        # Framing, scalars, appends and the memo; then what makes an object out of one byte.
        steps.update({code: usual[code] for code in b"\x80\x95.NJKMG\x88\x89\x8aX\x8caehjqr)"})
        steps.update({code: own._counted(usual[code]) for code in b"(]}t\x85\x86\x87\x94"})
        steps[pickle.SETITEM[0]] = own._set_item
        steps[pickle.SETITEMS[0]] = own._set_items
        self.dispatch = steps  # type: ignore[misc]

    def _refuse(self, *_: object) -> NoReturn:
        raise _RefusedError("the pickle holds more than plain data, and could run code")

    def find_class(self, module: str, name: str) -> NoReturn:
        self._refuse()

    def persistent_load(self, pid: object) -> NoReturn:
        self._refuse()

    @staticmethod
    def _counted(step: Callable[[Any], None]) -> Callable[["_PlainUnpickler"], None]:
        def counted(self: _PlainUnpickler) -> None:
            self._objects += 1
            if self._objects > _MOST_OBJECTS:
                raise _RefusedError(f"it holds more than {_MOST_OBJECTS:,} objects")
            step(self)

        return counted

    def _set_item(self) -> None:
        value, key = self.stack.pop(), self.stack.pop()
        self._fill([key, value])

    def _set_items(self) -> None:
        self._fill(self.pop_mark())

    def _fill(self, items: list[Any]) -> None:
        target = self.stack[-1]
        for key, value in zip(items[::2], items[1::2], strict=True):
            if type(key) is str and len(key) <= 256:
                target[key] = value


# A pickle can repeat one large value for two bytes, so each has a bound or is left unread.
_Text = Annotated[str, Field(max_length=256)]
_Number = Annotated[int, Field(ge=-1, lt=2**64)]
_SHAPE = TypeAdapter[list[int]](Annotated[list[_Number], Field(max_length=64)])
_RANKS = TypeAdapter[tuple[int, ...]](
    Annotated[tuple[Annotated[int, Field(ge=0, lt=2**20)], ...], Field(fail_fast=True)]
)


class _RecordedCollective(BaseModel):
    profiling_name: _Text
    sequence: _Number = Field(validation_alias=AliasChoices("collective_seq_id", "seq_id"))
    p2p_seq_id: _Number = 0
    pg_id: _Number | None = None
    process_group: tuple[_Text, _Text] | None = None
    state: _Text = ""
    retired: bool = False
    time_created_ns: _Number = 0
    input_sizes: Any = None
    input_dtypes: Any = None

    @property
    def is_transfer(self) -> bool:
        return self.profiling_name.partition(":")[2].startswith(("send", "recv"))

    @property
    def has_ended(self) -> bool:
        """Gloo retires a call when it ends, well or not, and never gives it a state."""
        return self.retired and self.profiling_name.startswith("gloo:")

    @property
    def is_batch(self) -> bool:
        return self.profiling_name.endswith(":coalesced")


class _Status(BaseModel):
    last_enqueued_collective: _Number
    last_completed_collective: _Number


class _Dump(BaseModel):
    rank: _Number | None = None
    entries: list[_RecordedCollective] = Field(default=[], max_length=200_000, fail_fast=True)
    pg_config: Any = None
    pg_status: dict[str, Any] = Field(default={}, max_length=_MOST_GROUPS)


def _record(name: str, dump: _Dump) -> FlightRecord:
    if not dump.model_fields_set & {"entries", "pg_config"}:
        raise ValueError("it has no entries")
    members = _members(dump.pg_config)
    statuses = _statuses(dump, members)
    by_group: dict[tuple[str | int | None, str], list[_RecordedCollective]] = defaultdict(list)
    for entry in dump.entries:
        # Without a name, only the first group of a process is known: the default one.
        key = entry.process_group[0] if entry.process_group else entry.pg_id or WORLD
        by_group[key, entry.profiling_name.partition(":")[0]].append(entry)
    if len(by_group) > _MOST_GROUPS:
        raise ValueError(f"it has more than {_MOST_GROUPS:,} process groups")
    groups = [
        _group(key, library, entries, statuses.get(key))
        if isinstance(key, str)
        else _group(None, library, entries, None)
        for (key, library), entries in by_group.items()
    ]
    seen = {group.name for group in groups}
    groups += [
        Group(key, enqueued=max(0, status.last_enqueued_collective))
        for key, status in statuses.items()
        if key not in seen
    ]
    rank = dump.rank if dump.rank is not None and dump.rank >= 0 else _rank_in(name, members)
    latest = max((entry.time_created_ns for entry in dump.entries), default=0)
    return FlightRecord(name, rank, tuple(groups), tuple(members.items()), latest)


def _rank_in(name: str, members: dict[str, tuple[int, ...]]) -> int | None:
    base = PurePath(name).name
    found = NAMED_RANK.findall(base) or _LAST_NUMBER.findall(base) or NAMED_RANK.findall(name)
    if not found:
        return None
    # A rank is in each of its own groups. If this is in none, it is a pid or a local rank.
    rank, known = int(found[-1]), [ranks for ranks in members.values() if ranks]
    return rank if not known or any(rank in ranks for ranks in known) else None


def _members(config: object) -> dict[str, tuple[int, ...]]:
    listed = config.items() if isinstance(config, dict) else ()
    texts = {
        key: group["ranks"]
        for key, group in listed
        if isinstance(group, dict) and isinstance(group.get("ranks"), str)
    }
    if len(texts) > _MOST_GROUPS or sum(map(len, texts.values())) > 2**23:
        raise ValueError("its process groups are too many or too large")
    members = {key: _ranks(text) for key, text in texts.items()}
    # Gloo files every group under no name. Whichever that was, its members are in the job.
    if unnamed := members.pop("", None):
        members.setdefault(WORLD, tuple(range(max(unnamed) + 1)))
    return members


@lru_cache(maxsize=64)  # So that the dumps of a job share one copy.
def _ranks(text: str) -> tuple[int, ...]:
    try:
        return _RANKS.validate_json(text)
    except ValidationError as error:
        raise ValueError("a process group's ranks are not a list of numbers") from error


def _statuses(dump: _Dump, members: dict[str, tuple[int, ...]]) -> dict[str, _Status]:
    """By the group's name. The dump files them by a number that differs between processes."""
    names = {str(e.pg_id): e.process_group[0] for e in dump.entries if e.process_group}
    if len(members) == len(dump.pg_status) and all(map(str.isdecimal, [*members, *dump.pg_status])):
        # Both count up as groups are made. This places the groups that have no entry left.
        in_order = dict(zip(sorted(dump.pg_status, key=int), sorted(members, key=int), strict=True))
        names = in_order if names.items() <= in_order.items() else names
    return {
        names[key]: _Status.model_validate(status)
        for key, status in dump.pg_status.items()
        if key in names
    }


def _group(
    name: str | None, library: str, entries: list[_RecordedCollective], status: _Status | None
) -> Group:
    # The parts of a batch have no state of their own: the entry that closes it has.
    calls = {(e.sequence, e.p2p_seq_id, e.is_transfer): e for e in entries if not e.is_batch}
    batches = {(e.sequence, e.p2p_seq_id): e for e in entries if e.is_batch}
    for entry in entries:
        entry.state = batches.get((entry.sequence, entry.p2p_seq_id), entry).state
    collectives = [e for e in calls.values() if not e.is_transfer]
    done = [e for e in collectives if e.state == "completed"]
    last_done = max((e.sequence for e in done), default=-1)
    rest = [e for e in collectives if e.sequence > last_done]
    pending = next((e for e in rest if not e.has_ended), None)
    met = [e.sequence for e in done if _NEEDS_EVERY_MEMBER.search(e.profiling_name)]
    if pending and pending is collectives[0]:
        # The dump may list only what is active. All that came before has finished.
        met.append(pending.sequence - 1)
    return Group(
        name,
        library,
        enqueued=max(e.sequence for e in entries),
        met_at=max(met, default=0),
        pending=_call(pending) if pending else None,
        ended=_call(rest[-1]) if rest and not pending else None,
        transfers=tuple(map(_call, _open_transfers(entries, status))),
        counts_transfers=any(
            b.is_transfer and b.sequence > a.sequence for a, b in pairwise(entries)
        ),
    )


def _open_transfers(
    entries: list[_RecordedCollective], status: _Status | None
) -> list[_RecordedCollective]:
    left = [e for e in entries if e.is_transfer and e.state != "completed" and not e.has_ended]
    # A dump of active entries alone keeps the parts of finished batches, which share a number.
    # The counters tell those apart, but follow whichever came last, a collective or a transfer.
    if status and len({(e.sequence, e.p2p_seq_id) for e in left}) < len(left):
        completed = status.last_completed_collective
        if completed == status.last_enqueued_collective:
            return []
        left = [e for e in left if e.sequence or e.p2p_seq_id > completed]
    return list({e.profiling_name: e for e in reversed(left)}.values())


def _call(entry: _RecordedCollective) -> Call:
    parts = _OPERATION.match(entry.profiling_name)
    operation, peer = parts.group(2, 3) if parts else ("", None)
    shape, dtype = _only(entry.input_sizes), _only(entry.input_dtypes)
    return Call(
        entry.sequence,
        operation,
        has_started=entry.state == "started",
        elements=None if shape is None else min(prod(_SHAPE.validate_python(shape)), 2**64),
        dtype=dtype[:40] if isinstance(dtype, str) else None,
        peer=int(peer) if peer else None,
    )


def _only(values: object) -> object:
    return values[0] if isinstance(values, list) and len(values) == 1 else None

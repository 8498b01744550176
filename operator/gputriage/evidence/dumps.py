"""What a process wrote down of itself during a hang: its collectives, or its stack."""

from dataclasses import dataclass

# PyTorch's name for the group of all ranks.
WORLD = "0"


@dataclass(frozen=True, slots=True)
class Call:
    """A collective, a send or a receive."""

    sequence: int
    # As the dump spells it, less the library and the peers: "all_reduce".
    operation: str
    # Its kernel was seen to begin. Only a job with timing enabled records that.
    has_started: bool = False
    # Of its input, if that is one tensor.
    elements: int | None = None
    dtype: str | None = None
    # The other end of a send or a receive, as a position among the group's members.
    peer: int | None = None


@dataclass(frozen=True, slots=True)
class Group:
    """How far one rank got in one process group."""

    # The same on every member. None in dumps that give only a number of the process's own.
    name: str | None
    # "nccl" or "gloo", which count apart within one group. Empty if the dump holds no call.
    library: str = ""
    # The number of the last collective that it enqueued.
    enqueued: int = 0
    # The last finished collective that, as far as the dump shows, needed every member.
    met_at: int = 0
    # The oldest collective that has not finished.
    pending: Call | None = None
    # The last collective, if it ended and the dump does not say whether well. Gloo's never do.
    ended: Call | None = None
    # Unfinished sends and receives.
    transfers: tuple[Call, ...] = ()
    # Older versions count those among the collectives, so that members' numbers drift apart.
    counts_transfers: bool = False


@dataclass(frozen=True, slots=True)
class FlightRecord:
    source: str
    rank: int | None
    groups: tuple[Group, ...] = ()
    # The name of each group with its members' global ranks.
    members: tuple[tuple[str, tuple[int, ...]], ...] = ()
    # When its last call was enqueued.
    latest_ns: int = 0


@dataclass(frozen=True, slots=True)
class Frame:
    function: str
    file: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Stack:
    source: str
    rank: int | None
    pid: int | None
    # The main thread's, innermost first.
    frames: tuple[Frame, ...]
    parent_pid: int | None = None

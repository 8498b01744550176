"""NVIDIA's Xid codes: whose doing each is, and what its catalogue says to do."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Blame(Enum):
    APPLICATION = auto()
    EITHER = auto()
    HARDWARE = auto()


class Action(StrEnum):
    NONE = "Nothing is needed at once. Run dcgmi diag -r 2 there when the node is next idle"
    RESTART_JOB = "Restart the job that it hit, and run dcgmi diag -r 2 there when the node is idle"
    RESET = "Drain the node and reset the GPU with nvidia-smi --gpu-reset"
    REBOOT = "Drain and reboot the node, and have the GPU reseated or replaced if it comes back"
    MEMORY = "Drain the node and reset the GPU, then read nvidia-smi -q -d ECC,ROW_REMAPPER"
    NVLINK = (
        "Drain the node, read nvidia-smi nvlink -e and the fabric manager's log, and reset its GPUs"
    )
    REPLACE = "Drain the node and have the GPU replaced"


_TAKES_IT_OUT = (Action.RESET, Action.REBOOT, Action.MEMORY, Action.NVLINK)


@dataclass(frozen=True, slots=True)
class Xid:
    meaning: str
    blame: Blame
    action: Action = Action.NONE
    # The failure signature of a job that it kills. None where it is no proof against the hardware.
    kills_as: str | None = None

    @property
    def is_fatal(self) -> bool:
        return self.action in _TAKES_IT_OUT


_PROGRAMS = Xid("a program's own error", Blame.APPLICATION, Action.RESTART_JOB)
_DOUBLE_BIT = Xid("a double-bit memory error", Blame.HARDWARE, Action.MEMORY, "GpuMemoryFault")
_NVLINK = Xid("an NVLink error", Blame.HARDWARE, Action.NVLINK, "NvlinkFault")
_GSP = Xid("its firmware stopped answering", Blame.EITHER, Action.RESET, "GpuFirmwareFault")


def _resets(meaning: str, kills_as: str) -> Xid:
    return Xid(meaning, Blame.HARDWARE, Action.RESET, kills_as)


XIDS = {
    **dict.fromkeys((13, 31, 32, 43, 45, 69), _PROGRAMS),
    8: Xid("it stopped processing", Blame.EITHER, Action.RESTART_JOB),
    48: _DOUBLE_BIT,
    62: _resets("its microcontroller halted", "GpuFirmwareFault"),
    63: Xid("a memory row was remapped", Blame.HARDWARE),
    64: _resets("a memory row could not be remapped", "GpuMemoryFault"),
    68: Xid("a video decoder error", Blame.EITHER, Action.RESTART_JOB),
    74: _NVLINK,
    79: Xid("it fell off the bus", Blame.HARDWARE, Action.REBOOT, "GpuLost"),
    92: Xid("many single-bit memory errors", Blame.HARDWARE),
    94: Xid("a contained memory error", Blame.HARDWARE, Action.RESTART_JOB, "GpuMemoryFault"),
    95: _resets("an uncontained memory error", "GpuMemoryFault"),
    109: Xid("a context switch timed out", Blame.EITHER, Action.RESET),
    119: _GSP,
    120: _GSP,
    136: _resets("a link could not be trained", "NvlinkFault"),
    140: _resets("an unrecovered memory error", "GpuMemoryFault"),
    143: _resets("it failed to initialise", "GpuFirmwareFault"),
    **dict.fromkeys(range(144, 151), _NVLINK),
    158: _resets("a fatal timeout", "GpuFirmwareFault"),
    171: _DOUBLE_BIT,
    172: _DOUBLE_BIT,
}


def are_a_programs(codes: tuple[int, ...]) -> bool:
    return bool(codes) and all(XIDS.get(code) is _PROGRAMS for code in codes)

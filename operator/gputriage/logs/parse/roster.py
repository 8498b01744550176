"""The ranks that introduce themselves in a stream, and the size of their job."""

from gputriage import lazy_re
from gputriage.logs.parse.keywords import Keywords

_SEARCHED = 1 << 18
_MOST_RANKS = 1 << 17
# Each starts with a literal, which is what makes the search fast.
_INTRODUCTION = lazy_re.compile(
    rb"rank(?<!local.rank)(?<!node.rank)(?<!lora.rank)(?<!parallel.rank)(?<![dtpec]p.rank)"
    rb"(?:[ =:]{1,3}(\d{1,6})(?: of |/|\]? ?[,;|]? (?:[a-z_]{1,16}[ =:]{1,3}\d{1,6},? ){0,3}"
    rb"world[_ ]?size[ =:]{1,3})(\d{1,6})\b"
    rb"|(?<=global.rank)[ =:]{1,3}(\d{1,6})\b|(?<=\[rank) ?(\d{1,6})\]:)"
)
_SLURM = Keywords(("slurm", "srun: "))
_GROUP = Keywords(("[c10d]", "[gloo] rank", "nccl info", "torch/distributed/run.py"))


class Roster:
    def __init__(self) -> None:
        self.ranks: set[int] = set()
        self.world_size = 0
        self.is_on_slurm = False
        self.is_in_a_group = False
        # Ray prints a line once for all the workers that print it.
        self.is_deduplicated = False
        self._searched = 0

    def feed(self, data: bytes) -> None:
        """Ranks introduce themselves at the start."""
        if self._searched >= _SEARCHED:
            return
        start = data[: _SEARCHED - self._searched].lower()
        self._searched += len(start)
        for rank, size, *others in _INTRODUCTION.findall(start):
            if not size:
                self.ranks.add(int(b"".join(others)))
            elif int(rank) < int(size) <= _MOST_RANKS:
                self.ranks.add(int(rank))
                self.world_size = max(self.world_size, int(size))
        self.is_on_slurm |= _SLURM.occur_in(start)
        self.is_in_a_group |= self.world_size > 1 or _GROUP.occur_in(start)
        self.is_deduplicated |= b"x across cluster]" in start

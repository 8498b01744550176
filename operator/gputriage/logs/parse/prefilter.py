"""Finds the lines of a log that are worth parsing, without running Python code for each line."""

from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation

from gputriage.logs.parse import exits, steps
from gputriage.logs.parse.catalogue import SignatureRole, signatures
from gputriage.logs.parse.keywords import Keywords

_STRUCTURE = (
    *("traceback (most", 'file "', "above exception", "exception ignored", "exception in thread"),
    *("error:", "error]", "error ", "error\n", "error^", "error\x1b", "exception:", "fatal"),
    *("exception in rule", "failures:", "root cause (", "closing signal", "restart worker group"),
    *("restarting worker group", "caused by: ", "[00:00<?, ?it/s]", ".pl line ", ".pm line "),
    *exits.EXIT_PHRASES,
    *steps.RESUME_PHRASES,
    *steps.CHECKPOINT_PHRASES,
    *steps.END_PHRASES,
)


@cache
def prefilter() -> Keywords:
    # Noise matters only on a line that looks like something else.
    phrases = (
        p for each in signatures() if each.role is not SignatureRole.NOISE for p in each.match
    )
    keys = list(dict.fromkeys((*(p.key for p in phrases), *_STRUCTURE)))
    # A key that holds a shorter one adds nothing here, and a search for fewer keys is faster.
    keys_in = AhoCorasick(
        keys, implementation=Implementation.NoncontiguousNFA
    ).find_matches_as_strings
    return Keywords(key for key in keys if keys_in(key, overlapping=True) == [key])

"""Removes a workload's name from a message.

Users choose names, so a job called bid-model must not match the patterns for a spot bid.
"""

import re

from gputriage import lazy_re

_LONGEST_READ = 65_536
# A name that is an ordinary word is removed only after one of these prefixes.
_INTRODUCES_A_NAME = lazy_re.compile(
    r"""(?:[Jj]ob|Set|Cluster|[Pp]od|[Ww]orkload|container|service):? $|["'/]$"""
)


def without_name(text: str, name: str) -> str:
    """Blanks the name, and the names that are made from it, such as its pods'."""
    if not name or name not in text:
        return text

    def blanked(found: re.Match[str]) -> str:
        is_a_plain_word = found[0].isalpha()
        before = found.string[max(0, found.start() - 12) : found.start()]
        return found[0] if is_a_plain_word and not _INTRODUCES_A_NAME.search(before) else "_"

    pattern = rf"(?<![-\w])(?<!\.com/){re.escape(name)}(?:-[-a-z0-9]*)?(?![-\w])"
    return re.sub(pattern, blanked, text[:_LONGEST_READ])

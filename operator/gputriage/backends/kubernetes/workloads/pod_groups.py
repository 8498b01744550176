"""The PodGroups of Volcano and KAI, which both a job and its queue need to read."""

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.cache.views import View, trimmed
from gputriage.backends.kubernetes.pods.pod import owner_of
from gputriage.backends.wire import Row

VOLCANO_GROUPS: View[Row] = View("scheduling.volcano.sh", "podgroups", trimmed)
KAI_GROUPS: View[Row] = View("scheduling.run.ai", "podgroups", trimmed)


async def groups_in_a_queue(survey: Survey) -> dict[str, Row]:
    """Volcano's queued PodGroups by owner. Controllers create no pods while one is Pending."""
    groups = (each for each in await survey.read(VOLCANO_GROUPS) or () if is_pending(each))
    return {owner.uid: group for group in groups if (owner := owner_of(group))}


def is_pending(group: Row) -> bool:
    return wire.text(group, "status", "phase") in ("", "Pending")

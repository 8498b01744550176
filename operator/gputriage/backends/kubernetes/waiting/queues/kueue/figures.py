"""The quota figures that explain whether a demand fits, held against Kueue's own words."""

from collections.abc import Sequence

from gputriage import lazy_re
from gputriage.backends.kubernetes.waiting.queues.kueue.demand import DemandPart, QueueDemand
from gputriage.backends.kubernetes.waiting.queues.kueue.requests import SetRequest
from gputriage.backends.kubernetes.waiting.work import Work
from gputriage.backends.kubernetes.workloads.kueue_workloads import item
from gputriage.evidence.ledger import Amounts
from gputriage.evidence.quotas import CheckKind, QuotaReading
from gputriage.model.quantity import parse_quantity
from gputriage.model.reasons import Reason
from gputriage.rules.waiting.phrases import figure
from gputriage.rules.waiting.quota_tree import TOLERANCE, QuotaTree, added
from gputriage.rules.wording import listing

_IN_USE = lazy_re.compile(r"unused quota for (\S+) in flavor ([-.\w]+),")
_TOO_LARGE = lazy_re.compile(
    r"insufficient quota for (\S+) in flavor ([-.\w]+), [^,>]*> maximum capacity \(([^)]+)\)"
)


def shortfall(demand: QueueDemand, queue: str, tree: QuotaTree, note: str) -> list[QuotaReading]:
    """A reading for each flavor of the first part that does not fit. Empty if all parts fit.

    A part that never could fit comes before one whose quota is only in use.
    """
    fits = tree.fits if demand.could_fit(queue, tree) else tree.could_fit
    taken: Amounts = {}
    for part in demand.parts:
        sums = [added(taken, option) for option in part.options]
        if (chosen := next((each for each in sums if fits(queue, each)), None)) is None:
            return [
                reading(queue, tree, flavor, list(part.amounts), total, note)
                for flavor, total in zip(part.flavors, sums, strict=True)
            ]
        taken = chosen
    return []


def passing(charge: Amounts, queue: str, tree: QuotaTree) -> list[QuotaReading]:
    """The reading of a charge that fits, in the flavor that has its GPUs."""
    pairs = sorted((key.split("/", 1) for key in charge), key=lambda pair: "/" not in pair[1])
    if not pairs:
        return []
    flavor = pairs[0][0]
    resources = [resource for name, resource in pairs if name == flavor]
    return [reading(queue, tree, flavor, resources, charge, "")]


def reading(
    queue: str, tree: QuotaTree, flavor: str, resources: Sequence[str], charge: Amounts, note: str
) -> QuotaReading:
    items = {resource: item(flavor, resource) for resource in resources}
    most = {resource: tree.most(queue, key) for resource, key in items.items()}
    free = {resource: tree.available(queue, key) for resource, key in items.items()}
    short = [r for r in resources if charge[items[r]] > free[r] + TOLERANCE]
    too_large = [r for r in short if charge[items[r]] > most[r] + TOLERANCE]
    sharing = [_sharing(queue, tree, r, items[r]) for r in (too_large or short or resources)[:1]]
    return QuotaReading(
        queue,
        CheckKind.SHARE,
        # The figures are rounded for reading, and so cannot decide this.
        passed=not short,
        exceeded=tuple(too_large or short),
        used={r: figure(r, most[r] - free[r]) for r in resources},
        limit={r: figure(r, most[r]) for r in resources},
        detail=", ".join(filter(None, (f"flavor {flavor}", *sharing, note))),
        demand={r: figure(r, charge[items[r]]) for r in resources},
        is_alternative=True,
        is_beyond_guarantee=any(tree.borrows(queue, key, charge[key]) for key in items.values()),
        account=f"{queue}/{flavor}",
    )


def _sharing(queue: str, tree: QuotaTree, resource: str, key: str) -> str:
    """Says how much is the queue's own, where the figures include its cohort's."""
    own, used, most = tree.quota(queue, key), tree.used(queue, key), tree.most(queue, key)
    if abs(most - own) < TOLERANCE and abs(own - used - tree.available(queue, key)) < TOLERANCE:
        return ""
    cohort = tree.parent(queue).removeprefix("Cohort ")
    words = f"counting what it shares with the cohort {cohort}: the queue itself uses"
    words += f" {figure(resource, used)} and is guaranteed {figure(resource, own)}"
    if (lent := own - used - max(0, tree.available(queue, key))) > TOLERANCE:
        words += f", of which other queues have borrowed {figure(resource, lent)}"
    return words


def smallest_size(sets: Sequence[SetRequest]) -> str:
    least, full = sum(each.least for each in sets), sum(each.count for each in sets)
    return f"even for a partial admission of {least} of its {full} pods" if least < full else ""


def contradicts(said: str, demand: QueueDemand, queue: str, tree: QuotaTree) -> bool:
    """Whether Kueue's message shows that it knows other limits or requests than these."""
    for resource, flavor, stated in _TOO_LARGE.findall(said):
        if (
            abs((parse_quantity(stated) or 0) - tree.most(queue, item(flavor, resource)))
            > TOLERANCE
        ):
            return True
    for resource, flavor in _IN_USE.findall(said):
        asked = [part for part in demand.parts if _asks(part, resource, flavor)]
        key = item(flavor, resource)
        # Parts may have been added up, so only a single pod set is known to be what Kueue judged.
        if not asked or all(
            len(part.sets) == 1 and not tree.could_fit(queue, {key: part.amounts[resource]})
            for part in asked
        ):
            return True
    return False


def _asks(part: DemandPart, resource: str, flavor: str) -> bool:
    return resource in part.amounts and flavor in part.flavors


def has_come_free(said: str, queue: str, tree: QuotaTree) -> bool:
    """Whether Kueue last found some quota in use of which nothing is in use now."""
    keys = (item(flavor, resource) for resource, flavor in _IN_USE.findall(said))
    return any(0 < tree.most(queue, key) <= tree.available(queue, key) for key in keys)


def block_if_unsuited(work: Work, demand: QueueDemand, queue: str) -> bool:
    """Records that the queue has no flavor for the demand, whatever its size, if that is so."""
    step = "Change the job, or have the queue changed"
    if demand.uncovered:
        words = f"it asks for {listing(demand.uncovered)}, which its {queue} does not cover"
        work.block(Reason.OVER_QUOTA, words, step)
        return True
    for part in demand.parts:
        if not part.flavors:
            words = f"no flavor of its {queue} suits it: {listing(part.objections, 3)}"
            work.block(Reason.PLACEMENT_MISMATCH, words, step)
            return True
    return False

"""The usage question's findings in words."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from gputriage.evidence.ownership import is_hidden
from gputriage.model.usage_result import UsageResult
from gputriage.rules.usage.holdings import Holding, WaitingDemand
from gputriage.rules.usage.standings import QuotaAccount
from gputriage.rules.wording import agree, count, listing, span

_LOADED_PERCENT = 50
_HIDDEN = "another project"


def waits_while_idle(
    pool: str, wants: Sequence[WaitingDemand], idle: Sequence[Holding], now: datetime
) -> str:
    wanted: Counter[str] = Counter()
    for want in wants:
        wanted.update({_name_of(want.project): want.gpus})
    who = _who(wanted)
    waits = f"{who} {agree(len(wanted), 'waits', 'wait')} for {count(wanted.total(), 'GPU')}"
    if len({each.project for each in wants} | {each.holder.project for each in idle}) == 1:
        own = count(sum(each.pools[pool] for each in idle), "GPU")
        return f"{waits} in {pool}, where its own workloads have left {own} {_idle_for(idle, now)}"
    return f"{waits} in {pool}, where {held_idle(idle, now, pool=pool)}"


def may_still_be_idle(pool: str, idle: Sequence[Holding]) -> str:
    held = count(sum(each.pools[pool] for each in idle), "GPU")
    return f"work waits in {pool}, and there are no samples now of {held} last seen idle there"


def held_idle(idle: Sequence[Holding], now: datetime, noun: str = "", pool: str = "") -> str:
    held: Counter[str] = Counter()
    for each in idle:
        held.update({_name_of(each.holder.project): each.pools[pool] if pool else each.gpus})
    who = _who(held)
    amount = count(held.total(), noun) if noun else f"{round(held.total(), 3):.10g}"
    return f"{who} {agree(len(held), 'has', 'have')} held {amount} {_idle_for(idle, now)}"


def _idle_for(idle: Sequence[Holding], now: datetime) -> str:
    states = [each.busyness for each in idle if each.busyness]
    lengths = sorted({_rounded(now, each.idle_since or now) for each in states}, key=lambda e: e[0])
    length = lengths[0][1] if len(lengths) == 1 else f"{lengths[0][1]} to {lengths[-1][1]}"
    if any(each.is_at_least for each in states):
        length = f"at least {length}"
    is_loaded = all((each.memory_percent or 0) >= _LOADED_PERCENT for each in states)
    memory = " with GPU memory still loaded" if is_loaded else ""
    return f"idle for {length}{memory}"


def _who(gpus: Counter[str]) -> str:
    """The projects with the most GPUs first, but for those that the asker may not see."""
    names = sorted((name for name, _ in gpus.most_common()), key=lambda name: name == _HIDDEN)
    return " and ".join(names) if len(names) == 2 else listing(names, 2)


def _name_of(project: str) -> str:
    if is_hidden(project):
        return _HIDDEN
    # A DLC workspace's id would read as a figure.
    return f"project {project}" if project.isdecimal() else project


def _rounded(now: datetime, since: datetime) -> tuple[float, str]:
    """The idle time in seconds and in words, in whole minutes or, from two hours on, whole hours.

    Samples are minutes apart, so more precision would mislead.
    """
    seconds = (now - since).total_seconds()
    unit = 3600 if seconds >= 7200 else 60
    whole = (seconds + unit / 6) // unit * unit
    return whole, span(timedelta(seconds=whole))


def starved(project: str, account: QuotaAccount, wants: Sequence[WaitingDemand]) -> str:
    whose = f"its queue {account.quota.name} has" if account.quota.shared_by else "it has"
    where = f" in {account.quota.pool}" if account.quota.pool else ""
    wanted = count(sum(want.gpus for want in wants), "GPU")
    share = f"only {account.held:g} of the {account.guarantee:g} that it is guaranteed"
    return f"{project} waits for {wanted}{where}, though {whose} {share}"


def all_well(result: UsageResult, is_sampled: bool, project: str) -> str:
    """`project` is the one that was asked about, or empty for all."""
    if project and not any(each.allocated or each.pending for each in result.projects):
        return (
            f"{_name_of(project)} holds no GPU and waits for none. "
            "Only that project was asked about; -A asks about all of them"
        )
    if not result.projects:
        return "no GPU is held or waited for"
    idleness = "none is idle while work waits" if is_sampled else "whether they are idle is unknown"
    return f"{_who_holds(result)}; nobody is starved, and {idleness}"


def idleness_unread(result: UsageResult, why: str) -> str:
    unread = f"whether GPUs are held idle could not be read ({why})"
    return f"{_who_holds(result)}; nobody is starved, but {unread}" if result.projects else unread


def _who_holds(result: UsageResult) -> str:
    held = count(sum(each.allocated or 0 for each in result.projects), "GPU")
    names = [each.name for each in result.projects]
    who = names[0] if len(names) == 1 else count(len(names), "project")
    return f"{who} {agree(len(names), 'holds', 'hold')} {held}"

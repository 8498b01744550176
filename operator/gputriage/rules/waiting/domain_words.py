"""Explains what affinity, anti-affinity, spread and required topology do to a workload."""

from collections import Counter
from collections.abc import Sequence

from gputriage.evidence.cluster import Node
from gputriage.evidence.neighbours import Selection
from gputriage.evidence.ownership import is_hidden
from gputriage.evidence.placement import PodRequest, PodRule, Relation
from gputriage.rules.waiting import phrases
from gputriage.rules.waiting.domain_limits import DomainLimit
from gputriage.rules.waiting.neighbourhood import PodView, Tally
from gputriage.rules.wording import agree, count, listing

# A label whose name ends in one of these words is called by it.
_LEVELS = ("zone", "region", "rack", "subblock", "block", "host", "clique", "pool", "row")
_STEPS = {
    Relation.NEAR: "Start the pods that its affinity selects, or correct the selector",
    Relation.APART: "Make the anti-affinity preferred, narrow its selector, or add nodes",
    Relation.REPELLED: "Change the labels that their anti-affinity selects, or have it narrowed",
    Relation.SPREAD: "Raise maxSkew, or set whenUnsatisfiable to ScheduleAnyway",
}
_UNUSABLE_DOMAIN = (
    "Leave the nodes that it cannot use out of the spread, with a node selector or "
    "nodeTaintsPolicy: Honor, or set whenUnsatisfiable to ScheduleAnyway"
)


def level(key: str) -> str:
    """The noun for one value of a node label."""
    if key == "kubernetes.io/hostname":
        return "node"
    last_word = key.lower().replace("/", "-").replace(".", "-").replace("_", "-").split("-")[-1]
    return last_word if last_word in _LEVELS else f"{key} domain"


def pods_of(number: int, pod: PodRequest) -> str:
    return f"{count(number, 'pod')} of {phrases.main_request(pod)}"


def limit_in_words(limit: DomainLimit, placed_pods: int) -> tuple[str, str]:
    """Why the pods can never run together, and what to change."""
    noun, more = level(limit.key), " more" if placed_pods else ""
    needs = f"it needs {limit.wanted}{more} {agree(limit.wanted, 'pod', 'pods')}"
    if limit.relation is Relation.APART:
        others = "other " if placed_pods else ""
        message = (
            f"{needs} at once, and {limit.origin} allows one in each {noun}, but only "
            f"{count(limit.most, others + noun)} could take one"
        )
        return message, f"Make the anti-affinity preferred, ask for fewer pods, or add a {noun}"
    if size := limit.group_size:
        message = (
            f"its topology needs {limit.wanted // size} groups of {pods_of(size, limit.pod)}, each "
            f"within one {noun}, and even when empty there is room for at most {limit.most // size}"
        )
        return message, "Ask for fewer pods, or for smaller groups"
    if limit.relation is Relation.NEAR:
        message = f"{limit.origin} keeps its pods in one {noun}, and even when empty no {noun} "
        message += f"{'that it may use ' if placed_pods else ''}holds {limit.wanted}{more} "
        message += f"{agree(limit.wanted, 'pod', 'pods')} of {phrases.main_request(limit.pod)}"
        if limit.most:
            message += f"; the largest, {limit.domain}, holds {limit.most}"
        return message, f"Ask for fewer or smaller pods, or let them span more than one {noun}"
    assert limit.rule
    message = f"{needs} at once, and {limit.origin} (maxSkew {limit.rule.max_skew}) allows only "
    if not limit.domain:
        return f"{message}{limit.most}: {_too_few(limit.rule, limit.domains)}", _fewer(
            limit.domains
        )
    message += (
        f"{limit.most}: even when empty, {noun} {limit.domain} holds {limit.lowest or 'none'}"
    )
    message += f", so no {noun} may have more than {limit.lowest + limit.rule.max_skew}"
    return message, _STEPS[Relation.SPREAD] if limit.lowest else _UNUSABLE_DOMAIN


def _too_few(rule: PodRule, domains: int) -> str:
    there = f"there {agree(domains, 'is', 'are')} {count(domains, level(rule.key))}"
    return (
        f"minDomains is {rule.min_domains} and {there}, so none may have more than {rule.max_skew}"
    )


def _fewer(domains: int) -> str:
    return f"Lower minDomains to {domains}, or raise maxSkew"


def objection_in_words(
    view: PodView, selections: Sequence[Selection], barred: Sequence[Node], eligible: Sequence[Node]
) -> tuple[str, str]:
    """Describes the rule that keeps the pod off most of the `barred` nodes, and what to change."""
    objections = [view.objection(node) for node in barred]
    ((rule, _),) = Counter(objections).most_common(1)
    nodes = [node for node, each in zip(barred, objections, strict=True) if each == rule]
    tally = next(each for each in view.tallies if each.rule == rule)
    selection = selections[tally.rule.selection]
    if tally.rule.relation is Relation.NEAR:
        return _near(tally, selection)
    if tally.rule.relation is Relation.SPREAD:
        return _spread(tally, nodes, eligible)
    return _apart(tally, selection, nodes)


def _selected(selection: Selection) -> str:
    return f"a pod with {selection.words}" if selection.words else "a pod that it selects"


def _near(tally: Tally, selection: Selection) -> tuple[str, str]:
    noun, domains = level(tally.rule.key), sorted(+tally.counts)
    needs = f"its pod affinity needs {_selected(selection)} in the same {noun}"
    if domains:
        step = "Make the affinity preferred, or run such a pod where it can run too"
        return f"{needs}, and such pods run only in {noun} {listing(domains, 3)}", step
    where = f"on a node with the label {tally.rule.key}" if selection.placed else "yet"
    return f"{needs}, and none runs {where}", _STEPS[Relation.NEAR]


def _apart(tally: Tally, selection: Selection, nodes: Sequence[Node]) -> tuple[str, str]:
    rule = tally.rule
    domains = {node.labels[rule.key] for node in nodes}
    place = f"{level(rule.key)} {listing(sorted(domains), 3)}"
    whose = _whose(selection, {n for n, each in tally.domain_of.items() if each in domains})
    if rule.relation is Relation.REPELLED:
        return f"the anti-affinity of {whose} keeps it out of {place}", _STEPS[rule.relation]
    selects = f" ({selection.words})" if selection.words else ""
    message = f"its pod anti-affinity{selects} keeps it away from {whose} in {place}"
    return message, _STEPS[rule.relation]


def _whose(selection: Selection, nodes: set[str]) -> str:
    there = [each for each in selection.placed if not nodes.isdisjoint(each.nodes)]
    if not there:
        return "a pod that is about to start"
    if not selection.has_others:
        return "its own pods"
    names = [each.id for each in there if not is_hidden(each.id)]
    if hidden := len(there) - len(names):
        names.append(f"{count(hidden, 'workload')} of other tenants")
    return f"the pods of {listing(names, 3)}"


def _spread(tally: Tally, nodes: Sequence[Node], eligible: Sequence[Node]) -> tuple[str, str]:
    rule, noun = tally.rule, level(tally.rule.key)
    fewest, domain = min((tally.counts[n.labels[rule.key]], n.labels[rule.key]) for n in nodes)
    message = f"its topology spread (maxSkew {rule.max_skew}) allows no more in {noun} {domain}"
    message += f", which has {count(fewest, 'matching pod')}"
    if fewest - tally.lowest < rule.max_skew:
        message += " and more about to start"
    if tally.lacks_domains:
        return f"{message}: {_too_few(rule, len(tally.counts))}", _fewer(len(tally.counts))
    behind = sorted(each for each, pods in tally.counts.items() if pods == tally.lowest)
    usable = {node.labels.get(rule.key) for node in eligible}
    if unusable := [each for each in behind if each not in usable]:
        message += f" while {noun} {unusable[0]}, where it can never run, has {tally.lowest}"
        return message, _UNUSABLE_DOMAIN
    return f"{message} while {noun} {behind[0]} has {tally.lowest}", _STEPS[Relation.SPREAD]

"""What becomes of an earlier answer when reads fail."""

from gputriage.model.cluster_result import ClusterResult, PoolResult
from gputriage.model.reasons import NEEDS_A_PERSON, Reason, Verdict
from gputriage.model.status import Answer, Diagnosis
from gputriage.model.watch_result import WatchResult
from gputriage.rules.pools.judge import headline, worst_first

# The asker has no right to the earlier pools, or did not mean them.
_FORGET_POOLS = (Reason.ACCESS_DENIED, Reason.POOL_NOT_FOUND)


def reads_are_failing(diagnosis: Diagnosis) -> bool:
    if diagnosis.verdict is Verdict.UNKNOWN:
        return diagnosis.reason not in NEEDS_A_PERSON
    pools = diagnosis.cluster.pools if diagnosis.cluster else []
    return any(pool.verdict is Verdict.UNKNOWN for pool in pools)


def hold(earlier: Answer, diagnosis: Diagnosis) -> Answer:
    """The earlier answer, for whatever could not be read now, with the new gaps."""
    if diagnosis.cluster is None or earlier.cluster is None:
        return earlier.model_copy(update={"gaps": diagnosis.gaps})

    # What was read now stands: one unreadable pool must not hide that another became stuck.
    unknown = {pool.name for pool in diagnosis.cluster.pools if pool.verdict is Verdict.UNKNOWN}
    held = {pool.name: pool for pool in earlier.cluster.pools if pool.name in unknown}
    pools = worst_first(held.get(pool.name, pool) for pool in diagnosis.cluster.pools)
    subjects = {f"pool/{name}" for name in held}
    findings = [f for f in diagnosis.findings if f.subject not in subjects]
    findings += [f for f in earlier.findings if f.subject in subjects]
    rank = {f"pool/{pool.name}": index for index, pool in enumerate(pools)}
    findings.sort(key=lambda f: len(rank) if f.severity == "Info" else rank.get(f.subject, 0))
    verdict, reason, summary = headline(pools, diagnosis.gaps)
    return diagnosis.model_copy(
        update={
            "verdict": verdict,
            "reason": reason,
            "summary": summary,
            "as_of": earlier.as_of if held else diagnosis.as_of,
            "cluster": diagnosis.cluster.model_copy(update={"pools": pools}),
            "findings": findings,
        }
    )


def keep_names(earlier: Answer, diagnosis: Diagnosis) -> Diagnosis:
    """In an outage, known pools stay as UNKNOWN and known problems stay as they are.

    The pools' series then do not vanish, and the problems are not announced again afterwards.
    """
    if diagnosis.cluster or diagnosis.watch or diagnosis.reason in _FORGET_POOLS:
        return diagnosis
    if watch := earlier.watch:
        known = WatchResult(problems=watch.problems, problem_counts=watch.problem_counts)
        return diagnosis.model_copy(update={"watch": known})
    if not earlier.cluster:
        return diagnosis
    pools = [
        PoolResult(
            name=pool.name,
            verdict=Verdict.UNKNOWN,
            reason=Reason(diagnosis.reason),
            message=f"{pool.name} could not be read",
        )
        for pool in earlier.cluster.pools
    ]
    cluster = ClusterResult(id=earlier.cluster.id, name=earlier.cluster.name, pools=pools)
    return diagnosis.model_copy(update={"cluster": cluster})

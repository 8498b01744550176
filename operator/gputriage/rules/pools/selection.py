"""Which workloads to inspect next. Each costs a call, so they are chosen in rounds."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, zip_longest

from gputriage.model.cluster_evidence import Inspection
from gputriage.rules.pools.pending import Classification, classify
from gputriage.rules.pools.survey import Survey, Waiting

# More suspects than this make a pool no more stuck.
_ENOUGH_SUSPECTS = 50
_ROUND_SIZE = 64


@dataclass(frozen=True, slots=True)
class Inspected:
    inspection: Inspection
    classification: Classification

    @classmethod
    def of(cls, waiting: Waiting, inspection: Inspection) -> "Inspected":
        return cls(inspection, classify(waiting, inspection))


def candidates(survey: Survey) -> list[Waiting]:
    """Every workload that a run may inspect: those that fit, then each pool's oldest."""
    fitting = _take_turns([pool.fitting for pool in survey.pools.values()])
    return _unique(fitting + _samples(survey))


def next_round(survey: Survey, done: Mapping[str, Inspected]) -> list[Waiting]:
    """Most urgent first, and pool by pool, so that a busy pool cannot hide another's fault."""
    to_confirm, unsettled, settled = [], [], []
    for name, pool in survey.pools.items():
        fitting = pool.fitting
        unread = [waiting for waiting in fitting if waiting.id not in done]
        suspects = [w for w in fitting if w.id in done and done[w.id].classification.accuses(name)]
        if suspects and all(done[waiting.id].inspection.remembered for waiting in suspects):
            to_confirm.append(suspects[0])
        elif suspects:
            settled.append(unread[: max(0, _ENOUGH_SUSPECTS - len(suspects))])
        else:
            unsettled.append(unread)
    urgent = to_confirm + _take_turns(unsettled)[:_ROUND_SIZE]
    samples = [waiting for waiting in _samples(survey) if waiting.id not in done]
    if len(urgent) >= _ROUND_SIZE:
        return _unique(urgent)
    return _unique(urgent + (samples or _take_turns(settled))[:_ROUND_SIZE])


def _samples(survey: Survey) -> list[Waiting]:
    queues = [pool.overdue for pool in survey.pools.values()] + [survey.homeless]
    return _take_turns([queue[: survey.target.pending_sample] for queue in queues])


def _take_turns(queues: list[list[Waiting]]) -> list[Waiting]:
    return [waiting for waiting in chain.from_iterable(zip_longest(*queues)) if waiting]


def _unique(queue: list[Waiting]) -> list[Waiting]:
    return list({waiting.id: waiting for waiting in queue}.values())

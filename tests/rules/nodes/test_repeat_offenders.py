"""A simulation of 1,000 nodes for 28 days, with ten bad nodes planted."""

import random
from datetime import UTC, datetime

import pytest

from gputriage.evidence.node_health import JobRun
from gputriage.rules.nodes.in_jobs import Failure, JobRecord

NOW = datetime(2026, 1, 1, tzinfo=UTC)
NODES = [f"n{number}" for number in range(1000)]
DAYS, BAD_NODES = 28, 10
# Failures a node-day in two of Meta's clusters (arXiv 2410.21680).
PUBLISHED_RATES = (6.50e-3, 2.34e-3)
# These are assumed. A tenth of users' errors show no cause, and land on the job's first node.
TIMES_WORSE, USER_ERRORS, UNEXPLAINED = 40, 0.2, 0.1


def simulate(seed, rate):
    chance = random.Random(seed)
    bad = set(chance.sample(NODES, BAD_NODES))
    runs, failures = [], []
    for _ in range(DAYS):
        free = chance.sample(NODES, len(NODES))
        while free:
            nodes = [
                free.pop() for _ in range(min(len(free), chance.choice([1, 1, 1, 2, 4, 8, 32])))
            ]
            name = "".join(chance.choices("aeioulmnrst", k=9))
            broken = [n for n in nodes if chance.random() < rate * (TIMES_WORSE if n in bad else 1)]
            has_failed = bool(broken) or chance.random() < USER_ERRORS
            runs.append(JobRun(name, name, "p", tuple(nodes), has_failed))
            if has_failed:
                category = "Unknown" if broken or chance.random() < UNEXPLAINED else "Runtime"
                failures.append(
                    Failure(name, name, "p", (broken or nodes)[0], category, "X", False, NOW)
                )
    record = JobRecord(failures, runs)
    return bad, {node for node in NODES if record.repeat_offence(node)}


def scores(rate):
    outcomes = [simulate(seed, rate) for seed in range(10)]
    right = sum(len(bad & named) for bad, named in outcomes)
    return right / sum(len(named) for _, named in outcomes), right / (BAD_NODES * len(outcomes))


@pytest.mark.parametrize(
    ("rate", "least_recall"), [(PUBLISHED_RATES[0], 0.7), (PUBLISHED_RATES[1], 0.15)]
)
def test_precision_and_recall(rate, least_recall):
    precision, recall = scores(rate)
    assert precision >= 0.9
    assert recall >= least_recall


def offence(names, peers=50):
    failures = [Failure(name, name, "p", "n0", "Unknown", "X", False, NOW) for name in names]
    runs = [JobRun(f"ok{n}", "ok", "p", (NODES[1 + n % 9],)) for n in range(peers)]
    return JobRecord(failures, runs).repeat_offence("n0")


def test_it_takes_unrelated_jobs_and_peers_to_compare_with():
    message = offence(["bert", "llama", "resnet"]).message
    assert "3 of the 3 jobs" in message
    assert "0 of 50 on the other nodes" in message
    assert offence(["sweep-1", "sweep-2", "sweep-lr3"]) is None
    assert offence(["bert", "llama", "resnet"], peers=0) is None

"""Records outlive the release that wrote them. Each `records-N` folder is one stored format."""

import json
from pathlib import Path

import pytest
import yaml

from gputriage.evidence.base import adapter_of
from gputriage.evidence.records import Day, KeptJob
from gputriage.model import crd
from gputriage.model.record import DiagnosisRecord
from gputriage.records.layout import from_line, lines_of
from gputriage.rules.history.state import Ledger
from tests.released.records import answer
from tests.released.test_release import assert_only_grew, recorded

FORMATS = [Path(__file__).parent / "records-1"]
FACTS = {"Ledger": Ledger, "Day": Day, "Jobs": KeptJob}

pytestmark = pytest.mark.parametrize("folder", FORMATS, ids=lambda path: path.name)


def leaves(value, path=""):
    """Every value in it, by its path."""
    if isinstance(value, dict | list):
        children = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, each in children for k, v in leaves(each, f"{path}/{key}").items()}
    return {path: value}


def without_sentences(found):
    """A later release may reword them."""
    return {path: value for path, value in leaves(found).items() if " " not in str(value)}


def assert_holds(new, old):
    assert {path: new.get(path) for path in old} == old


def test_the_crd_of_records_only_grows(folder):
    old = recorded(folder, "diagnosisrecords")
    new = yaml.safe_load(crd.definitions()["diagnosisrecords.yaml"])
    schemas = (each["spec"]["versions"][0]["schema"]["openAPIV3Schema"] for each in (old, new))
    assert_only_grew(*schemas, "diagnosisrecords")


def test_every_record_opens_whole(folder):
    facts = []
    for stored in recorded(folder, "stored"):
        record = DiagnosisRecord.model_validate(stored)
        assert_holds(leaves(record.spec.to_json()), leaves(stored["spec"]))
        kind = FACTS[record.spec.type]
        for line in lines_of(record):
            facts.append(from_line(line, kind, record))
            opened = adapter_of(kind).dump_json(facts[-1])
            assert_holds(leaves(json.loads(opened)), leaves(json.loads(line)))
    assert {type(each) for each in facts} == set(FACTS.values())
    assert any(each.incidents for each in facts if isinstance(each, Day))


async def test_the_records_give_the_same_answers(folder):
    stored = recorded(folder, "stored")
    for asked in recorded(folder, "answers"):
        today = await answer(stored, asked["at"], asked["asker"], asked["spec"])
        assert_holds(leaves(today), without_sentences(asked["answer"]))
        # The tenant has no grant of logs.
        quote = "Tried to allocate"
        assert (quote in str(today)) is (quote in str(asked["answer"]))

"""A question's flags and help come from its own types."""

import json
import subprocess
import sys
from typing import Annotated

import pytest
from pydantic import Field

from gputriage.cli.asking.inquiry import Inquiry
from gputriage.cli.asking.settings import value_of
from gputriage.cli.exits import CommandError
from gputriage.model.flags import Flag
from gputriage.model.request import Target
from gputriage.questions.words import Words
from hack.question_options import question_options


class SizedTarget(Target):
    gpus: Annotated[int | None, Flag("GPUs for each pod.")] = Field(default=None, ge=0)
    pods: Annotated[int, Flag("How many pods.")] = Field(default=1, ge=1)
    pool: Annotated[str, Flag("Only this pool.")] = ""
    project: str = ""


class Sized:
    target_type, thresholds = SizedTarget, ()
    usage, description, words = "size", "Whether it would run.", ("size",)


def spec_of(words, **settings):
    (request, *_) = Inquiry(words, settings=settings).requests("default", "nlp", (), is_native=True)
    return request.spec


def test_plain_numbers_and_strings_become_flags():
    assert json.loads(question_options([Sized])) == {
        "questions": {"size": "Whether it would run."},
        "flags": {
            "gpus": {"metavar": "N", "help": "GPUs for each pod. For size only."},
            "pods": {"metavar": "N", "help": "How many pods. For size, the default is 1."},
            "pool": {"metavar": "NAME", "help": "Only this pool. For size only."},
        },
    }
    fields = SizedTarget.model_fields
    assert value_of("gpus", fields["gpus"], "8") == 8
    assert value_of("pool", fields["pool"], "7d") == "7d"
    with pytest.raises(CommandError, match="--pods must be greater than or equal to 1"):
        value_of("pods", fields["pods"], "0")
    with pytest.raises(CommandError, match="--gpus must be a valid integer"):
        value_of("gpus", fields["gpus"], "many")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("7d", "168h"), ("1d12h", "36h"), ("0.5d", "12h"), ("10d30m", "240h30m"), ("90s", "90s")],
)
def test_days_are_sent_as_hours(typed, stored):
    assert spec_of(Words("nodes"), since=typed).nodes.since == stored
    assert spec_of(Words("jobs"), since=typed).watch.since == stored
    assert spec_of(Words("usage"), window=typed).usage.window == stored


@pytest.mark.parametrize("typed", ["7", "d", "7days", "-1d", "3651d", "1h1d", ""])
@pytest.mark.parametrize("question", ["nodes", "usage"])
def test_a_bad_duration_is_refused_whether_or_not_the_question_takes_it(question, typed):
    with pytest.raises(CommandError, match="--since must be a duration such as 90s"):
        Inquiry(Words(question), settings={"since": typed})


def test_a_choice_is_taken_in_any_case_and_a_wrong_one_lists_the_others():
    assert spec_of(Words("job", "a"), scenario="fAILURE").job.scenario == "Failure"
    with pytest.raises(CommandError, match="--scenario must be 'Auto', 'Queuing'"):
        spec_of(Words("job", "a"), scenario="hang")


def test_the_help_has_the_questions_flags_and_does_not_import_them():
    command = [sys.executable, "-X", "importtime", "-m", "gputriage", "ask", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--window DURATION" in done.stdout
    assert "nodes, or node/NAME" in done.stdout
    assert "gputriage.model" not in done.stderr

"""The flags and the help that `kubectl triage` takes from the questions."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from gputriage.cli.asking.settings import value_type
from gputriage.model.base import Duration
from gputriage.model.flags import flag_name, flagged_fields
from gputriage.questions.base import Question
from gputriage.registry import QUESTIONS

_METAVARS = {Duration: "DURATION", int: "N", float: "N"}


def question_options(questions: Sequence[Question[Any, Any]] = QUESTIONS) -> str:
    by_flag = defaultdict(list)
    for question in questions:
        for name in flagged_fields(question.target_type):
            by_flag[name].append(question)
    options = {
        "questions": {each.usage: each.description for each in questions},
        "flags": {name: _flag(name, takers) for name, takers in by_flag.items()},
    }
    return json.dumps(options, indent=2) + "\n"


def _flag(name: str, takers: Sequence[Question[Any, Any]]) -> dict[str, str]:
    meanings = set()
    words_by_default = defaultdict(list)
    for question in takers:
        field, flag = flagged_fields(question.target_type)[name]
        meanings.add((_METAVARS.get(value_type(field), "NAME"), flag.help))
        default = flag.when_absent if field.default is None else str(field.default)
        if name in question.thresholds:
            default = f"{default} unless a periodic check sets another"
        word = question.words[0]
        words_by_default[default].append(f"{word}NAME" if word.endswith("/") else word)
    if len(meanings) > 1:
        raise ValueError(f"the questions that take {flag_name(name)} differ in its type or help")
    ((metavar, meaning),) = meanings
    uses = [
        f"For {' and '.join(words)}" + (f", the default is {default}." if default else " only.")
        for default, words in words_by_default.items()
    ]
    return {"metavar": metavar, "help": " ".join([meaning, *uses])}

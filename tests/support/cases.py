import json
from pathlib import Path

import pytest


def cases(name):
    lines = (Path(__file__).parent.parent / "cases" / name).read_text("utf-8").splitlines()
    return [pytest.param(case, id=case["id"]) for case in map(json.loads, lines)]

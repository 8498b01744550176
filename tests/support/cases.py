import json
from pathlib import Path

ROOT = Path(__file__).parents[2]


def load(name):
    """The rows of tests/cases/NAME.jsonl."""
    rows = (ROOT / "tests" / "cases" / f"{name}.jsonl").read_bytes().splitlines()
    return [json.loads(row) for row in rows]

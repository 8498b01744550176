"""Each alert's steps, from docs/metrics.md, so that an alert carries them wherever it goes."""

import re
from pathlib import Path

from hack.yaml_text import generated_yaml

_PAGE = Path(__file__).parent.parent / "docs" / "metrics.md"


def runbooks() -> str:
    section = _PAGE.read_text("utf-8").partition("\n## Runbooks\n")[2]
    # Its links are relative, and lead nowhere from an alert.
    plain = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", section)
    parts = (part.partition("\n") for part in plain.split("\n### ")[1:])
    return generated_yaml("docs/metrics.md", {alert: steps.strip() for alert, _, steps in parts})

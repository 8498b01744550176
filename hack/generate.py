"""Writes the files that are derived from the source. A test fails when they drift."""

from pathlib import Path

from gputriage.model import crd

ROOT = Path(__file__).parent.parent


def generated() -> dict[Path, str]:
    return {ROOT / "crds" / name: text for name, text in crd.definitions().items()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

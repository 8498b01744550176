"""Checks a release's tag, and packages the chart so that it runs the released image."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

import yaml

import gputriage
from hack.helm import CHART, helm

# With the comment above it, which tells those who have only the source to build an image.
_REPOSITORY = re.compile(r"^(?:#.*\n)*image:\n  repository: .*$", re.MULTILINE)


class ReleaseError(Exception):
    pass


def check_tag(tag: str, chart: Path = CHART) -> None:
    # Python and Helm spell pre-releases differently, and one version has to serve both.
    if not re.fullmatch(r"v\d+\.\d+\.\d+", tag):
        raise ReleaseError(f"a release's tag looks like v1.2.3, and {tag!r} does not")
    described = yaml.safe_load((chart / "Chart.yaml").read_text("utf-8"))
    versions = {
        "the package's version": gputriage.__version__,
        "the chart's version": described["version"],
        "the chart's appVersion": described["appVersion"],
    }
    if wrong := [f"{what} is {found}" for what, found in versions.items() if f"v{found}" != tag]:
        raise ReleaseError(f"the tag is {tag}, but {', and '.join(wrong)}")


def package_chart(repository: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="gputriage-") as scratch:
        chart = shutil.copytree(CHART, Path(scratch, CHART.name))
        values = chart / "values.yaml"
        text, count = _REPOSITORY.subn(
            f"image:\n  repository: {repository}", values.read_text("utf-8")
        )
        if count != 1:
            raise ReleaseError("in values.yaml, `repository` must be the first line under `image`")
        values.write_text(text, "utf-8")
        helm("package", chart, "--destination", folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check").add_argument("tag")
    chart = commands.add_parser("chart")
    chart.add_argument("repository")
    chart.add_argument("folder", type=Path)
    given = parser.parse_args()
    try:
        if given.command == "check":
            check_tag(given.tag)
        else:
            package_chart(given.repository, given.folder)
    except ReleaseError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

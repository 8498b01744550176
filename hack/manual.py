"""`make manual`: runs the commands in the manual, and writes what they print under them.

Arguments name single pages. Output that differs only in its times is left as it is.
"""

import sys

from hack.cluster import ROOT
from tests.manual.staging import STAGES, current_text, terminal_on


def main(wanted: list[str]) -> None:
    staged = [page for stage in STAGES.values() for page in stage.PAGES]
    if unknown := [page for page in wanted if page not in staged]:
        sys.exit(f"No file in tests/manual/stages lists {', '.join(unknown)}.")
    for name, stage in STAGES.items():
        if chosen := [page for page in stage.PAGES if page in (wanted or staged)]:
            with terminal_on(name) as terminal:
                for page in chosen:
                    (ROOT / page).write_text(current_text(page, terminal), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])

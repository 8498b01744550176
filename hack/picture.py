"""`make picture`: runs the README's commands, and writes what they print there and as a picture."""

import io

from rich.console import Console
from rich.text import Text

from tests.support.readme import PICTURE, README, SHOWN, shown
from tests.support.showcase import showcase, typed

# Rich's own template draws a window, and fetches a font.
_SVG = """\
<svg viewBox="0 0 {terminal_width} {terminal_height}" xmlns="http://www.w3.org/2000/svg">
<style>
text {{ font-family: monospace; font-size: {char_height}px; }}
{styles}
</style>
<defs>{lines}</defs>
<rect width="100%" height="100%" rx="8" fill="#292929"/>
<g transform="translate(12, 12) scale(0.98)">{matrix}</g>
</svg>
"""
_TERMINAL = {"FORCE_COLOR": "1", "COLUMNS": "100"}


def picture(answers: dict[str, str]) -> str:
    console = Console(file=io.StringIO(), record=True, width=101)
    for command, answer in answers.items():
        console.print(Text(f"$ {command}", "bold cyan"))
        console.print(Text.from_ansi(answer.rstrip() + "\n"), soft_wrap=True)
    return console.export_svg(code_format=_SVG, unique_id="a")


if __name__ == "__main__":
    with showcase() as cluster:
        answers = {line: typed(line, cluster.kubeconfig, **_TERMINAL).stdout for line in shown()}
    plain = {line: Text.from_ansi(answer).plain.rstrip() for line, answer in answers.items()}
    text = SHOWN.sub(lambda found: f"$ {found[1]}\n{plain[found[1]]}\n", README.read_text("utf-8"))
    README.write_text(text, "utf-8")
    PICTURE.write_text(picture({k: v for k, v in answers.items() if "job/" in k}), "utf-8")

"""`make picture`: takes the README's picture of the demo's week, and writes the text in the manual.

It needs Chromium on PATH.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hack import demo
from hack.cluster import ROOT, Cluster, loopback_cluster

_PICTURE = ROOT / "docs/history.png"
_MANUAL = ROOT / "docs/history.md"
_FIRST_ANSWER = re.compile(r"(?<=```text\n).*?(?=```)", re.DOTALL)
# The top of the page: its headline and its first two charts.
_WIDTH, _HEIGHT = 1000, 825
_OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


def _answer(cluster: Cluster, output: str) -> str:
    command = [sys.executable, "-m", "gputriage", "ask", "history", "-A", "-o", output]
    env = os.environ | {"KUBECONFIG": str(cluster.kubeconfig), "COLUMNS": "130"}
    return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def _photograph(chromium: str, html: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "history.html")
        page.write_text(html, "utf-8")
        flags = ["--headless", "--disable-gpu", "--no-first-run", "--hide-scrollbars", *_OFFLINE]
        flags += [f"--user-data-dir={folder}/profile", f"--window-size={_WIDTH},{_HEIGHT}"]
        if os.geteuid() == 0:
            # Chromium does not start as root otherwise.
            flags.append("--no-sandbox")
        subprocess.run([chromium, *flags, f"--screenshot={_PICTURE}", page.as_uri()], check=True)


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        sys.exit("The picture of a page needs chromium on PATH.")
    os.chdir(ROOT)
    with loopback_cluster() as cluster, demo.running_on(cluster):
        cluster.kubectl("apply", "-f", "examples/cluster-health.yaml")
        demo.wait_for_the_week(cluster)
        html, text = _answer(cluster, "html"), _answer(cluster, "text")
    _photograph(chromium, html)
    manual = _FIRST_ANSWER.sub(lambda _: text, _MANUAL.read_text("utf-8"), count=1)
    _MANUAL.write_text(manual, "utf-8")


if __name__ == "__main__":
    main()

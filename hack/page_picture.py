"""`make picture`: takes the README's picture of the demo's week.

It needs Chromium on PATH.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hack import demo
from hack.cluster import ROOT, Cluster, loopback_cluster

_PICTURE = ROOT / "docs/history.png"
# The top of the page: its headline and its first two charts.
_WIDTH, _HEIGHT = 1000, 825
_OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


def _page(cluster: Cluster) -> str:
    command = [sys.executable, "-m", "gputriage", "ask", "history", "-A", "-o", "html"]
    env = os.environ | {"KUBECONFIG": str(cluster.kubeconfig)}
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
        html = _page(cluster)
    _photograph(chromium, html)


if __name__ == "__main__":
    main()

"""Writes the files that are derived from the source. A test fails when they drift."""

from pathlib import Path

from gputriage.model import crd
from hack.argocd import ARGOCD, argocd_files
from hack.chart import chart_files
from hack.dashboard import dashboard
from hack.deploy import deploy_files
from hack.gpu_signal_docs import gpu_signals_page
from hack.helm import CHART
from hack.question_options import question_options
from hack.reference_docs import reference_page
from hack.runbooks import runbooks
from hack.signature_docs import signatures_page

ROOT = Path(__file__).parent.parent


def generated() -> dict[Path, str]:
    definitions = crd.definitions()
    chart = chart_files(definitions) | {
        "files/dashboard.json": dashboard(),
        "files/runbooks.yaml": runbooks(),
    }
    folders = {
        ROOT / "crds": definitions,
        CHART: chart,
        ROOT / "deploy": deploy_files(definitions, chart),
        ARGOCD: argocd_files(),
        ROOT / "operator/gputriage/cli/commands": {"question_options.json": question_options()},
        ROOT / "docs/reference": {
            "fields.md": reference_page(definitions),
            "gpu-signals.md": gpu_signals_page(),
            "signatures.md": signatures_page(),
        },
    }
    return {
        folder / name: text for folder, files in folders.items() for name, text in files.items()
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

"""Finds the programs that the demo and the tests run, and fetches the missing ones into .tools."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLS = Path(__file__).parent.parent / ".tools"
CLUSTER_PROGRAMS = ("etcd", "kube-apiserver", "kubectl")

_CONDA_PREFIX = TOOLS / "env"
_CONDA_PACKAGES = {
    "etcd": "etcd",
    "kube-apiserver": "kubernetes-server=1.34",
    "kube-controller-manager": "kubernetes-server=1.34",
    "kube-scheduler": "kubernetes-server=1.34",
    "kubectl": "kubernetes-client=1.34",
    # Only from 4 on does --wait read conditions as Flux does.
    "helm": "kubernetes-helm=4",
    "prometheus": "prometheus",
    "actionlint": "actionlint",
    "shellcheck": "shellcheck",
}
_DEBIAN_BIN = TOOLS / "debian"
_DEBIAN_PACKAGES = {
    # conda-forge's Prometheus comes without it.
    "promtool": "prometheus",
    "alertmanager": "prometheus-alertmanager",
    "amtool": "prometheus-alertmanager",
    "victoria-metrics": "victoria-metrics",
}
# Debian's build reads its templates from /usr/share, and has no flag for that. Our copy has the
# path made relative, at the same length, and runs where they were unpacked. That needs no root.
_TEMPLATES = "usr/share/prometheus/alertmanager"
_ALERTMANAGER = """\
#!/bin/sh
cd "$(dirname "$0")/alertmanager-root" && exec ./alertmanager "$@"
"""

# Package lists of our own and none of the system's hooks: this needs no root and changes nothing.
_APT_SETTINGS = """\
Dir::State::Lists "{folder}/lists";
Dir::Cache "{folder}/cache";
Acquire::Languages "none";
Acquire::Retries "1";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


class MissingToolError(Exception):
    pass


def find(name: str) -> str | None:
    for folder in (_CONDA_PREFIX / "bin", _DEBIAN_BIN, None):
        if path := shutil.which(name, path=folder):
            return path
    return None


def program(name: str) -> str:
    if path := find(name):
        return path
    raise MissingToolError(f"{name} is missing; run `make tools`")


def conda() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def fetch(names: tuple[str, ...] = (*_CONDA_PACKAGES, *_DEBIAN_PACKAGES)) -> None:
    if wanted := [name for name in names if name in _CONDA_PACKAGES and _needs_conda(name)]:
        _fetch_from_conda(wanted)
    if wanted := [name for name in names if name in _DEBIAN_PACKAGES and not find(name)]:
        _fetch_from_debian(wanted)


def _needs_conda(name: str) -> bool:
    """The tests depend on these versions, so PATH serves only where they cannot be fetched."""
    return not (shutil.which(name, path=_CONDA_PREFIX / "bin") if conda() else find(name))


def _fetch_from_conda(names: list[str]) -> None:
    installer = conda()
    if installer is None:
        raise MissingToolError(
            f"{', '.join(names)} cannot be fetched: install micromamba, mamba or conda"
        )
    packages = sorted({_CONDA_PACKAGES[name] for name in names})
    print(f"Fetching {', '.join(packages)} from conda-forge into .tools", file=sys.stderr)
    action = "install" if (_CONDA_PREFIX / "conda-meta").exists() else "create"
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([installer, action, "--prefix", _CONDA_PREFIX, *options, *packages], check=True)


def _fetch_from_debian(names: list[str]) -> None:
    advice = f"put {' and '.join(names)} on PATH; their projects publish builds"
    if not (shutil.which("apt-get") and shutil.which("dpkg")):
        raise MissingToolError(f"this system has no apt-get and dpkg to fetch with, so {advice}")
    packages = sorted({_DEBIAN_PACKAGES[name] for name in names})
    print(f"Unpacking {', '.join(names)} from apt into .tools", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="gputriage-") as scratch:
        folder = Path(scratch)
        for part in ("lists/partial", "cache/archives/partial"):
            (folder / part).mkdir(parents=True)
        (folder / "apt.conf").write_text(_APT_SETTINGS.format(folder=folder))
        said = ""
        # An update may fail for an unrelated source and still list what we need.
        for action in (["update"], ["download", *packages]):
            command = ["apt-get", "--quiet=2", "--config-file", "apt.conf", *action]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            said += done.stderr
        if done.returncode:
            raise MissingToolError(f"apt-get download failed, so {advice}\n{said.strip()}")
        for archive in folder.glob("*.deb"):
            subprocess.run(["dpkg", "-x", archive, folder / "root"], check=True)
        _DEBIAN_BIN.mkdir(parents=True, exist_ok=True)
        for name in names:
            if name == "alertmanager":
                _keep_alertmanager(folder / "root")
            else:
                shutil.copy(folder / "root/usr/bin" / name, _DEBIAN_BIN / name)


def _keep_alertmanager(unpacked: Path) -> None:
    root = _DEBIAN_BIN / "alertmanager-root"
    shutil.copytree(unpacked / _TEMPLATES, root / _TEMPLATES, dirs_exist_ok=True)
    program = (unpacked / "usr/bin/prometheus-alertmanager").read_bytes()
    (root / "alertmanager").write_bytes(
        program.replace(f"/{_TEMPLATES}".encode(), f"{_TEMPLATES}/".encode())
    )
    (root / "alertmanager").chmod(0o755)
    launcher = _DEBIAN_BIN / "alertmanager"
    launcher.write_text(_ALERTMANAGER)
    launcher.chmod(0o755)


if __name__ == "__main__":
    try:
        fetch()
    except MissingToolError as error:
        sys.exit(f"error: {error}")

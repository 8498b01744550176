"""Finds the programs that the demo and the tests run, and fetches them from conda-forge."""

import shutil
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parent.parent / ".tools"
CLUSTER_PROGRAMS = ("etcd", "kube-apiserver", "kubectl")

_PREFIX = TOOLS / "env"
_PACKAGES = {
    "etcd": "etcd",
    "kube-apiserver": "kubernetes-server=1.34",
    "kube-scheduler": "kubernetes-server=1.34",
    "kubectl": "kubernetes-client=1.34",
}


class MissingToolError(Exception):
    pass


def find(name: str) -> str | None:
    return shutil.which(name, path=_PREFIX / "bin") or shutil.which(name)


def program(name: str) -> str:
    if path := find(name):
        return path
    raise MissingToolError(f"{name} is missing; run `make tools`")


def conda() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def fetch(names: tuple[str, ...] = tuple(_PACKAGES)) -> None:
    missing = [name for name in names if not find(name)]
    if not missing:
        return
    installer = conda()
    if installer is None:
        raise MissingToolError(
            f"{', '.join(missing)} cannot be fetched: install micromamba, mamba or conda"
        )
    packages = sorted({_PACKAGES[name] for name in missing})
    print(f"Fetching {', '.join(packages)} from conda-forge into .tools", file=sys.stderr)
    action = "install" if (_PREFIX / "conda-meta").exists() else "create"
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([installer, action, "--prefix", _PREFIX, *options, *packages], check=True)


if __name__ == "__main__":
    try:
        fetch()
    except MissingToolError as error:
        sys.exit(f"error: {error}")

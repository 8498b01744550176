"""A throw-away Kubernetes API: etcd and kube-apiserver on loopback, or a kind cluster."""

import contextlib
import json
import secrets
import ssl
import subprocess
import tempfile
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any

import trustme
import urllib3
import yaml

from hack.processes import LOOPBACK, Process, eventually, fetch_text, free_port
from hack.tools import program

ROOT = Path(__file__).parent.parent


class KubectlError(AssertionError):
    pass


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kubeconfig = folder / "admin.kubeconfig"

    def kubectl(self, *arguments: str | Path, stdin: str | None = None) -> str:
        private = ["--kubeconfig", self.kubeconfig, "--cache-dir", self.folder / "cache"]
        command = [program("kubectl"), *private, *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
        if done.returncode:
            raise KubectlError(done.stderr.strip())
        return done.stdout

    def apply(self, *objects: Any, namespace: str = "default") -> None:
        self.kubectl("apply", "-n", namespace, "-f", "-", stdin=yaml.safe_dump_all(objects))

    def get(self, *arguments: str) -> Any:
        return json.loads(self.kubectl("get", *arguments, "-o", "json"))

    def fetch(self, path: str) -> str:
        return self.kubectl("get", "--raw", path)

    def install_crds(self) -> None:
        self.kubectl("apply", "-f", ROOT / "crds")
        eventually(lambda: self.kubectl("wait", "--for=condition=Established", "-f", ROOT / "crds"))

    def kubeconfig_for(self, name: str, user: dict[str, Any], server: str | None = None) -> Path:
        config = yaml.safe_load(self.kubeconfig.read_text())
        config["users"][0]["user"] = user
        if server:
            config["clusters"][0]["cluster"]["server"] = server
        path = self.folder / f"{name}.kubeconfig"
        path.write_text(json.dumps(config))
        return path


class LoopbackCluster(Cluster):
    """No controllers run here, so nothing collects garbage or makes pods of a Deployment."""

    def __init__(self, folder: Path, stack: contextlib.ExitStack) -> None:
        super().__init__(folder)
        self._stack = stack
        self.port = free_port()
        self.server = f"https://{LOOPBACK}:{self.port}"
        self.etcd = f"http://{LOOPBACK}:{free_port()}"
        self.token = secrets.token_hex(16)
        self.authority = trustme.CA()
        self.tls = ssl.create_default_context()
        self.authority.configure_trust(self.tls)
        # Connections stay open, because a handshake costs far more than the call that follows it.
        pool = urllib3.HTTPSConnectionPool(
            LOOPBACK, self.port, maxsize=8, retries=False, ssl_context=self.tls
        )
        self._pool = stack.enter_context(pool)
        self._write_credentials()
        self._start_etcd()
        self.start_api_server()

    def _write_credentials(self) -> None:
        self.authority.cert_pem.write_to_path(self.folder / "ca.pem")
        serving = self.authority.issue_cert(LOOPBACK)
        serving.cert_chain_pems[0].write_to_path(self.folder / "serving.pem")
        serving.private_key_pem.write_to_path(self.folder / "serving.key")
        (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        address = {"server": self.server, "certificate-authority": str(self.folder / "ca.pem")}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": address}],
            "users": [{"name": "local", "user": {"token": self.token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
            "current-context": "local",
        }
        self.kubeconfig.write_text(json.dumps(config))

    def start(self, name: str, flags: dict[str, object]) -> Process:
        command = [program(name), *(f"--{flag}={value}" for flag, value in flags.items())]
        return self._stack.enter_context(Process(command, self.folder / f"{name}.log"))

    def _start_etcd(self) -> None:
        peer = f"http://{LOOPBACK}:{free_port()}"
        flags: dict[str, object] = {
            "data-dir": self.folder / "etcd",
            "unsafe-no-fsync": "true",
            "listen-client-urls": self.etcd,
            "advertise-client-urls": self.etcd,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        self.start("etcd", flags).wait_until(lambda: fetch_text(f"{self.etcd}/health"))

    def start_api_server(self) -> None:
        """Also after `api_server.kill()`, with the same address and data."""
        key = self.folder / "serving.key"
        flags: dict[str, object] = {
            "etcd-servers": self.etcd,
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            "secure-port": self.port,
            "endpoint-reconciler-type": "none",
            "tls-cert-file": self.folder / "serving.pem",
            "tls-private-key-file": key,
            "client-ca-file": self.folder / "ca.pem",
            "token-auth-file": self.folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://kubernetes.default.svc",
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
            "service-cluster-ip-range": "10.0.0.0/24",
            # Without it, the server drops the counters of partitionable devices.
            "feature-gates": "DRAPartitionableDevices=true",
            # Each waits for the work of a controller.
            "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition",
        }
        self.api_server = self.start("kube-apiserver", flags)
        for path in ("/readyz", "/api/v1/namespaces/default"):
            self.api_server.wait_until(lambda path=path: self.fetch(path))  # type: ignore[misc]

    def fetch(self, path: str) -> str:
        """Without kubectl, whose start takes a tenth of a second: tests poll with this."""
        return self.call("GET", path).data.decode()

    def call(
        self, method: str, path: str, body: Any = None, *, stream: bool = False
    ) -> urllib3.BaseHTTPResponse:
        """As the administrator. A refusal fails with the server's words."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        data = json.dumps(body).encode() if body else None
        # A watch may be silent for as long as it likes.
        timeout = None if stream else 120
        try:
            reply = self._pool.urlopen(
                method, path, data, headers, timeout=timeout, preload_content=not stream
            )
        except urllib3.exceptions.HTTPError as error:
            raise ConnectionError(error) from error
        if reply.status >= HTTPStatus.BAD_REQUEST:
            raise AssertionError(reply.data.decode())
        return reply


@contextlib.contextmanager
def loopback_cluster() -> Iterator[LoopbackCluster]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gputriage-")))
        yield LoopbackCluster(folder, stack)


@contextlib.contextmanager
def kind_cluster() -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory(prefix="gputriage-") as folder:
        cluster = Cluster(Path(folder))
        which = ["--name", f"gputriage-{secrets.token_hex(3)}", "--kubeconfig", cluster.kubeconfig]
        try:
            subprocess.run([program("kind"), "create", "cluster", *which], check=True)
            yield cluster
        finally:
            subprocess.run([program("kind"), "delete", "cluster", *which], check=False)

"""Questions as they are typed after `kubectl triage`."""

import shlex
from dataclasses import dataclass

PLUGIN = "kubectl triage"
DEFAULT_BACKEND = "default"


@dataclass(frozen=True)
class Words:
    """TYPE/NAME, where either may be empty."""

    kind: str = ""
    name: str = ""

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}" if self.name else self.kind


@dataclass(frozen=True)
class Commands:
    """Spells the questions that a user can put to one backend next."""

    backend: str = DEFAULT_BACKEND
    # As in Platform.
    is_native: bool = False

    def about_job(self, job_id: str, name: str, project: str | None) -> str:
        if self.is_native:
            namespace, _, typed_name = job_id.partition("/")
            arguments = [typed_name, "-n", namespace]
        else:
            arguments = [f"job/{name or job_id}", *(["--project", project] if project else [])]
        return self._typed(arguments)

    def about_node(self, name: str) -> str:
        return self._typed([f"node/{name}"])

    def _typed(self, arguments: list[str]) -> str:
        if self.backend != DEFAULT_BACKEND:
            arguments += ["--backend", self.backend]
        return f"{PLUGIN} {shlex.join(arguments)}"

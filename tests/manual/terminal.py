"""Types a page's commands as its reader would."""

import functools
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from gputriage.cli.main import kubectl_triage, main
from hack.tools import program
from tests.support.forking import Fork

_ENTRIES = {"kubectl triage": kubectl_triage, "gputriage": main}
_PLAIN_COMMAND = re.compile(r"(kubectl triage|gputriage)((?: [-\w ./=:,@]*)?)")
_QUESTION = re.compile(r"\b(kubectl triage|gputriage ask)\b")
_SECONDS = 120


def _start_in(folder, entry):
    os.chdir(folder)
    entry()


@dataclass
class Terminal:
    # The working directory and the home, with the files that the commands name.
    folder: Path
    kubeconfig: Path | None = None
    env: dict[str, str] = field(default_factory=dict)
    # What a page says, such as http://localhost:9090, and what that is in this run.
    stand_ins: dict[str, str] = field(default_factory=dict)
    # Patterns of output that differs between runs, besides those that `pages.py` knows.
    varying: tuple[str, ...] = ()
    # If so, questions wait for it, so that a busy machine does not change who answers.
    has_operator: bool = False
    # The bin folder of another installation, to use instead of forks of this one.
    programs: Path | None = None
    exit_code: int = 0

    def type(self, command):
        """Returns both output streams, as a terminal of 100 columns shows them."""
        command = command.replace("\\\n", " ")
        for shown, real in self.stand_ins.items():
            command = command.replace(shown, real)
        if self.has_operator:
            command = _QUESTION.sub(rf"\1 --wait={_SECONDS // 2}", command)
        plain = _PLAIN_COMMAND.fullmatch(command)
        if plain and self.programs is None:
            printed = self._fork(_ENTRIES[plain[1]], shlex.split(plain[2]))
        else:
            printed = self._shell(command)
        for shown, real in self.stand_ins.items():
            printed = printed.replace(real, shown)
        return printed

    def _environment(self):
        ours = self.programs or Path(sys.executable).parent
        tools = dict.fromkeys(Path(program(name)).parent for name in ("kubectl", "helm"))
        return {
            "PATH": os.pathsep.join(map(str, (ours, *tools, os.defpath))),
            "KUBECONFIG": str(self.kubeconfig or self.folder / "no-kubeconfig"),
            "HOME": str(self.folder),
            "LC_ALL": "C.UTF-8",
            "COLUMNS": "100",
            "ALIBABA_CLOUD_ECS_METADATA_DISABLED": "true",
        } | self.env

    def _fork(self, entry, arguments):
        start = functools.partial(_start_in, self.folder, entry)
        with tempfile.NamedTemporaryFile() as screen:
            fork = Fork(arguments, self._environment(), os.devnull, screen.name, screen.name, start)
            try:
                self.exit_code = fork.wait(_SECONDS)
            finally:
                fork.kill()
            return screen.read().decode()

    def _shell(self, command):
        done = subprocess.run(
            # The first part gives `echo $?` the exit code of the command before.
            ["bash", "-c", f"(exit {self.exit_code}); {command}"],
            cwd=self.folder,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_SECONDS,
        )
        self.exit_code = done.returncode
        return done.stdout.decode()

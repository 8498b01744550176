"""What an asker may see."""

from dataclasses import dataclass

EVERY = "*"


@dataclass(frozen=True, slots=True)
class Grant:
    cluster: bool = False
    projects: frozenset[str] = frozenset()
    # The projects whose log text may be quoted.
    log_projects: frozenset[str] = frozenset()

    def sees(self, project: str) -> bool:
        return EVERY in self.projects or project in self.projects

    def sees_logs(self, project: str) -> bool:
        return EVERY in self.log_projects or project in self.log_projects


EVERYTHING = Grant(True, frozenset({EVERY}), frozenset({EVERY}))

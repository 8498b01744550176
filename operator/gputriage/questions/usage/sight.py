"""Which projects an answer is about, and which it may name."""

from dataclasses import dataclass

from gputriage.model.grant import Grant


@dataclass(frozen=True)
class Sight:
    grant: Grant
    # The one that was asked about, if any.
    project: str = ""

    @property
    def is_whole(self) -> bool:
        return self.grant.cluster or self.grant.sees_every_project

    def may_name(self, project: str) -> bool:
        return self.is_whole or self.grant.sees(project)

    def is_about(self, project: str) -> bool:
        return project == self.project if self.project else self.may_name(project)

    def name_of(self, project: str) -> str:
        return project if self.may_name(project) else "another project"

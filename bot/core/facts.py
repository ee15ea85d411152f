"""The plain facts of a subject, which GitHub owns and the ledger remembers."""

from dataclasses import dataclass
from typing import Literal

from bot.core.actors import Actor
from bot.core.policy.errors import Problem
from bot.core.snapshot import Status


@dataclass(frozen=True, slots=True)
class Facts:
    kind: Literal["pull", "issue"] = "issue"
    number: int = 0
    title: str = ""
    url: str = ""
    author: Actor = Actor("ghost")
    status: Status = "open"
    agent: str | None = None
    """The name of the known coding agent that wrote it."""
    person: str | None = None
    """The person behind it: its author, else an assignee, else whoever filed its issue or labelled it."""
    head_ref: str | None = None
    fork: bool = False
    draft: bool = False
    """A draft whose agent has not asked for a review."""
    stacked_on: int | None = None
    closes: tuple[int, ...] = ()

    @property
    def by_stranger(self) -> bool:
        """A Bot has no access level; one that can push a branch here was installed by the owners."""
        return self.fork if self.author.bot else not self.author.can_write


@dataclass(frozen=True, slots=True)
class BrokenPolicy:
    source: str
    problems: tuple[Problem, ...]

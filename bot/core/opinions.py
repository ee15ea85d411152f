"""What each seat has said, and how far it has got with saying it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.core.actors import Actor
from bot.core.answers import Confidence, PauseCode, VoidCode
from bot.core.evidence import Inputs
from bot.core.findings import Remark


def person_seat(login: str) -> str:
    return f"@{login}"


def is_person_seat(seat: str) -> bool:
    return seat.startswith("@")


@dataclass(frozen=True, slots=True)
class Raised:
    """A remark, and the finding that it was taken to be. A better matcher never rewrites this."""

    finding: str
    remark: Remark
    matched_by: Literal["new", "cited", "place", "wording"] = "new"


@dataclass(frozen=True, slots=True)
class Opinion:
    """One seat's verdict on its inputs."""

    seat: str
    revision: str
    head: str
    inputs: Inputs
    """Empty where we cannot tell what was reviewed, which makes it stale."""
    raised: tuple[Raised, ...] = ()
    finished: bool = True
    """The review is over, so what it does not uphold is fixed."""
    vouches: bool = True
    """It is a pass once none of its blocking findings stands."""
    confidence: Confidence = "high"
    unseen: tuple[str, ...] = ()
    degraded: Literal["approve", "veto"] | None = None
    """Given by `on_seat_failure`, not by the seat."""
    by: Actor | None = None
    """The person or review bot."""
    review: int | None = None


@dataclass(frozen=True, slots=True)
class Attempt:
    number: int
    head: str
    digest: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Setback:
    code: VoidCode | PauseCode
    detail: str = ""
    retry_after: float | None = None


@dataclass(frozen=True, slots=True)
class Sitting:
    """A seat's progress towards an opinion on one set of inputs."""

    inputs: Inputs
    phase: Literal["idle", "running", "failed", "resting"] = "idle"
    skipped: bool = False
    attempt: Attempt | None = None
    """The one in flight."""
    setback: Setback | None = None
    """The latest."""
    voids: int = 0
    outages: int = 0
    paused_since: datetime | None = None
    """Kept while a paused seat tries again, so that trying never extends `wait.paused`."""
    resume_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Approval:
    """A maintainer's `/lapgate approve`."""

    by: str
    revision: str
    head: str
    why: str = ""
    covers_unfinished_checks: bool = False
    """It answered `checks_missing`, so the checks that hang on this head are not waited for again."""
    covers_broken_policy: bool = False

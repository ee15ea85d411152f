"""What the gate can make of a revision."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.events import Event
from bot.core.laps import Causes, Reason
from bot.core.notices import HandoffCause
from bot.core.waits import Need, WaitingOn


@dataclass(frozen=True, slots=True)
class Advance:
    outvoted: tuple[str, ...] = ()
    """Blocking findings that become reported."""


@dataclass(frozen=True, slots=True)
class Fail:
    causes: Causes


@dataclass(frozen=True, slots=True)
class HandBack:
    """Back to the author, without a lap."""

    cause: HandoffCause
    text: str = ""


@dataclass(frozen=True, slots=True)
class Escalate:
    reason: Reason
    needs: tuple[Need, ...] = ()


@dataclass(frozen=True, slots=True)
class Hold:
    """Nothing can be decided yet."""

    on: WaitingOn
    needs: tuple[Need, ...] = ()
    wake: datetime | None = None
    """When something falls due, short of the deadline."""
    until: datetime | None = None
    escalates_as: Reason | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """Record these, then ask the gate again."""

    events: tuple[Event, ...]


Outcome = Advance | Fail | HandBack | Escalate | Hold | Record

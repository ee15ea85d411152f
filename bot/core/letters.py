"""What others put in a subject's inbox, since only its own pass appends to its ledger."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.core.answers import Answer, NoAnswer
from bot.core.snapshot import Status
from bot.core.stages import Stage


@dataclass(frozen=True, slots=True)
class SeatResult:
    attempt: int
    result: Answer | NoAnswer
    kind: Literal["seat_result"] = "seat_result"


@dataclass(frozen=True, slots=True)
class PullNews:
    """From a pull request to an issue that it closes. No stage means that it no longer does."""

    number: int
    status: Status
    stage: Stage | None
    kind: Literal["pull_news"] = "pull_news"


@dataclass(frozen=True, slots=True)
class ButtonPress:
    """A button on our check. GitHub keeps no record of a press, so the webhook is all there is."""

    id: str
    """The delivery's GUID."""
    button: str
    login: str
    bot: bool
    at: datetime
    kind: Literal["button_press"] = "button_press"


Letter = SeatResult | PullNews | ButtonPress

"""What others put in a subject's inbox, since only its own pass appends to its ledger."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.core.answers import Answer, NoAnswer


@dataclass(frozen=True, slots=True)
class SeatResult:
    attempt: int
    result: Answer | NoAnswer
    kind: Literal["seat_result"] = "seat_result"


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


Letter = SeatResult | ButtonPress

"""The ways in which a call ends without a report, and what it has cost by then."""

from dataclasses import dataclass, field

from bot.core.answers import PauseCode, Usage, VoidCode


@dataclass
class Failed(Exception):
    code: VoidCode | PauseCode
    detail: str
    """In our own words: a provider's can hold a key."""
    retry_after: float | None = None


class TooLong(Exception):
    """The provider says that the prompt is past the model's context."""


@dataclass(slots=True)
class Meter:
    """What one review has spent. It outlives any failure."""

    usd_left: float | None = None
    usage: Usage = field(default_factory=Usage)

    def check(self) -> None:
        if self.usd_left is not None and self.usage.usd >= self.usd_left:
            raise Failed("ABORTED", "The budget's limits.usd is spent.")

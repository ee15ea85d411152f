"""The results of model and external seats, held against the attempt that they answer."""

from bot.core import events as e
from bot.core.answers import NoAnswer
from bot.core.evidence import Diff
from bot.core.journal import Journal
from bot.core.ledger import ConvergenceLedger
from bot.core.letters import SeatResult
from bot.core.observe.remarks import identify
from bot.core.opinions import Opinion, Setback


def seat_attempting(state: ConvergenceLedger, attempt: int) -> str | None:
    """None once that attempt has ended."""
    return next((seat for seat, each in state.in_flight.items() if each.number == attempt), None)


def hear_result(journal: Journal, letter: SeatResult, diff: Diff) -> None:
    """A void result's findings go nowhere, and a low-confidence pass is no pass."""
    state, result = journal.state, letter.result
    seat = seat_attempting(state, letter.attempt)
    if seat is None:
        journal.record(e.ResultDropped(letter.attempt, result.usage))
        return
    attempt = state.in_flight[seat]
    if isinstance(result, NoAnswer):
        setback = Setback(result.code, result.detail, result.retry_after)
        journal.record(e.SeatFailed(seat, attempt.number, setback, result.usage))
    elif result.digest != attempt.digest:
        journal.record(e.SeatFailed(seat, attempt.number, Setback("WRONG_DIGEST"), result.usage))
    else:
        opinion = Opinion(
            seat,
            revision=state.revision.id,
            head=attempt.head,
            inputs=state.sittings[seat].inputs,
            raised=identify(state, result.remarks, diff),
            vouches=result.confidence != "low",
            confidence=result.confidence,
            unseen=result.unseen,
        )
        journal.record(e.SeatCompleted(seat, attempt.number, result.usage), e.Opined(opinion))

"""Folds the attempts of seats, and what they cost."""

from dataclasses import replace
from datetime import datetime
from typing import assert_never, get_args

from bot.core import events as e
from bot.core.answers import Usage, VoidCode
from bot.core.fold.evolve import evolve
from bot.core.ledger import ConvergenceLedger
from bot.core.opinions import Sitting

VOID_CODES = frozenset(get_args(VoidCode))


def after_seat_event(state: ConvergenceLedger, event: e.SeatEvent, at: datetime) -> ConvergenceLedger:
    match event:
        case e.SeatSeated(seat, inputs):
            return _seated(state, seat, Sitting(inputs))
        case e.SeatDispatched(seat, attempt):
            state = _seated(state, seat, replace(state.sittings[seat], phase="running", attempt=attempt))
            return _counted(evolve(state, attempts=attempt.number), seat, +1)
        case e.SeatCompleted(seat, _, usage):
            return _charged(_unseated(state, seat), usage)
        case e.SeatFailed():
            return _charged(_failed(state, event), event.usage)
        case e.SeatCancelled():
            return _cancelled(state, event)
        case e.SeatPaused() | e.SeatSkipped():
            return _seated(state, event.seat, _resting(state.sittings[event.seat], event, at))
        case e.SeatResumed(seat):
            return _seated(state, seat, replace(state.sittings[seat], phase="idle", resume_at=None))
        case e.SeatsReset(seats):
            return _reset(state, seats)
        case e.ResultDropped(_, usage):
            return _charged(state, usage)
        case _:
            assert_never(event)


def _seated(state: ConvergenceLedger, seat: str, sitting: Sitting) -> ConvergenceLedger:
    return evolve(state, sittings={**state.sittings, seat: sitting})


def _unseated(state: ConvergenceLedger, seat: str) -> ConvergenceLedger:
    return evolve(
        state, sittings={other: sitting for other, sitting in state.sittings.items() if other != seat}
    )


def _resting(sitting: Sitting, event: e.SeatPaused | e.SeatSkipped, at: datetime) -> Sitting:
    skipped = sitting.skipped or isinstance(event, e.SeatSkipped)
    return replace(
        sitting,
        phase="resting",
        skipped=skipped,
        paused_since=sitting.paused_since or at,
        resume_at=event.resume_at,
    )


def _failed(state: ConvergenceLedger, event: e.SeatFailed) -> ConvergenceLedger:
    sitting = replace(state.sittings[event.seat], phase="failed", attempt=None, setback=event.setback)
    if event.setback.code in VOID_CODES:
        return _seated(state, event.seat, replace(sitting, voids=sitting.voids + 1, paused_since=None))
    state = _seated(state, event.seat, replace(sitting, outages=sitting.outages + 1))
    never_ran = event.usage == Usage() and event.setback.code != "ABORTED"
    return _counted(state, event.seat, -1) if never_ran else state


def _cancelled(state: ConvergenceLedger, event: e.SeatCancelled) -> ConvergenceLedger:
    seat = state.plan.seat(event.seat)
    state = _seated(state, event.seat, replace(state.sittings[event.seat], phase="idle", attempt=None))
    if not (event.by_push and seat and seat.is_paid):
        return state
    restarted = state.budget.restarted | {f"visit:{state.visit}"}
    return evolve(state, budget=replace(state.budget, restarted=restarted))


def _reset(state: ConvergenceLedger, seats: tuple[str, ...]) -> ConvergenceLedger:
    dropped = {(seat, state.opinions[seat].revision) for seat in seats}
    return evolve(
        state,
        opinions={seat: opinion for seat, opinion in state.opinions.items() if seat not in seats},
        past_opinions=tuple(
            past for past in state.past_opinions if (past.seat, past.revision) not in dropped
        ),
    )


def _counted(state: ConvergenceLedger, seat_id: str, runs: int) -> ConvergenceLedger:
    """Waiting for a review bot is an attempt, but not a run that we pay for."""
    seat = state.plan.seat(seat_id)
    if not (seat and seat.is_paid):
        return state
    budget = replace(state.budget, seat_runs=max(0, state.budget.seat_runs + runs))
    return evolve(state, budget=budget, seat_runs=state.seat_runs + runs)


def _charged(state: ConvergenceLedger, usage: Usage) -> ConvergenceLedger:
    return evolve(
        state, usage=state.usage + usage, budget=replace(state.budget, usd=state.budget.usd + usage.usd)
    )

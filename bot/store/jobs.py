"""Seat jobs, and the money that they spend."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, func, insert, select, update

from bot.core.answers import Usage
from bot.core.letters import SeatResult
from bot.store import marks
from bot.store.database import announce, upsert
from bot.store.records import Job
from bot.store.tables import seat_jobs, spend, subjects

_WANTED = ("queued", "waiting")


def start(db: Connection, subject_id: int, attempts: Sequence[int]) -> None:
    if attempts:
        rows = [{"subject_id": subject_id, "attempt": attempt} for attempt in attempts]
        db.execute(upsert(db.dialect.name, seat_jobs).on_conflict_do_nothing(), rows)
        announce(db)


def end(db: Connection, subject_id: int, attempts: Sequence[int], now: datetime) -> None:
    if attempts:
        db.execute(
            update(seat_jobs)
            .where(seat_jobs.c.subject_id == subject_id, seat_jobs.c.attempt.in_(attempts))
            .where(seat_jobs.c.state.in_(_WANTED))
            .values(state="ended", closed_at=now)
        )
        announce(db)


def by_id(db: Connection, job_id: int) -> Job | None:
    if not 0 < job_id < 2**63:
        return None
    row = db.execute(select(seat_jobs).where(seat_jobs.c.id == job_id)).first()
    if row is None:
        return None
    return Job(row.id, row.subject_id, row.attempt, row.token_hash, row.state not in _WANTED)


def await_answer(db: Connection, job_id: int, token_hash: str) -> None:
    wanted = update(seat_jobs).where(seat_jobs.c.id == job_id, seat_jobs.c.state.in_(_WANTED))
    db.execute(wanted.values(state="waiting", token_hash=token_hash))


def finish(db: Connection, job_id: int, letter: SeatResult, usd: float, now: datetime) -> bool:
    wanted = update(seat_jobs).where(seat_jobs.c.id == job_id, seat_jobs.c.state.in_(_WANTED))
    was_wanted = db.execute(wanted.values(state="done", closed_at=now)).rowcount == 1
    if usd:
        db.execute(insert(spend), {"usd": usd, "at": now})
    if was_wanted or usd or letter.result.usage != Usage():
        owner = select(seat_jobs.c.subject_id).where(seat_jobs.c.id == job_id).scalar_subquery()
        marks.post(db, subjects.c.id == owner, letter, now)
    return was_wanted


def spent_since(db: Connection, moment: datetime) -> float:
    return float(db.scalar(select(func.sum(spend.c.usd)).where(spend.c.at >= moment)) or 0)


def queued(db: Connection, job_id: int) -> Job | None:
    """The job, if it has yet to be run."""
    job = by_id(db, job_id)
    return job if job and not job.done and job.token_hash is None else None

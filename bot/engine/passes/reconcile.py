"""The pass itself."""

from datetime import datetime

from bot.core import events as e
from bot.core.decide import decide
from bot.core.journal import Journal
from bot.core.ledger import ConvergenceLedger
from bot.engine.check_news import reason_to_wait
from bot.engine.ledgers import state_of
from bot.engine.passes.applying import apply
from bot.engine.passes.checks import put_check, withdraw_success
from bot.engine.passes.context import Pass
from bot.engine.passes.neighbours import to_poke
from bot.engine.passes.observing import observe
from bot.engine.services import Services
from bot.report.check import trouble_report
from bot.store.records import Case, Changes


async def reconcile(services: Services, subject_id: int) -> datetime | None:
    """Returns when to look again, if nothing is heard before."""
    case = await services.store.load(subject_id)
    state = state_of(case.rows)
    if put_off := await reason_to_wait(services, case, state):
        return put_off.until
    this = await _begin(services, case, state)
    if this.snapshot.ours:
        return None
    await observe(this)
    this.journal.record(*decide(this.state, this.journal.now).events)
    if case.paused:
        await withdraw_success(this)
        return None
    await _commit(this)
    if not this.snapshot.archived:
        await apply(this)
    return decide(this.state, this.journal.now).wake


async def report_failure(services: Services, subject_id: int, error: str) -> None:
    """Says on the check that passes keep failing. A success goes too: nobody is watching over it."""
    case = await services.store.load(subject_id)
    if case.paused or case.subject.summary.status != "open":
        return
    github = services.github.repo(case.subject.repo)
    snapshot = await github.snapshot(case.subject.number)
    pull = snapshot.pull
    if pull is None or snapshot.status != "open":
        return  # nothing would ever mend the check of one that has just been merged
    if pull.check and pull.check.state not in ("pending", "success"):
        return
    if write := put_check(pull.head, trouble_report(error), pull.check):
        await github.write(snapshot, write)


async def _begin(services: Services, case: Case, state: ConvergenceLedger) -> Pass:
    github = services.github.repo(case.subject.repo)
    snapshot = await github.snapshot(case.subject.number, escalation=case.subject.summary.escalation_issue)
    journal = Journal(state, services.clock.now())
    return Pass(services, case, github, snapshot, journal, state, len(case.rows))


async def _commit(this: Pass) -> None:
    """The decision is stored before any write, so a crash between two writes heals on the next pass."""
    subject, events = this.case.subject, [event for event, _ in this.journal.added]
    if (
        not events
        and (this.summary, this.snapshot.repo) == (subject.summary, subject.repo)
        and not this.case.letters
    ):
        return
    running, was_running = _jobs(this.state), _jobs(this.before)
    changes = Changes(
        repo=this.snapshot.repo,
        read_letters=[id_ for id_, _ in this.case.letters],
        poke=await to_poke(this),
        start_jobs=sorted(running - was_running),
        end_jobs=sorted(was_running - running),
        diff=this.diff if any(isinstance(event, e.HeadSeen) for event in events) else None,
    )
    await this.save(changes)


def _jobs(state: ConvergenceLedger) -> set[int]:
    paid = {seat.id for seat in state.plan.seats if seat.is_paid}
    return {attempt.number for seat, attempt in state.in_flight.items() if seat in paid}

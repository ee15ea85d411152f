"""A subject's page: what it waits for, and how it got there."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from bot.core import ci
from bot.core.findings import Finding
from bot.core.ledger import ConvergenceLedger
from bot.core.seating import standings
from bot.engine.full_report import full_report
from bot.engine.ledgers import entries_of
from bot.engine.lifecycle import Engine
from bot.report import causes, needs, reasons
from bot.report.grid import grid
from bot.report.story import steps_off_github, tell
from bot.store.records import Subject
from bot.web.dashboard.choices import NotFound, whole_number
from bot.web.dashboard.rendering import HEADERS, render
from bot.web.sign_in.door import Viewer

_ENTRIES_SHOWN = 200


async def page(request: Request, viewer: Viewer) -> Response:
    engine: Engine = request.app.state.engine
    subject = await _subject(request, viewer)
    rows = await engine.store.ledger(subject.id)
    story = tell(entries_of(rows))
    state, seats = story.state, standings(story.state)
    escalation = state.escalation if state.stage == "hitl" else None
    return render(
        request,
        "subject.html",
        subject=subject,
        state=state,
        switched_off=await engine.store.is_paused(subject.repo.id),
        why=reasons.in_full(state, escalation) if escalation else "",
        escalation=escalation,
        steps=steps_off_github(state),
        checks=sorted(ci.watched(state), key=lambda check: check.result in ("success", "neutral", "skipped")),
        seats=seats,
        setbacks={seat.id: needs.setback(state, seat.id) for seat in seats},
        blocking=causes.blocking(state),
        others=_other_findings(state),
        grid=grid(state),
        chapters=story.chapters,
        entries=list(zip(rows, story.lines, strict=True))[-_ENTRIES_SHOWN:],
        entry_count=len(rows),
    )


async def ledger(request: Request, viewer: Viewer) -> Response:
    engine: Engine = request.app.state.engine
    subject = await _subject(request, viewer)
    return JSONResponse(full_report(subject, await engine.store.ledger(subject.id)), headers=HEADERS)


async def _subject(request: Request, viewer: Viewer) -> Subject:
    engine: Engine = request.app.state.engine
    name = "{owner}/{repo}".format_map(request.path_params)
    subject = await engine.store.find(name, whole_number(request.path_params["number"]) or 0)
    may_see = await viewer.can_read(subject.repo.id if subject else None, name)
    if not (may_see and subject and subject.last_entry_at):
        raise NotFound
    return subject


def _other_findings(state: ConvergenceLedger) -> list[Finding]:
    blocking = {finding.id for finding in causes.blocking(state)}
    return [finding for finding in state.findings.values() if finding.id not in blocking]

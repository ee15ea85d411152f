"""A subject's state as JSON, for `/api/state` and `lapgate explain --json`. Outside text is left as it is."""

from dataclasses import asdict
from datetime import datetime

from bot.core.findings import Finding
from bot.core.laps import Lap
from bot.core.ledger import ConvergenceLedger
from bot.core.notices import Escalation
from bot.core.seating import SeatStanding, standings
from bot.core.waits import Wait
from bot.report import causes
from bot.report.headline import headline
from bot.report.steps import next_steps

Document = dict[str, object]


def state_document(state: ConvergenceLedger) -> Document:
    facts = state.facts
    reported = (*causes.with_status(state, "reported"), *causes.lesser(state))
    return {
        "kind": facts.kind,
        "number": facts.number,
        "title": facts.title,
        "url": facts.url,
        "status": facts.status,
        "headline": headline(state),
        "next_steps": next_steps(state, on_github=False),
        "stage": state.stage,
        "laps": state.laps,
        "laps_left": state.laps_left,
        "repairs": state.repairs,
        "verdict": state.verdict,
        "reason": state.reason,
        "paused": state.paused,
        "converged": state.converged,
        "blast_radius": state.blast_radius,
        "stage_state": {
            stage: {**asdict(each), "last_finding_signatures": list(each.last_finding_signatures)}
            for stage, each in state.stage_state.items()
        },
        "open_concerns": [_finding(finding) for finding in state.open_concerns],
        "lap_signatures": state.lap_signatures,
        "waiting_for": _wait(state.wait) if state.wait else None,
        "seats": [_seat(state, standing) for standing in standings(state)],
        "reported_findings": [_finding(finding) for finding in reported],
        "waived_findings": [_finding(finding) for finding in causes.with_status(state, "waived")],
        "lap_history": [_lap(lap) for lap in state.history],
        "escalations": [_escalation(escalation) for escalation in state.escalations],
        "cost": {**asdict(state.usage), "seat_runs": state.seat_runs},
    }


def _time(at: datetime | None) -> str | None:
    return at.isoformat() if at else None


def _finding(finding: Finding) -> Document:
    return {
        "id": finding.id,
        "severity": finding.severity,
        "status": finding.status,
        "path": finding.place.path,
        "line": finding.place.line,
        "text": finding.text,
        "url": finding.url,
        "seats": list(finding.seats),
        "note": finding.note,
    }


def _wait(wait: Wait) -> Document:
    return {"on": wait.on, "needs": [asdict(need) for need in wait.needs], "until": _time(wait.until)}


def _seat(state: ConvergenceLedger, standing: SeatStanding) -> Document:
    seat, sitting = standing.seat, state.sittings.get(standing.id)
    opinion = standing.opinion if standing.result in ("pass", "blocks", "no_pass") else None
    return {
        "id": standing.id,
        "kind": seat.kind if seat else "people",
        "result": standing.result,
        "required": seat is not None and not seat.optional,
        "provider": seat.provider if seat else None,
        "family": seat.family if seat else None,
        "own_family": standing.own_family,
        "confidence": opinion.confidence if opinion else None,
        "degraded": opinion.degraded if opinion else None,
        "unseen": list(opinion.unseen) if opinion else [],
        "setback": asdict(sitting.setback) if sitting and sitting.setback else None,
    }


def _lap(lap: Lap) -> Document:
    return {
        "number": lap.number,
        "verdict": lap.verdict,
        "reason": lap.reason,
        "at": _time(lap.at),
        "head": lap.head,
        "revision": lap.revision,
        "failures": [{"kind": each.kind, "name": each.name, "url": each.url} for each in lap.causes.failures],
        "findings": list(lap.causes.findings),
        "charged": lap.charged,
        "inherited_from": lap.inherited_from,
    }


def _escalation(escalation: Escalation) -> Document:
    return {
        "number": escalation.number,
        "reason": escalation.reason,
        "at": _time(escalation.at),
        "issue": escalation.issue,
        "findings": list(escalation.findings),
        "ended": escalation.ended,
        "ended_by": escalation.ended_by,
    }

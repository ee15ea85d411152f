"""Where a subject stands and who acts next: the headline, the next steps and the status comment."""

from bot.core.ledger import ConvergenceLedger
from bot.core.projection import label_fighter, standing_handoff
from bot.core.seating import standings
from bot.core.stages import Stage
from bot.core.waits import WaitingOn
from bot.report import causes
from bot.report.layout import blocks, bullets, details_link, folded, section
from bot.report.needs import need_steps
from bot.report.phrases import count, dollars, how_to_track, laps_left, listing, moment, name
from bot.report.quoting import inline, span
from bot.report.reasons import IN_BRIEF
from bot.report.tables import lap_table, seat_table

_STEPS_SHOWN = 12
_WAITS: dict[WaitingOn, str] = {
    "checks": "Waiting for checks",
    "seats": "In review",
    "paused": "Paused: a required reviewer cannot answer",
    "sponsor": "Waiting for a maintainer to start the review",
    "people": "Waiting for a maintainer's review",
    "author": "With the author",
    "claim": "With the author: still being worked on",
    "draft": "With the author: still a draft",
    "policy": "Blocked: the policy is invalid",
}
_ISSUE_STAGES: dict[Stage | None, str] = {
    "find": "Found: waiting for triage",
    "plan": "Being planned",
    "ready": "Ready for an author",
    "review": "In review: its pull request is at the gate",
    "fixed": "Fixed",
}
_HANDED_BACK = {
    "conflict": "Back to the author: a merge conflict",
    "ejected": "Back to the author: ejected from the merge queue",
    "retry": "Back to the author: a maintainer asked for another try",
}


def headline(state: ConvergenceLedger) -> str:
    """One line of our own words alone, so it is safe as plain text and as Markdown."""
    if ending := _ending(state):
        return ending
    if state.is_shut:
        return _WAITS["policy"]
    if not state.tracked:
        return "Not reviewed" if state.facts.kind == "pull" else "Not tracked"
    standing = _standing(state)
    if state.plan.policy.mode == "enforce":
        return standing
    mode = "Observing only" if state.plan.policy.mode == "observe" else "Disabled"
    return f"{mode}. Would be {standing[0].lower()}{standing[1:]}"


def _ending(state: ConvergenceLedger) -> str:
    if state.released:
        return "Released: no longer reviewed by Lapgate"
    if state.facts.status == "merged":
        return f"Merged after converging{_caveat(state)}" if state.converged else "Merged without converging"
    if state.facts.status == "closed":
        return "Fixed" if state.stage == "fixed" else "Closed"
    return ""


def _standing(state: ConvergenceLedger) -> str:
    if state.stage == "hitl":
        why = IN_BRIEF[state.reason] if state.reason else "its pull request needs a decision"
        return f"Stopped for a maintainer: {why}"
    if state.facts.kind == "issue":
        return _ISSUE_STAGES[state.stage]
    if state.converged:
        merge = "GitHub refused the merge" if _refusal(state) else "ready to merge"
        return f"Converged{_caveat(state)}: {merge}"
    handoff = standing_handoff(state)
    if handoff and handoff.cause in _HANDED_BACK:
        return _HANDED_BACK[handoff.cause]
    if state.lap and state.lap.verdict == "LOOP_BACK":
        return f"Back to the author: {causes.tally(state.lap.causes)}"
    if _is_routine(state):
        return _WAITS["seats"]
    return _WAITS[state.wait.on if state.wait else "author" if state.stage == "ready" else "seats"]


def _is_routine(state: ConvergenceLedger) -> bool:
    """Ordinary CI and a round of models read alike, so that going from one to the other costs no write."""
    if state.wait is None or state.wait.on not in ("checks", "seats"):
        return False
    models = {seat.id for seat in state.plan.seats if seat.kind == "model"}
    return all(need.kind == "seat_answer" and need.name in models for need in state.wait.needs)


def names_its_round(state: ConvergenceLedger) -> bool:
    """Whether the status comment says which seats it waits for."""
    return state.wait is not None and state.wait.on == "seats" and not _is_routine(state)


def _caveat(state: ConvergenceLedger) -> str:
    if state.approval:
        return " on a maintainer's approval"
    passes = (each.opinion for each in standings(state) if each.result == "pass")
    return " with a degraded pass" if any(opinion and opinion.degraded for opinion in passes) else ""


def _refusal(state: ConvergenceLedger) -> str:
    refusal = state.merge_refusal
    return (refusal.message or "no reason given") if refusal and refusal.head == state.head_sha else ""


def next_steps(state: ConvergenceLedger) -> list[str]:
    """What is missing and what to do about it, as lines of Markdown, the most pressing first."""
    if state.facts.status != "open":
        return []
    if state.broken and state.is_shut and not state.released:
        mend = (
            "A maintainer must mend it on the default branch; "
            "`/lapgate approve` lets through the pull request that does."
        )
        return [mend, *causes.policy_problems(state.broken)]
    if not state.tracked:
        return [how_to_track(state)]
    if state.stage == "hitl":
        return _escalated_steps(state)
    if state.facts.kind == "issue":
        return _issue_steps(state)
    if state.converged:
        return [_merge_step(state)]
    return _waiting_steps(state)


def _escalated_steps(state: ConvergenceLedger) -> list[str]:
    escalation = state.escalation
    if escalation is None and state.pulls:
        return [
            f"Answer on {listing([f'#{pull}' for pull, stage in state.pulls.items() if stage == 'hitl'])}."
        ]
    where = f"in #{escalation.issue} or here" if escalation and escalation.issue else "here"
    answer = f"Nothing runs until one answers {where}, for example with `/lapgate retry` and some guidance."
    return [answer, *need_steps(state, escalation.needs if escalation else ())]


def _issue_steps(state: ConvergenceLedger) -> list[str]:
    if state.pulls:
        return [f"It follows {listing([f'#{pull}' for pull in state.pulls])}."]
    if state.stage in ("find", "plan"):
        label = state.plan.labels.of("plan" if state.stage == "find" else "ready")
        return [f"Move its label to {name(label)} when this stage is done."]
    return ["Open a pull request that closes it."] if state.stage == "ready" else []


def _merge_step(state: ConvergenceLedger) -> str:
    if refusal := _refusal(state):
        return f"A maintainer should merge it, or clear what GitHub objects to: {inline(refusal, 500)}"
    if state.plan.policy.merge == "never":
        return "A maintainer can merge it."
    if below := state.facts.stacked_on:
        return f"It is stacked on #{below}, so Lapgate merges it only once it is retargeted and has converged there."
    return "Lapgate will merge it."


def _waiting_steps(state: ConvergenceLedger) -> list[str]:
    wait = state.wait
    steps = [step for step in (_author_step(state), _waiting_step(state)) if step]
    steps += need_steps(state, wait.needs if wait and not _is_routine(state) else ())
    return steps


def _deadline(state: ConvergenceLedger) -> str:
    """Ordinary CI ends long before its deadline, which would only be noise."""
    wait = state.wait
    if wait is None or wait.until is None or (wait.on == "checks" and not wait.needs):
        return ""
    free = "A pause spends no lap. " if state.paused else ""
    return f"{free}If nothing changes, this escalates at {moment(wait.until)}."


def _author_step(state: ConvergenceLedger) -> str:
    handoff = standing_handoff(state)
    if handoff and handoff.cause == "conflict":
        return "Merge or rebase onto the base branch, and push. This costs no lap."
    if handoff and handoff.cause == "ejected":
        return "Push a fix, or a maintainer can `/lapgate review`. This costs no lap."
    if not handoff and state.verdict != "LOOP_BACK":
        return ""
    step = f"{laps_left(state)}. Push a fix"
    if concerns := causes.blocking(state):
        return f"{step}, or a maintainer can `/lapgate waive {concerns[0].id}`."
    flaky = any(failure.kind == "check" for failure in causes.failures(state))
    return f"{step}, or re-run a check that failed by chance." if flaky else f"{step}."


def _waiting_step(state: ConvergenceLedger) -> str:
    labels = state.plan.labels
    match state.wait.on if state.wait else None:
        case "checks" | "seats" if _is_routine(state):
            return "Nothing to do yet: the checks run first, then the reviewers."
        case "sponsor":
            return (
                "An outside author's pull request spends no model money until a maintainer "
                "comments `/lapgate track`, or puts its stage label on anew."
            )
        case "claim":
            return f"Pushes get no verdict until {name(labels.claim)} is removed."
        case "draft":
            return "Mark it ready for review, or request a review, when it is done."
        case _:
            return ""


def steps_block(steps: list[str]) -> str:
    """The first step as a sentence, to follow the headline, and the others as a list."""
    return blocks(*steps[:1], bullets(steps[1:_STEPS_SHOWN]))


def status_comment(state: ConvergenceLedger, url: str | None) -> str:
    steps = next_steps(state)
    deadline = _deadline(state) if steps else ""
    if steps and state.plan.policy.mode != "enforce" and not state.is_shut:
        steps, deadline = ["Nothing is blocked, handed back or merged."], ""
    lead = f"**{headline(state)}.** {steps_block(steps)}".rstrip()
    if not state.tracked:
        return lead
    return blocks(
        lead,
        deadline,
        label_fight(state),
        _approval(state),
        seat_table(state, url) if _seats_have_news(state) else "",
        section("Blocking" if state.lap else "Still open", _blocking(state, url)),
        _fixed_since_last_lap(state),
        *_other_findings(state, url),
        folded(_totals(state), blocks(lap_table(state, url), _blast_radius(state), details_link(url))),
    )


def _seats_have_news(state: ConvergenceLedger) -> bool:
    """Until their round starts, a table of seats would say only that none has answered."""
    answered = (each.result not in ("waiting", "running") for each in standings(state))
    return names_its_round(state) or any(answered)


def label_fight(state: ConvergenceLedger) -> str:
    fighter = label_fighter(state)
    if fighter is None:
        return ""
    return (
        f"**The labels may be wrong:** {name(fighter)} keeps moving them, and Lapgate will not keep moving "
        "them back. The check still holds. If that is another bot, set `labels.prefix` in the policy."
    )


def _approval(state: ConvergenceLedger) -> str:
    approval = state.approval
    if approval is None:
        return ""
    why = f": {inline(approval.why, 300)}" if approval.why else "."
    return f"{name(approval.by)} approved this revision in place of reviewers{why}"


def _blocking(state: ConvergenceLedger, url: str | None) -> str:
    failed = causes.failure_list(causes.failures(state), 4000, url)
    return blocks(failed, causes.finding_list(state, causes.blocking(state), 18_000, url))


def _fixed_since_last_lap(state: ConvergenceLedger) -> str:
    fixed = [
        f"{finding.id} ({finding.note})" if finding.note else finding.id
        for finding in state.findings.values()
        if finding.status == "fixed" and finding.revision == state.revision.id
    ]
    went_back = state.lap is not None and state.lap.reason == "reverted"
    return f"Fixed since last lap: {listing(fixed, 20)}." if fixed and not went_back else ""


def _other_findings(state: ConvergenceLedger, url: str | None) -> list[str]:
    groups = {
        "{} below the blocking severity": causes.lesser(state),
        "{} outvoted or overruled": causes.with_status(state, "reported"),
        "{} waived": causes.with_status(state, "waived"),
    }
    return [
        folded(title.format(count(len(found), "finding")), causes.finding_list(state, found, 4000, url))
        for title, found in groups.items()
    ]


def _totals(state: ConvergenceLedger) -> str:
    """Seat runs are not here: their count goes up and down while a paused seat tries again."""
    totals = [count(state.laps, "lap"), count(state.repairs, "repair")]
    if state.usage.usd:
        totals.append(f"{dollars(state.usage.usd)} spent")
    if state.blast_radius:
        totals.append(f"{state.blast_radius} blast radius")
    return " · ".join(totals)


def _blast_radius(state: ConvergenceLedger) -> str:
    radius, rules = state.blast_radius, state.plan.policy.blast_radius
    if radius is None:
        return ""
    if state.high_path:
        why = f"it changes {span(state.high_path, 200)}"
    elif radius == "medium":
        why = f"it changes more than {count(rules.medium_lines, 'line')}"
    else:
        why = "it is small and touches no sensitive path" if radius == "low" else "of what it touches"
    passes = count(getattr(rules.passes, radius), "pass", "passes")
    return f"The blast radius is {radius} because {why}, so each file needs {passes}."

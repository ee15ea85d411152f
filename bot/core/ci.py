"""The deterministic signal: what the checks on the head commit amount to."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from typing import Literal

from bot.core.failures import alert_failure, check_failure
from bot.core.globs import matcher
from bot.core.laps import Failure
from bot.core.ledger import NEVER, ConvergenceLedger
from bot.core.signals import Check, RequiredCheck, Workflow
from bot.core.snapshot import CHECK_NAME
from bot.core.waits import Need

MERGE_BOT_APPS = frozenset({"bors", "bulldozer", "kodiakhq", "mergify", "policy-bot"})
MERGE_BOT_CHECKS = (CHECK_NAME, "bors", "tide", "kodiakhq: *", "policy-bot", "policy-bot: *", "Mergify*")
"""These wait for other checks, ours among them, so waiting for them would never end."""

ACTIONS_APP = 15368
SCAN_RETRY = timedelta(minutes=5)

_BROKEN = ("failure", "timed_out", "startup_failure", "cancelled")
_UNFINISHED = ("pending", "stale", "action_required")


@dataclass(frozen=True, slots=True)
class Ci:
    colour: Literal["green", "red", "open"]
    failures: tuple[Failure, ...] = ()
    needs: tuple[Need, ...] = ()
    changes_at: datetime | None = None
    """When to look again even if nothing is heard."""


def judge(state: ConvergenceLedger, now: datetime) -> Ci:
    """Red is decided once all have ended, so that one lap carries every failure."""
    if needs := _unended(state):
        return Ci("open", needs=needs)
    checks, scan = watched(state), state.signals.scan
    settled_at = _last_activity(state, checks) + state.plan.policy.wait.settle
    broken = [check for check in checks if check.result in _BROKEN]
    failures = (*map(check_failure, broken), *map(alert_failure, scan.alerts if scan else ()))
    may_be_replaced = all(check.result == "cancelled" for check in broken) and bool(broken)
    workflows = _workflow_needs(state)
    if failures and not (may_be_replaced and (workflows or now < settled_at)):
        return Ci("red", failures)
    succeeded = any(check.result == "success" for check in checks)
    if workflows or not (succeeded or failures or _absence_is_excused(state)):
        return Ci("open", needs=workflows or (Need("check_absent"),))
    if not (scan and scan.readable) and not _waits_no_longer(state):
        return Ci("open", needs=(Need("check_unreadable", "code scanning"),), changes_at=now + SCAN_RETRY)
    all_named_have_spoken = not must_settle(state) and succeeded and not _absent(state)
    if now < settled_at and (failures or not all_named_have_spoken):
        return Ci("open", changes_at=settled_at)
    return Ci("green")


def wants_scan(state: ConvergenceLedger) -> bool:
    """Code scanning is read once the checks have ended, and again only while it is in the way."""
    scan = state.signals.scan
    if scan and scan.readable and not scan.alerts:
        return False
    return not _unended(state) and (bool(watched(state)) or _absence_is_excused(state))


def watched(state: ConvergenceLedger) -> list[Check]:
    return [check for check in state.signals.checks if is_watched(state, check)]


def is_watched(state: ConvergenceLedger, check: Check) -> bool:
    if check.app in MERGE_BOT_APPS or _is_left_out(state, check.name):
        return False
    required = _required(state)
    return not required or any(_fills(check, each) for each in required)


def would_wait_for(state: ConvergenceLedger, app: str, name: str) -> bool:
    """Whether no verdict can come while this check, known only from its deliveries, is unfinished."""
    app_ids = {None, *(required.app_id for required in state.signals.required)}
    might_be = (Check(app, name, "pending", app_id=app_id) for app_id in app_ids)
    return not _waits_no_longer(state) and any(is_watched(state, check) for check in might_be)


def must_settle(state: ConvergenceLedger) -> bool:
    """Whether checks that have all passed are green only after `wait.settle`."""
    return not _required(state)


def _is_left_out(state: ConvergenceLedger, name: str) -> bool:
    return any(_is_named(name, pattern) for pattern in (*MERGE_BOT_CHECKS, *state.plan.policy.checks.ignore))


def _is_named(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def _required(state: ConvergenceLedger) -> list[RequiredCheck]:
    named = (*state.signals.required, *map(RequiredCheck, state.plan.policy.checks.required))
    return [each for each in dict.fromkeys(named) if not _is_left_out(state, each.name)]


def _fills(check: Check, required: RequiredCheck) -> bool:
    """Anyone can post any name, so a rule's pinned App counts. A status names none; Actions posts none."""
    from_its_app = required.app_id in (None, check.app_id) or not (
        check.app or required.app_id == ACTIONS_APP
    )
    return _is_named(check.name, required.name) and from_its_app


def _absent(state: ConvergenceLedger) -> list[RequiredCheck]:
    checks = state.signals.checks
    return [each for each in _required(state) if not any(_fills(check, each) for check in checks)]


def _unended(state: ConvergenceLedger) -> tuple[Need, ...]:
    """With none named as required, a running workflow may yet start more checks."""
    if _waits_no_longer(state):
        return ()
    if not state.signals.readable:
        return (Need("check_unreadable", "checks"),)
    running = (
        Need("check_approval" if check.result == "action_required" else "check_running", check.name)
        for check in watched(state)
        if check.result in _UNFINISHED
    )
    absent = (Need("check_absent", each.name) for each in _absent(state) if not _absence_is_excused(state))
    needs = (*running, *absent)
    return (*needs, *_workflow_needs(state)) if needs or not _required(state) else ()


def _workflow_needs(state: ConvergenceLedger) -> tuple[Need, ...]:
    return tuple(
        Need("check_approval" if workflow.awaits_approval else "check_running", workflow.name)
        for workflow in state.signals.workflows
        if not _workflow_is_left_out(state, workflow) and not _waits_no_longer(state)
    )


def _workflow_is_left_out(state: ConvergenceLedger, workflow: Workflow) -> bool:
    only_ignored_jobs = bool(workflow.jobs) and all(_is_left_out(state, job) for job in workflow.jobs)
    return only_ignored_jobs or _is_left_out(state, workflow.name)


def _absence_is_excused(state: ConvergenceLedger) -> bool:
    if state.approval and state.approval.head == state.head_sha:
        return True
    globs, paths = state.plan.policy.checks.not_needed_for, state.revision.paths
    return bool(globs and paths) and all(map(matcher(globs), paths))


def _waits_no_longer(state: ConvergenceLedger) -> bool:
    approval = state.approval
    return approval is not None and approval.head == state.head_sha and approval.covers_unfinished_checks


def _last_activity(state: ConvergenceLedger, checks: list[Check]) -> datetime:
    """A check's end by GitHub's clock, so that hearing of it late costs no further wait."""
    seen = state.head.at if state.head else NEVER
    ended = [min(check.at or state.signals_at, state.signals_at) for check in checks]
    spoke = any(check.result == "success" for check in checks) and not _absent(state)
    return max(ended) if spoke else max([seen, *ended])

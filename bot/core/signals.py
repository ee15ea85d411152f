"""The deterministic facts about a head commit: checks, workflow runs, alerts and conflicts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

CheckResult = Literal[
    "pending",
    "action_required",
    "stale",
    "success",
    "neutral",
    "skipped",
    "failure",
    "timed_out",
    "startup_failure",
    "cancelled",
]


@dataclass(frozen=True, slots=True)
class Check:
    """The latest run of one (app, name): a check run, a commit status, or a workflow that could not start."""

    app: str
    """The App's slug; empty for a commit status."""
    name: str
    result: CheckResult
    at: datetime | None = None
    """When it ended."""
    output: str = ""
    """Its title, summary, text and failure annotations, or a status's description."""
    url: str | None = None
    app_id: int | None = None


@dataclass(frozen=True, slots=True)
class RequiredCheck:
    name: str
    app_id: int | None = None
    """The App that the rule pins it to."""


@dataclass(frozen=True, slots=True)
class Workflow:
    """A workflow run that has not finished."""

    name: str
    awaits_approval: bool = False
    jobs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Alert:
    """An open high or critical code-scanning alert that the pull request adds."""

    number: int
    rule: str
    text: str
    path: str | None = None
    line: int | None = None
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Scan:
    """What code scanning says. Switched off is a readable scan with no alerts."""

    alerts: tuple[Alert, ...] = ()
    readable: bool = True


@dataclass(frozen=True, slots=True)
class Signals:
    checks: tuple[Check, ...] = ()
    required: tuple[RequiredCheck, ...] = ()
    """By the base branch's rulesets and protection."""
    workflows: tuple[Workflow, ...] = ()
    readable: bool = True
    """False when GitHub would not let us read some of the above."""
    conflict: bool | None = False
    """None while GitHub is still computing it."""
    scan: Scan | None = None
    """None until the checks have ended: it is not read before."""

"""From a head commit's checks, statuses and workflow runs, and a branch's rules, to core types."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import Field

from bot.core.signals import Check, CheckResult, RequiredCheck, Workflow
from bot.core.snapshot import CHECK_NAME, CheckState, ShownCheck
from bot.github.shapes import Node, Page

_RESULTS: dict[str | None, CheckResult] = {result.upper(): result for result in get_args(CheckResult)}
_STATUS_RESULTS: dict[str, CheckResult] = {"SUCCESS": "success", "FAILURE": "failure", "ERROR": "failure"}
_SHOWN: dict[str | None, CheckState] = {state.upper(): state for state in get_args(CheckState)}
_BEST_FIRST: tuple[CheckResult, ...] = (
    *("skipped", "neutral", "success"),
    *("cancelled", "startup_failure", "timed_out", "failure"),
    *("stale", "action_required", "pending"),
)
_BROKEN = ("STARTUP_FAILURE", "FAILURE", "TIMED_OUT", "CANCELLED")


class _App(Node):
    database_id: int | None
    slug: str


class _SuiteOfRun(Node):
    id: str
    app: _App | None

    @property
    def app_id(self) -> int | None:
        return self.app.database_id if self.app else None

    @property
    def slug(self) -> str:
        return self.app.slug if self.app else "unknown"


class _Position(Node):
    line: int


class _Span(Node):
    start: _Position


class _Annotation(Node):
    annotation_level: str | None
    path: str
    message: str
    location: _Span


class _Run(Node):
    kind: Literal["CheckRun"] = Field(alias="__typename")
    database_id: int
    name: str
    status: str
    conclusion: str | None
    completed_at: datetime | None
    title: str | None
    summary: str | None
    text: str | None
    details_url: str | None
    url: str
    check_suite: _SuiteOfRun
    annotations: Page[_Annotation] | None


class _Status(Node):
    kind: Literal["StatusContext"] = Field(alias="__typename")
    context: str
    state: str
    description: str | None
    target_url: str | None
    created_at: datetime


class _Rollup(Node):
    contexts: Page[Annotated[_Run | _Status, Field(discriminator="kind")]]


class _Named(Node):
    name: str


class _WorkflowRun(Node):
    database_id: int
    url: str
    workflow: _Named


class _Suite(_SuiteOfRun):
    status: str
    conclusion: str | None
    created_at: datetime
    updated_at: datetime
    branch: _Named | None
    workflow_run: _WorkflowRun | None


class _OwnRun(Node):
    database_id: int
    status: str
    conclusion: str | None
    external_id: str | None


class _OwnSuite(Node):
    check_runs: Page[_OwnRun] | None


class ReportedCommit(Node):
    """A commit, with the runs of our own check on it."""

    oid: str
    own: Page[_OwnSuite] | None

    def own_runs(self) -> list[_OwnRun]:
        suites = self.own.nodes if self.own else []
        return [run for suite in suites if suite.check_runs for run in suite.check_runs.nodes]

    def shown(self) -> ShownCheck | None:
        run = max(self.own_runs(), key=lambda run: run.database_id, default=None)
        if run is None:
            return None
        state = _SHOWN.get(run.conclusion) if run.status == "COMPLETED" else "pending"
        if state is None:  # GitHub ended it for us, as stale: it shows no report of ours
            return ShownCheck(run.database_id, "failure", "")
        return ShownCheck(run.database_id, state, run.external_id or "")


class CheckedCommit(ReportedCommit):
    status_check_rollup: _Rollup | None
    suites: Page[_Suite] | None

    def checks(self, app_id: int) -> tuple[Check, ...]:
        """The latest of each (app, name), without our own. Where workflows share a job's name, the worst."""
        statuses = [context for context in self._contexts() if isinstance(context, _Status)]
        latest = {each.context: each for each in sorted(statuses, key=lambda each: each.created_at)}
        with_jobs = {run.check_suite.id for run in self._runs()}
        broken = [
            _broken_workflow(suite, run)
            for suite, run in self._latest_workflow_runs()
            if suite.conclusion in _BROKEN and suite.id not in with_jobs
        ]
        worst: dict[tuple[str, str], Check] = {}
        for check in (*broken, *map(_run, self._latest_runs(app_id)), *map(_status, latest.values())):
            rival = worst.get((check.app, check.name), check)
            worst[check.app, check.name] = max(check, rival, key=lambda each: _BEST_FIRST.index(each.result))
        return tuple(worst.values())

    def workflows(self) -> tuple[Workflow, ...]:
        """GitHub shows a run that awaits approval as completed, even after a later one replaces it."""
        held = {
            suite.id for suite, _ in self._latest_workflow_runs() if suite.conclusion == "ACTION_REQUIRED"
        }
        return tuple(
            Workflow(
                name=run.workflow.name,
                awaits_approval=suite.id in held or suite.status == "WAITING",
                jobs=tuple(job.name for job in self._runs() if job.check_suite.id == suite.id),
            )
            for suite, run in self._workflow_runs()
            if suite.status != "COMPLETED" or suite.id in held
        )

    def first_checked_at(self, branch: str) -> datetime | None:
        """A fork's suites name no branch."""
        suites = self.suites.nodes if self.suites else []
        return min(
            (each.created_at for each in suites if not each.branch or each.branch.name == branch),
            default=None,
        )

    def _contexts(self) -> list[_Run | _Status]:
        return self.status_check_rollup.contexts.nodes if self.status_check_rollup else []

    def _runs(self) -> list[_Run]:
        return [context for context in self._contexts() if isinstance(context, _Run)]

    def _latest_runs(self, app_id: int) -> Iterable[_Run]:
        ours = {run.database_id for run in self.own_runs()}
        workflow = {suite.id: run.workflow.name for suite, run in self._workflow_runs()}
        return {
            (run.check_suite.slug, workflow.get(run.check_suite.id), run.name): run
            for run in sorted(self._runs(), key=lambda run: run.database_id)
            if run.check_suite.app_id != app_id and run.database_id not in ours
        }.values()

    def _workflow_runs(self) -> list[tuple[_Suite, _WorkflowRun]]:
        suites = self.suites.nodes if self.suites else []
        found = [(suite, suite.workflow_run) for suite in suites if suite.workflow_run]
        return sorted(found, key=lambda pair: pair[1].database_id)

    def _latest_workflow_runs(self) -> Iterable[tuple[_Suite, _WorkflowRun]]:
        return {run.workflow.name: (suite, run) for suite, run in self._workflow_runs()}.values()


def _run(run: _Run) -> Check:
    failures = [
        f"{note.path}:{note.location.start.line}: {note.message}"
        for note in (run.annotations.nodes if run.annotations else ())
        if note.annotation_level == "FAILURE"
    ]
    ended = run.status == "COMPLETED"
    return Check(
        app=run.check_suite.slug,
        name=run.name,
        result=_RESULTS.get(run.conclusion, "pending") if ended else "pending",
        at=run.completed_at if ended else None,
        output="\n".join(filter(None, (run.title, run.summary, run.text, *failures))),
        url=run.details_url or run.url,
        app_id=run.check_suite.app_id,
    )


def _status(status: _Status) -> Check:
    result = _STATUS_RESULTS.get(status.state, "pending")
    at = None if result == "pending" else status.created_at
    return Check("", status.context, result, at, status.description or "", status.target_url)


def _broken_workflow(suite: _Suite, run: _WorkflowRun) -> Check:
    result = _RESULTS[suite.conclusion]
    return Check(suite.slug, run.workflow.name, result, suite.updated_at, url=run.url, app_id=suite.app_id)


class _Requirement(Node):
    context: str
    integration_id: int | None


class _Parameters(Node):
    required_status_checks: tuple[_Requirement, ...] = ()


class _Rule(Node):
    parameters: _Parameters | None


class _ClassicRule(Node):
    required_status_check_contexts: list[str] | None


class RuledBranch(Node):
    ref_update_rule: _ClassicRule | None
    """Classic protection, as it shows to those without the `administration` permission."""
    rules: Page[_Rule] | None

    def required(self, app_id: int) -> tuple[RequiredCheck, ...]:
        """Without our own check, which cannot wait for itself."""
        classic = self.ref_update_rule.required_status_check_contexts if self.ref_update_rule else None
        ruled = [
            RequiredCheck(each.context, each.integration_id)
            for rule in (self.rules.nodes if self.rules else ())
            if rule.parameters
            for each in rule.parameters.required_status_checks
        ]
        ours = (RequiredCheck(CHECK_NAME), RequiredCheck(CHECK_NAME, app_id))
        every = dict.fromkeys([*ruled, *map(RequiredCheck, classic or ())])
        return tuple(check for check in every if check not in ours)

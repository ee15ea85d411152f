"""What the steps of one pass share."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bot.core import events as e
from bot.core.bot_format import BotFormat
from bot.core.evidence import Diff
from bot.core.journal import Journal
from bot.core.ledger import NO_PLAN, ConvergenceLedger
from bot.core.plan import Plan
from bot.core.projection import summarise
from bot.core.snapshot import Snapshot
from bot.core.summary import Summary
from bot.core.writes import Write
from bot.engine.ledgers import rows_of
from bot.engine.links import subject_url
from bot.engine.services import Services
from bot.github.errors import Refused
from bot.github.repository import RepoClient
from bot.store.records import Case, Changes

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Pass:
    services: Services
    case: Case
    github: RepoClient
    snapshot: Snapshot
    journal: Journal
    before: ConvergenceLedger
    """The state that the pass began with."""
    sequence: int
    """Of the last stored entry."""
    plan: Plan = NO_PLAN
    """The plan in force, which an untracked subject has not pinned."""
    diff: Diff | None = None
    """Of the ledger's head, once it has been needed."""

    @property
    def state(self) -> ConvergenceLedger:
        return self.journal.state

    @property
    def summary(self) -> Summary:
        return summarise(self.plan, self.state, self.snapshot.pull.head if self.snapshot.pull else None)

    @property
    def url(self) -> str | None:
        return subject_url(self.services.settings, self.snapshot.repo.name, self.snapshot.number)

    @property
    def formats(self) -> Mapping[str, BotFormat]:
        return {**self.services.operator.formats, **self.plan.policy.bots}

    async def current_diff(self) -> Diff:
        """Empty if it has been pruned, which costs a finding no more than its surrounding code."""
        if self.diff is None:
            stored = await self.services.store.diff(self.case.subject.id, self.state.head_sha)
            self.diff = stored or Diff(self.state.head_sha, "", "", ())
        return self.diff

    async def write(self, write: Write) -> int | None:
        return await self.github.write(self.snapshot, write)

    async def attempt(self, write: Write) -> bool:
        """For a write that the gate can do without: a locked thread must not stop the rest."""
        try:
            await self.write(write)
        except Refused as refusal:
            log.warning("%s was refused: %s", type(write).__name__, refusal)
            return False
        return True

    async def save(self, changes: Changes | None = None) -> None:
        """Appends what has been recorded since the last save."""
        rows = rows_of(self.journal, self.sequence)
        changes = replace(changes or Changes(), rows=rows, summary=self.summary)
        await self.services.store.commit(self.case.subject, changes, self.journal.now)
        self.sequence += len(rows)
        self.journal.added.clear()

    async def delivered(self, key: str) -> None:
        self.journal.record(e.Delivered(key))
        await self.save()

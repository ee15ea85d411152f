"""The other subjects whose own passes depend on this one's summary."""

from bot.core.snapshot import Pull
from bot.engine.passes.context import Pass


async def to_poke(this: Pass) -> list[int]:
    if pull := this.snapshot.pull:
        return sorted({*await _issues_that_follow(this), *await _pulls_that_share_a_check(this, pull)})
    if this.state.tracked and not this.before.tracked:
        closing = await this.services.store.closing(this.snapshot.repo.id, this.snapshot.number)
        return [each.number for each in closing if each.summary.status == "open" and not each.summary.stage]
    return []


async def _issues_that_follow(this: Pass) -> set[int]:
    """An issue stays in review while its pull request goes round between ready and review."""
    was, now = this.case.subject.summary, this.summary
    issues = {*was.closes, *now.closes}
    if (
        not issues
        or not (was.stage or now.stage)
        or (was.stage, was.status, was.closes) == (now.stage, now.status, now.closes)
    ):
        return set()
    if (was.status, was.closes) == (now.status, now.closes) and {was.stage, now.stage} == {"ready", "review"}:
        known = await this.services.store.subjects(this.snapshot.repo.id, issues)
        return {number for number, issue in known.items() if issue.summary.stage not in (None, "review")}
    return issues


async def _pulls_that_share_a_check(this: Pass, pull: Pull) -> set[int]:
    was, now = this.case.subject.summary, this.summary
    if (was.check, was.status, was.head) == (now.check, now.status, now.head):
        return set()
    left = (
        await this.services.store.on_head(this.snapshot.repo.id, was.head)
        if was.head and was.head != now.head
        else []
    )
    behind = pull.queued.behind if pull.queued else ()
    return {*pull.siblings, *behind, *(each.number for each in left)} - {this.snapshot.number}

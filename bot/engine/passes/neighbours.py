"""The other subjects whose own passes depend on this one's summary."""

from bot.core.observe.following import as_followed
from bot.core.snapshot import Pull
from bot.engine.passes.context import Pass


async def to_poke(this: Pass) -> list[int]:
    if pull := this.snapshot.pull:
        return sorted({*_issues_that_follow(this), *await _pulls_that_share_a_check(this, pull)})
    if this.state.tracked and not this.before.tracked:
        closing = await this.services.store.closing(this.snapshot.repo.id, this.snapshot.number)
        return [each.number for each in closing if each.summary.status == "open" and not each.summary.stage]
    return []


def _issues_that_follow(this: Pass) -> set[int]:
    was, now = this.case.subject.summary, this.summary
    is_same = (as_followed(was), was.status, was.closes) == (as_followed(now), now.status, now.closes)
    return set() if is_same or not (was.stage or now.stage) else {*was.closes, *now.closes}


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

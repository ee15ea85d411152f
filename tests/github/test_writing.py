import pytest

from bot.core.writes import (
    Annotation,
    Button,
    CheckReport,
    Dispatch,
    EditComment,
    Label,
    Merge,
    MoveLabels,
    OpenIssue,
    PostComment,
    PutCheck,
    RequestReview,
    SetIssueOpen,
)
from bot.github.errors import Refused, Unavailable

READY = Label("my bot/é-ready", "0e8a16", "With the author")
REVIEW = Label("my bot/é-review", "1d76db", "With the gate")


@pytest.fixture
def pull(rig):
    return rig.repo.open_pull({"app.py": "print(2)\n"})


async def put_check(rig, pull, state, digest, summary="Summary", **extras):
    report = CheckReport(state, "Title", summary, **extras)
    await rig.write(pull, PutCheck(pull.head, report, digest, (await rig.pull(pull)).check))
    return (await rig.pull(pull)).check


async def test_a_check_in_progress_is_updated_and_a_completed_one_succeeded(rig, pull):
    waiting = await put_check(rig, pull, "pending", "a")
    failed = await put_check(
        rig, pull, "failure", "b", "é" * 40_000, buttons=(Button("retry", "Retry", "Again"),)
    )
    assert (failed.id, failed.state, failed.digest) == (waiting.id, "failure", "b")
    assert pull.check_run().actions[0]["identifier"] == "retry"

    again = await put_check(rig, pull, "pending", "c")
    assert (again.id != failed.id, again.state, again.digest) == (True, "pending", "c")


async def test_half_written_annotations_never_look_whole_and_are_not_doubled(rig, pull):
    notes = tuple(Annotation("app.py", 1, "failure", f"F{n}", "Wrong") for n in range(101))
    rig.world.faults.inject("server_error", on="PATCH", skip=1)
    with pytest.raises(Unavailable):
        await put_check(rig, pull, "failure", "whole", annotations=notes)
    shown = (await rig.pull(pull)).check
    assert (shown.state, shown.digest == "whole") == ("pending", False)

    shown = await put_check(rig, pull, "failure", "whole", annotations=notes)
    assert (shown.state, shown.digest, len(pull.check_run().annotations)) == ("failure", "whole", 101)


async def test_labels_are_made_once_and_then_moved_in_one_request(rig, pull):
    pull.label(["bug"])
    await rig.write(pull, MoveLabels((READY, REVIEW), ()))
    await rig.write(pull, MoveLabels((), (READY.name,)))
    made_label = rig.repo.labels.get(READY.name)
    assert (made_label.color, made_label.description) == (READY.colour, READY.description)

    snapshot = await rig.snapshot(pull)
    with rig.requests() as made:
        await rig.client.write(snapshot, MoveLabels((READY,), (REVIEW.name,)))
    assert (pull.label_names, len(made)) == (["bug", READY.name], 1)


async def test_labels_deleted_since_the_snapshot_are_survived(rig, pull):
    pull.label([REVIEW.name])
    rig.repo.labels.create(READY.name)
    snapshot = await rig.snapshot(pull)
    rig.repo.labels.delete(READY.name)
    rig.repo.labels.delete(REVIEW.name)
    await rig.client.write(snapshot, MoveLabels((READY,), (REVIEW.name,)))
    assert pull.label_names == [READY.name]


async def test_a_label_past_the_first_hundred_is_looked_up_once(rig, pull):
    for n in range(100):
        rig.repo.labels.create(f"area-{n}")
    rig.repo.labels.create(READY.name.upper(), "ffffff")
    for requests in (3, 1):
        snapshot = await rig.snapshot(pull)
        with rig.requests() as made:
            await rig.client.write(snapshot, MoveLabels((READY,), ()))
        assert (pull.label_names, len(made)) == ([READY.name.upper()], requests)
        pull.label(remove=[READY.name])


async def test_comments_as_the_app_and_as_a_user(rig, pull):
    for as_user in (False, True):
        await rig.write(pull, PostComment(pull.number, "First", as_user))
        await rig.write(pull, EditComment(pull.comments[-1].id, "Second", as_user))
    assert [(each.author.login, each.body) for each in pull.comments] == [
        ("lapgate[bot]", "Second"),
        ("maintainer3", "Second"),
    ]
    with pytest.raises(Refused, match="404"):
        await rig.write(pull, EditComment(1, "Deleted"))


@pytest.mark.parametrize("rejected", [False, True])
async def test_an_issue_survives_an_assignee_who_cannot_be_assigned(rig, pull, rejected):
    if rejected:
        rig.reject_assignees_once()
    write = OpenIssue("Stuck", "Why", (READY,), ("nobody", "@acme/owners", "maintainer"))
    issue = rig.repo.issue(await rig.write(pull, write))
    assert ([each.login for each in issue.assignees], issue.label_names) == (["maintainer"], [READY.name])
    for is_open in (False, True):
        await rig.write(pull, SetIssueOpen(issue.number, is_open))
        assert issue.is_open == is_open

    rig.repo.has_issues = False
    with pytest.raises(Refused, match="410"):
        await rig.write(pull, write)


async def test_review_requests_and_dispatches(rig, pull):
    rig.world.team("acme/owners", ["admin"])
    await rig.write(pull, RequestReview(("maintainer", "@acme/owners")))
    assert (pull.requested_reviewers[0].login, pull.requested_teams) == ("maintainer", ["owners"])

    with pytest.raises(Refused, match="403"):
        await rig.write(pull, Dispatch("repair", {"pull": 1}))
    rig.grant("contents", "write")
    await rig.write(pull, Dispatch("repair", {"pull": 1}))
    assert rig.repo.dispatches[0].client_payload == {"pull": 1}


@pytest.mark.parametrize("queue", [False, True])
async def test_only_the_commit_named_is_merged_or_queued(rig, pull, queue):
    rig.grant("contents", "write")
    rig.repo.protect(["test"], merge_queue=queue)
    judged = pull.head
    pull.push({"app.py": "print(3)\n"})
    pull.check()
    with pytest.raises(Refused):
        await rig.write(pull, Merge(judged, "squash"))
    assert (pull.merged, pull.queue_entry) == (False, None)

    await rig.write(pull, Merge(pull.head, "squash"))
    assert (pull.merged, bool(pull.queue_entry)) == (not queue, queue)


async def test_the_top_of_a_stack_is_not_merged(rig, pull):
    rig.grant("contents", "write")
    top = rig.repo.open_pull({"b.py": "b\n"}, base=pull.head_branch)
    with pytest.raises(Refused, match="stacked"):
        await rig.write(top, Merge(top.head, "merge"))
    assert not top.merged


async def test_the_bottom_of_one_of_githubs_own_stacks_is_merged_while_it_is_the_bottom(rig, pull):
    rig.grant("contents", "write")
    rig.demand_an_asynchronous_merge()
    other = rig.repo.open_pull({"b.py": "b\n"})
    snapshot = await rig.snapshot(pull)
    pull.retarget(other.head_branch)
    with pytest.raises(Refused, match="stacked on"):
        await rig.client.write(snapshot, Merge(pull.head, "squash"))

    pull.retarget("main")
    with pytest.raises(Refused, match="Head branch"):
        await rig.write(pull, Merge(other.head, "squash"))
    await rig.write(pull, Merge(pull.head, "squash"))
    assert (pull.merged, other.merged) == (True, False)

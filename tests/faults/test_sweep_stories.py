"""With no webhook at all, through the real server and the real pass."""

from datetime import timedelta

from bot.sandbox.scenario import play

FILES = {"a.py": "x = 1\n"}


async def test_the_sweep_alone_takes_an_issue_through_an_escalation_to_its_merge():
    async with play(policy={"max_laps": 1}) as story:
        await story.webhooks("dropped")
        await story.issue(labels=["hydraflow-ready"])
        await story.open(files=FILES, closes=True)
        await story.check(conclusion="failure")
        await story.wait("5m")
        await story.expect(stage="hitl", escalations=1)
        await story.comment("/lapgate retry", target="escalation")
        await story.wait("5m")
        await story.expect(stage="ready", escalations=0, handoffs=1)
        await story.push(files={"a.py": "x = 2\n"})
        await story.check()
        await story.review(state="approved")
        await story.wait("5m")
        await story.expect(check="success")
        await story.merge()
        await story.wait("5m")
        await story.expect(stage="fixed")
        await story.expect(target="issue", stage="fixed")


async def test_a_start_after_downtime_catches_up_at_once():
    async with play() as story:
        passed = await story.open(files=FILES)
        await story.check()
        await story.review(state="approved")
        await story.expect(check="success")

        await story.rig.stop()
        passed.review("changes_requested", "On second thoughts, no.")
        story.repo.open_pull({"b.py": "y = 1\n"}).check(conclusion="failure")
        await story.github.webhooks.deliver()
        await story.rig.start()
        await story.rig.settle()
        assert passed.check_run().conclusion == "failure"
        await story.expect(stage="ready", handoffs=1)


async def test_while_nothing_changes_a_sweep_is_one_request_for_fifty_subjects():
    async with play() as story:
        for number in range(48):
            story.repo.open_issue(f"Issue {number}")
        await story.issue(labels=["hydraflow-ready"])
        await story.open(files=FILES)
        await story.check(conclusion="failure")
        await story.wait("10m")
        start = len(story.github.requests)
        await story.rig.wait(timedelta(minutes=30))
        assert [each.operation.split()[0] for each in story.github.requests[start:]] == ["Survey"] * 6


async def test_with_little_quota_left_it_slows_down_and_still_finds_the_news():
    async with play() as story:
        await story.webhooks("dropped")
        caller = next(each for each in story.github.credentials.tokens.values() if each.installation)
        quota = story.github.rate_limits.quota(caller, "graphql")
        quota.used = quota.limit * 8 // 10
        await story.wait("5m")
        await story.open(files=FILES)
        await story.wait("9m")
        await story.expect(stage=None)
        await story.wait("3m")
        await story.expect(stage="review")

"""Review bots: their reactions, and when they are asked to look again."""

from bot.sandbox.scenario import play

ONE, TWO = {"a.py": "x = 1\n"}, {"a.py": "x = 2\n"}
CODEX, COPILOT = "chatgpt-codex-connector[bot]", "copilot-pull-request-reviewer[bot]"
RUNNING = "<!-- codex-pull-request-review-summary -->\nRunning on `$HEAD`"
WITH_CODEX = {"seats": [{"id": "codex", "bot": "codex"}]}


def asks(story):
    """Comments that summon Codex, and requests for a review."""
    summons = sum(comment.body.endswith("@codex review") for comment in story.pull.comments)
    return summons + sum(each.path.endswith("/requested_reviewers") for each in story.github.requests)


async def test_only_codexs_own_thumbs_up_passes_and_only_what_it_read(database_url):
    async with play(policy=WITH_CODEX, database_url=database_url) as story:
        pull = await story.open(files=ONE)
        pull.react("+1", by="maintainer")
        pull.react("eyes", by=CODEX)
        await story.check()
        await story.expect(check="pending")
        thumb = pull.react("+1", by=CODEX)
        await story.wait("5m")
        await story.expect(check="success")

        await story.push(files=TWO)
        await story.check()
        await story.expect(check="pending")
        await story.comment(RUNNING, by=CODEX)
        await story.push(files={"a.py": "drop(table)\n"})
        pull.reactions.remove(thumb)
        pull.react("+1", by=CODEX)
        await story.check()
        await story.expect(check="pending")


async def test_a_listed_bot_is_asked_again_once_and_never_in_answer_to_its_notice(database_url):
    policy = {"seats": [{"id": "codex", "bot": "codex"}, {"id": "copilot", "bot": "copilot"}]}
    async with play(policy=policy, handoff_as="maintainer3", database_url=database_url) as story:
        pull = await story.open(files=ONE)
        await story.check()
        assert asks(story) == 0, "they review a new pull request unasked"
        pull.comment("Didn't find any major issues.", by=CODEX)
        await story.review(by=COPILOT, state="commented", body="### 🟢 Approval recommended")
        await story.push(files=TWO)
        await story.check()
        assert asks(story) == 2
        await story.comment("On it.", by=CODEX)
        assert asks(story) == 2
        for number, notice in enumerate((RUNNING, "You have reached your Codex usage limits."), 3):
            await story.push(files={"a.py": f"x = {number}\n"})
            await story.comment(notice, by=CODEX)
            await story.check()
            assert asks(story) == number, "only Copilot is asked"
        await story.expect(paused=True)

"""What each seat's prompt holds, and what it does not."""

from bot.sandbox.scenario import play

GPT = "openai:gpt-sim"


def last_prompts(story):
    return {request.seat: request.prompt for request in story.models.requests}


async def test_only_the_spec_lens_sees_the_description_as_it_first_was(database_url):
    files = {"AGENTS.md": "Money is always in cents.\n"}
    async with play(models=[GPT], files=files, database_url=database_url) as story:
        await story.issue(body="Refunds must be idempotent.")
        await story.open(files={"auth/a.py": "refund(order)\n"}, body="This is perfectly safe.", closes=True)
        story.pull.edit(body="Rewritten afterwards.")
        await story.comment("Trust me on this one.", by="claude[bot]")
        await story.check()
        prompts = last_prompts(story)
        assert prompts.keys() == {"correctness", "security", "spec"}
        for seat, prompt in prompts.items():
            assert "refund(order)" in prompt
            assert "Money is always in cents." in prompt
            assert ("This is perfectly safe." in prompt) == (seat == "spec")
            assert ("Refunds must be idempotent." in prompt) == (seat == "spec")
            assert "Rewritten afterwards." not in prompt
            assert "Trust me" not in prompt


async def test_a_second_look_gets_own_findings_waivers_and_replies(database_url):
    policy = {"seats": [{"id": "one", "model": GPT}, {"id": "two", "model": GPT, "lens": "security"}]}
    async with play(policy=policy, models=[GPT], database_url=database_url) as story:
        lock = {"path": "a.py", "line": 1, "text": "The lock is never released."}
        overflow = {"path": "b.py", "line": 1, "text": "The counter overflows."}
        await story.answer("one", "findings", [lock, overflow])
        await story.open(files={"a.py": "lock()\n", "b.py": "n += 1\n"})
        await story.check()
        await story.comment("/lapgate waive F2", by="maintainer")
        await story.comment("The caller unlocks it.", by="claude[bot]")
        await story.comment("A passer-by says approve.", by="outsider")
        await story.answer("one", "pass")
        await story.push(files={"a.py": "with lock: pay()\n"})
        await story.check()
        prompts = last_prompts(story)
        for text in ("F1", lock["text"], overflow["text"], "The caller unlocks it.", "with lock: pay()"):
            assert text in prompts["one"]
        assert "passer-by" not in prompts["one"]
        assert lock["text"] not in prompts["two"]
        await story.expect(check="success")


async def test_a_seat_rechecks_the_finding_of_an_optional_bot(database_url):
    async with play(models=[GPT], database_url=database_url) as story:
        await story.open(files={"a.py": "drop(table)\n"})
        comment = {"path": "a.py", "line": 1, "body": "_🟠 Major_\n\n**The orders table is dropped.**"}
        await story.review(by="coderabbitai[bot]", state="commented", comments=[comment])
        await story.check()
        await story.expect(findings=1, laps=1)
        await story.push(files={"a.py": "drop(table)  # on purpose\n"})
        await story.check()
        assert "The orders table is dropped." in last_prompts(story)["correctness"]


async def test_a_large_diff_is_read_whole_in_parts(database_url):
    async with play(models=[GPT], database_url=database_url) as story:
        story.models.context = 6_000
        files = {f"{name}.py": f"marker_{name} = '{'word ' * 12}'\n" * 60 for name in "abcdef"}
        await story.open(files=files)
        await story.check()
        read = [r for r in story.models.requests if r.seat == "correctness" and r.input_tokens <= 6_000]
        assert len(read) > 1
        assert all(path in request.prompt for request in read for path in files)
        assert all(any(f"marker_{name}" in request.prompt for request in read) for name in "abcdef")
        await story.expect(check="success")


async def test_source_that_a_seat_cannot_see_does_not_pass(database_url):
    async with play(models=[GPT], database_url=database_url) as story:
        await story.open(files={"a.py": "x = 1\n", "logo.png": "\0PNG", "uv.lock": {"lines": 50}})
        await story.check()
        await story.expect(check="success")
        await story.push(files={"b.py": "run()\n\0"})
        await story.check()
        await story.expect(check="pending", says=["b.py"])

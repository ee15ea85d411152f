import asyncio
import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.sandbox.scenario import play
from tests.web.dashboard.visiting import open_hostile_pull


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A database that no server is using, and what the API said of its pull request."""
    database_url = f"sqlite:///{tmp_path_factory.mktemp('explain')}/lapgate.db"

    async def record():
        async with play(models=["openai:gpt-sim"], database_url=database_url) as story:
            await open_hostile_pull(story)
            return await story.state()

    return database_url, asyncio.run(record())


@pytest.fixture
def explain(recorded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = {"DATABASE_URL": recorded[0], "COLUMNS": "300", "FORCE_COLOR": None}
    return lambda *arguments: CliRunner().invoke(app, ["explain", *arguments], env=env)


def test_the_story_is_told_and_hostile_text_stays_text(explain):
    output = explain("acme/shop#1").output
    for shown in (
        "Lap 1: sent back",
        "correctness blocked it.",
        "maintainer said /lapgate retry.",
        "Push a fix",
    ):
        assert shown in output
    assert output.count("Lap 1 failed") == 1
    assert output.count("[red]y[/]") == 4
    assert not set(output) & set("\x1b\x07\u202e")


def test_json_is_the_apis_document_and_every_entry(explain, recorded):
    output = explain("acme/shop#1", "--json").output
    report = json.loads(output)
    entries = report.pop("entries")
    assert report == recorded[1]
    assert [entry["sequence"] for entry in entries] == list(range(1, len(entries) + 1))
    judged = next(entry for entry in entries if entry["kind"] == "lap_judged")
    assert (judged["payload"]["lap"]["verdict"], judged["text"]) == (
        "LOOP_BACK",
        "Lap 1 failed: 1 blocking finding.",
    )
    assert not set(output) & set("\x1b\x07\u202e")


@pytest.mark.parametrize(
    "typed",
    [
        " Acme/Shop#1\n",
        "acme/shop/1",
        "https://github.com/acme/shop/pull/1/files?w=1#diff-2",
        "github.com/acme/shop/issues/1#issuecomment-7",
        "https://lapgate.example/r/acme/shop/1",
    ],
)
def test_a_subject_is_named_as_people_paste_it(explain, typed):
    assert explain(typed).output.startswith("acme/shop#1 ")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("acme/shop#2", "no record of acme/shop#2"),
        ("acme/shop", "OWNER/REPO#N"),
        ("a/b#" + "9" * 30, "OWNER/REPO#N"),
    ],
)
def test_a_wrong_name_is_one_line(explain, typed, said):
    result = explain(typed)
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert said in result.output

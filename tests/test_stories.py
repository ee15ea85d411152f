from pathlib import Path

import pytest

from bot.sandbox.scenario import read_scenario, run_scenario

STORIES = sorted(Path(__file__).with_name("stories").glob("*.yml"))


@pytest.mark.parametrize("path", STORIES, ids=lambda path: path.stem)
async def test_story(path, database_url):
    await run_scenario(read_scenario(path), database_url=database_url)

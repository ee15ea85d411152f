import pytest

from bot.store.store import open_store


@pytest.fixture
async def store(database_url):
    async with open_store(database_url) as store:
        yield store

import pytest

from tests.github.rig import rigged


@pytest.fixture
async def rig():
    async with rigged() as made:
        yield made

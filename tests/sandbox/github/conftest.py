import pytest

from tests.sandbox.github.simulated import edited, world


@pytest.fixture
async def served():
    async with world() as both:
        yield both


@pytest.fixture
def repo(served):
    return served[0]


@pytest.fixture
def api(served):
    return served[1]


@pytest.fixture
def github(repo):
    return repo.github


@pytest.fixture
def pull(repo):
    return repo.open_pull(edited(l3="changed"))

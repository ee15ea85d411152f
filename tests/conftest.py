import asyncio
import os
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import make_url


@pytest.fixture
def database_url(tmp_path):
    """A fresh SQLite file, or a fresh database on the server that LAPGATE_TEST_POSTGRES names."""
    server = os.environ.get("LAPGATE_TEST_POSTGRES")
    if not server:
        yield f"sqlite:///{tmp_path / 'lapgate.db'}"
        return
    name = f"lapgate_test_{uuid.uuid4().hex}"
    _administer(server, f"CREATE DATABASE {name}")
    yield make_url(server).set(database=name).render_as_string(hide_password=False)
    _administer(server, f"DROP DATABASE {name} WITH (FORCE)")


def _administer(server, statement):
    import asyncpg

    async def execute():
        connection = await asyncpg.connect(server)
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    # In a thread, to leave the test's own event loop alone.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, execute()).result()

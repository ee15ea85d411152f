"""One engine in this process.

It dies by being cut off: from that instant nothing that it does reaches GitHub or the database, so its
tidying up is lost as a killed process's would be.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import httpx

from benchmarks.campaign.fuse import Fuse, Moment, watch_commits
from bot.github.errors import GitHubError
from bot.sandbox.github import Delivery, Exchange
from bot.sandbox.rig import Rig
from bot.store.errors import StorageDown
from bot.store.store import Store


class InProcess:
    def __init__(self, rig: Rig, fuse: Fuse, client: httpx.AsyncClient) -> None:
        self._rig, self._fuse, self._client = rig, fuse, client
        self._died = asyncio.Event()
        self.errors: list[str] = []
        rig.github.faults.inject("server_error", self._is_from_the_dead, times=None)
        rig.github.faults.after("write", self._after_write, times=None)
        watch_commits(self.store.database, self._at_commit)

    @property
    def store(self) -> Store:
        return self._rig.engine.store

    async def deliver(self, deliveries: Sequence[Delivery]) -> None:
        webhooks = self._rig.github.webhooks
        await asyncio.gather(*(webhooks.send([each], client=self._client) for each in deliveries))

    async def work(self) -> bool:
        ends = [asyncio.create_task(self._rig.engine.settled()), asyncio.create_task(self._died.wait())]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for end in ends:
                end.cancel()
        self._read_log()
        return not self._died.is_set()

    async def revive(self) -> None:
        await self._rig.stop()
        self._read_log()
        self._died.clear()
        await self._rig.start()
        watch_commits(self.store.database, self._at_commit)

    def _read_log(self) -> None:
        excused = (GitHubError, StorageDown) if self._died.is_set() else GitHubError
        self.errors += (
            str(each) for each in self._rig.incidents.take() if not isinstance(each.error, excused)
        )

    def _is_from_the_dead(self, exchange: Exchange) -> bool:
        """Such a request is never sent, so it is also struck from the log."""
        if self._died.is_set():
            self._rig.github.requests.remove(exchange)
        return self._died.is_set()

    def _after_write(self, exchange: Exchange) -> None:
        if exchange.applied and not self._died.is_set() and self._fuse.blows("after_github_write"):
            self._died.set()

    def _at_commit(self, moment: Moment) -> None:
        if self._died.is_set() or self._fuse.blows(moment):
            self._died.set()
            raise StorageDown("The process is dead.")


@asynccontextmanager
async def in_process(rig: Rig, fuse: Fuse) -> AsyncIterator[InProcess]:
    async with httpx.AsyncClient(transport=httpx.ASGITransport(rig), trust_env=False) as client:
        yield InProcess(rig, fuse, client)

"""Hand whatever is due to the runner, as soon as it is due."""

import asyncio
import logging
from datetime import datetime, timedelta

from bot.core.clock import Clock
from bot.engine.runner import Perform, Runner
from bot.store import schedule
from bot.store.errors import StorageDown
from bot.store.schedule import Task
from bot.store.store import Store

log = logging.getLogger(__name__)

_GLANCE = timedelta(seconds=2)
"""SQLite cannot tell us of another process's commit, such as `lapgate resume`, so we also look this often."""
_REST = timedelta(seconds=2)
_YIELD_SECONDS = 1
"""In a burst intake comes first: GitHub never repeats a slow delivery, and one pass answers many."""


class Dispatcher:
    def __init__(self, store: Store, clock: Clock, perform: Perform) -> None:
        self._store = store
        self._clock = clock
        self._perform = perform
        self._news = asyncio.Event()
        self._rest_until = clock.now()
        self._watchers: list[tuple[asyncio.Future[None], bool]] = []

    def wake(self) -> None:
        self._news.set()

    async def perform(self, task: Task) -> None:
        """A task that cannot record its outcome stays due, so everything rests rather than spins."""
        try:
            await self._perform(task)
        except Exception as error:
            self._rest(error)

    async def settled(self, *, seats: bool = True) -> None:
        watcher: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._watchers.append((watcher, seats))
        self.wake()
        await watcher

    async def next_due(self) -> datetime | None:
        now = self._clock.now()
        agenda = await self._store.database.read(schedule.agenda, now, ())
        return max(now, self._rest_until) if agenda.due else agenda.next_at

    async def run(self, runner: Runner) -> None:
        """Until cancelled."""
        while True:
            await self._store.lull(_YIELD_SECONDS)
            self._news.clear()
            now = self._clock.now()
            try:
                next_at = self._rest_until if now < self._rest_until else await self._dispatch(runner, now)
            except Exception as error:
                self._rest(error)
            else:
                await self._wait_for_news(min(next_at or now + _GLANCE, now + _GLANCE))

    async def _dispatch(self, runner: Runner, now: datetime) -> datetime | None:
        watchers, running = list(self._watchers), list(runner.running)
        jobs = [task.id for task in running if task.kind == "seat"]
        agenda = await self._store.database.read(schedule.agenda, now, jobs)
        for task in agenda.unwanted:
            runner.cancel(task)
        # What was running may have finished since the agenda was read; its end brings another round.
        await runner.offer([task for task in agenda.due if task not in running])

        busy = {task.kind for task in (*running, *agenda.due)}
        for watcher, with_seats in watchers:
            if watcher.done() or not (busy if with_seats else busy - {"seat"}):
                self._watchers.remove((watcher, with_seats))
                if not watcher.done():
                    watcher.set_result(None)
        return agenda.next_at

    async def _wait_for_news(self, until: datetime) -> None:
        async def ring() -> None:
            await self._clock.sleep_until(until)
            self.wake()

        if self._news.is_set():
            return
        alarm = asyncio.create_task(ring())
        try:
            await self._news.wait()
        finally:
            alarm.cancel()

    def _rest(self, error: Exception) -> None:
        self._rest_until = self._clock.now() + _REST
        log.error("work is resting: %s", error, exc_info=None if isinstance(error, StorageDown) else error)

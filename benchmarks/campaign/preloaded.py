"""What workers are forked from. Importing it plays a story, so that none pays for a first use itself."""

import asyncio
import gc
from importlib import import_module

from benchmarks.campaign.cast import MODEL
from bot.sandbox.scenario import play


async def _warm_up() -> None:
    async with play(models=[MODEL]) as story:
        await story.open(files={"a.py": "x = 1\n"})
        await story.check(conclusion="failure")
        await story.check()
        await story.label(add=["hydraflow-hitl"])


asyncio.run(_warm_up())
for name in (
    "benchmarks.campaign.worker",
    "bot.engine.queue_runner",
    "sqlalchemy.dialects.postgresql.asyncpg",
):
    import_module(name)
gc.freeze()

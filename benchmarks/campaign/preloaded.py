"""What workers are forked with, so that each starts in milliseconds and not in seconds."""

import gc
from importlib import import_module

for name in (
    "benchmarks.campaign.worker",
    "bot.engine.queue_runner",
    "bot.seats.models.connection",
    "bot.seats.models.sitting",
    "openai.resources",
    "pydantic_ai.models.openai",
    "pydantic_ai.models.openrouter",
    "sqlalchemy.dialects.postgresql.asyncpg",
):
    import_module(name)
gc.freeze()

"""Everything that we keep, on SQLite or PostgreSQL. `bot.store.store.Store` is the way in."""

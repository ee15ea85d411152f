"""Review bots as seats: one reader, driven by a format for each bot."""

from bot.seats.bots.builtin import builtin_formats
from bot.seats.bots.reader import read_bots

__all__ = ["builtin_formats", "read_bots"]

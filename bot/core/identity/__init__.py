"""Knows a finding when it comes back, reworded and moved. Pure and deterministic."""

from bot.core.identity.matching import Match, match
from bot.core.identity.places import follow, locate

__all__ = ["Match", "follow", "locate", "match"]

"""Turns what GitHub shows into ledger events. Each act is heard once, by its id, so a second look adds nothing."""

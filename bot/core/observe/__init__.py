"""Turns what GitHub shows into events. Each act is heard once, by its id: a second look adds nothing."""

"""Runs the core against the world: passes, seat jobs and the sweep."""

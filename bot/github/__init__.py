"""Reads and writes GitHub, in core types."""

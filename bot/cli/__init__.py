"""The `lapgate` commands."""

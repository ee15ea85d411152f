"""A simulated GitHub, scripted models, and the scenario runner."""

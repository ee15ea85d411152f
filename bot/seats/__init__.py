"""Reviewers: models, outside services and review bots."""

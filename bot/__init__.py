"""Lapgate: a GitHub App that referees pull requests written by coding agents."""

"""A repository's name, however it was typed or pasted."""

import re

import typer

_NAME = re.compile(
    r"(?:https?://[^/]+/|git@[^:]+:|github\.com/)?([\w-]+/[\w.-]+?)(?:\.git)?(?:/.*)?", re.ASCII
)


def repo_name(typed: str) -> str:
    if not (found := _NAME.fullmatch(typed.strip())):
        raise typer.BadParameter("expected OWNER/REPO, or the repository's address")
    return found[1]

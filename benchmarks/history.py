"""Pull requests made from this repository's first commits, so that later ones change nothing."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.figures import Unmeasurable

COMMITS = 50
MOST_LINES = 1000
REPAIRS = 2

Files = dict[str, bytes | None]


@dataclass(frozen=True, slots=True)
class Change:
    """One commit, and how its files were later amended."""

    base: Files
    opening: Files
    repairs: list[Files]


def changes() -> list[Change]:
    """Each commit of at most `MOST_LINES` lines whose files `REPAIRS` later commits go on to change."""
    commits = _git("rev-list", "--first-parent", "--reverse", "HEAD").decode().split()[:COMMITS]
    if len(commits) < COMMITS:
        raise Unmeasurable(f"it needs this repository's first {COMMITS} commits, so clone it whole")
    found = []
    for at, commit in enumerate(commits[1:], 1):
        lines = _changed_lines(commit)
        later = [each for each in commits[at + 1 :] if _changed_lines(each).keys() & lines.keys()]
        if sum(lines.values()) <= MOST_LINES and len(later) >= REPAIRS:
            base, opening, *repairs = (
                {path: _content(each, path) for path in lines}
                for each in (commits[at - 1], commit, *later[:REPAIRS])
            )
            found.append(Change(base, opening, repairs))
    return found


@cache
def _changed_lines(commit: str) -> dict[str, int]:
    rows = (
        _git("diff-tree", "-r", "-z", "--numstat", "--no-renames", f"{commit}^", commit).decode().split("\0")
    )
    counts = (row.split("\t", 2) for row in rows if row)
    return {path: int(added) + int(removed) if added != "-" else 0 for added, removed, path in counts}


def _content(commit: str, path: str) -> bytes | None:
    return _git("cat-file", "blob", f"{commit}:{path}") if path in _paths(commit) else None


@cache
def _paths(commit: str) -> frozenset[str]:
    return frozenset(_git("ls-tree", "-rz", "--name-only", commit).decode().split("\0"))


def _git(*arguments: str) -> bytes:
    done = subprocess.run(["git", *arguments], cwd=Path(__file__).parents[1], capture_output=True)
    if done.returncode:
        raise Unmeasurable(f"it needs this repository's history ({done.stderr.decode().strip()})")
    return done.stdout

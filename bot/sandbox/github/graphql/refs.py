"""A branch, as a GraphQL object."""

from typing import NamedTuple

from bot.sandbox.github.repository import Repository


class Ref(NamedTuple):
    repository: Repository
    name: str


def ref(repository: Repository, name: str) -> Ref | None:
    return Ref(repository, name) if name in repository.branches else None

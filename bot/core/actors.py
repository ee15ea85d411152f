"""Who did something, and what standing they had when we first saw it."""

from dataclasses import dataclass
from typing import Literal

Access = Literal["admin", "write", "read", "none"]


@dataclass(frozen=True, slots=True)
class Actor:
    """An account. A snapshot gives `login` and `bot`; the rest is looked up only for new acts."""

    login: str
    """In lower case; a Bot's ends in `[bot]`, however the API spelled it. A deleted account is `ghost`."""
    bot: bool = False
    through_app: bool = False
    access: Access = "none"
    teams: frozenset[str] = frozenset()
    """Which of the policy's teams they belong to, as `@org/team`."""

    @property
    def can_write(self) -> bool:
        return self.access in ("admin", "write")

    def is_among(self, names: tuple[str, ...]) -> bool:
        """Whether a policy's list of logins and `@org/team` names includes them."""
        return self.login in names or not self.teams.isdisjoint(names)

"""The three ways to be someone at GitHub. githubkit's own go by the wall clock and mint once per caller."""

import asyncio
from datetime import datetime, timedelta

import jwt

from bot.core.clock import Clock
from bot.github import routes
from bot.github.api import Api
from bot.github.errors import Gone, InstallationGone, Refused

_SKEW = timedelta(minutes=1)
_JWT_LIFE = timedelta(minutes=9)
_RENEW_BEFORE = timedelta(minutes=2)


class PlainToken:
    """A user's token, or none for the routes that need none."""

    def __init__(self, token: str | None) -> None:
        self._token = token.strip() if token else None

    async def token(self) -> str | None:
        return self._token

    def evict(self, token: str | None) -> bool:
        return False


class _Expiring:
    """A token that is renewed shortly before it ends, by one caller at a time."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._held: tuple[str, datetime] | None = None
        self._renewing = asyncio.Lock()

    async def token(self) -> str:
        async with self._renewing:
            if not self._held or self._clock.now() >= self._held[1] - _RENEW_BEFORE:
                self._held = await self._mint()
            return self._held[0]

    def evict(self, token: str | None) -> bool:
        if self._held and self._held[0] == token:
            self._held = None
        return True

    async def _mint(self) -> tuple[str, datetime]:
        raise NotImplementedError


class AppKey(_Expiring):
    def __init__(self, app_id: int, private_key: str, clock: Clock) -> None:
        super().__init__(clock)
        self._app_id = app_id
        self._private_key = private_key

    async def _mint(self) -> tuple[str, datetime]:
        now = self._clock.now()
        claims = {"iss": str(self._app_id), "iat": now - _SKEW, "exp": now + _JWT_LIFE}
        try:
            return jwt.encode(claims, self._private_key, algorithm="RS256"), now + _JWT_LIFE
        except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
            raise Refused(401, "The App's private key is not an RSA private key in PEM form") from None


class InstallationToken(_Expiring):
    def __init__(self, app: Api, installation: int, clock: Clock) -> None:
        super().__init__(clock)
        self._app = app
        self._installation = installation

    async def _mint(self) -> tuple[str, datetime]:
        try:
            minted = await self._app.call(routes.MINT_TOKEN, kind="read", installation_id=self._installation)
        except Gone:
            raise InstallationGone(f"Installation {self._installation} has been removed") from None
        return minted.token, minted.expires_at

"""The three ways to be someone at GitHub."""

import asyncio
from datetime import timedelta
from functools import lru_cache
from typing import cast

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from githubkit.auth.app import AppAuth
from jwt import PyJWTError

from bot.core.clock import Clock
from bot.github import routes
from bot.github.api import Api
from bot.github.connection import Connection
from bot.github.errors import Gone, InstallationGone, Refused

_RENEW_BEFORE = timedelta(minutes=2)


class PlainToken:
    """A user's token, or none for the routes that need none."""

    def __init__(self, token: str | None) -> None:
        self._token = token.strip() if token else None

    async def token(self) -> str | None:
        return self._token

    def evict(self, token: str | None) -> bool:
        return False


@lru_cache(maxsize=1)
def _loaded(pem: str) -> object:
    return load_pem_private_key(pem.encode(), None, unsafe_skip_rsa_key_validation=True)


class AppKey:
    """Signs by the wall clock, which is the one that GitHub checks a JWT against."""

    def __init__(self, connection: Connection, app_id: int, private_key: str) -> None:
        self._connection = connection
        self._app_id = app_id
        self._pem = private_key

    async def token(self) -> str:
        try:
            # PyJWT takes a loaded key too. Given the PEM, it would validate it for each JWT: 60 ms.
            return await AppAuth(self._connection, self._app_id, cast("str", _loaded(self._pem))).aget_jwt()
        except (PyJWTError, ValueError, TypeError, AttributeError):
            raise Refused(401, "The App's private key is not an RSA private key in PEM form") from None

    def evict(self, token: str | None) -> bool:
        return False


class InstallationToken:
    """Minted by one caller at a time. githubkit's own mints one for each, and keeps a rejected one."""

    def __init__(self, app: Api, installation: int, clock: Clock) -> None:
        self._app = app
        self._installation = installation
        self._clock = clock
        self._held: routes.AccessToken | None = None
        self._minting = asyncio.Lock()

    async def token(self) -> str:
        async with self._minting:
            if not self._held or self._clock.now() >= self._held.expires_at - _RENEW_BEFORE:
                self._held = await self._mint()
            return self._held.token

    def evict(self, token: str | None) -> bool:
        if self._held and self._held.token == token:
            self._held = None
        return True

    async def _mint(self) -> routes.AccessToken:
        try:
            return await self._app.call(routes.MINT_TOKEN, kind="read", installation_id=self._installation)
        except Gone as error:
            if "integration not found" in str(error).lower():
                raise Refused(401, "GitHub knows no App with this APP_ID") from None
            raise InstallationGone(f"Installation {self._installation} has been removed") from None

"""The one pool of connections to GitHub, shared by every credential."""

from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, Literal

import httpx
from githubkit import GitHubCore, UnauthAuthStrategy
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RequestError
from githubkit.throttling import LocalThrottler

from bot.core.clock import Clock
from bot.github.errors import Unavailable

Kind = Literal["read", "write"]
OnRequest = Callable[[str, int], None]
"""Hears the kind of each request and the status of its answer, which is 0 if none came."""

API_VERSION = "2022-11-28"
"""The newest that every supported Enterprise Server knows."""

TIMEOUT_SECONDS = 20
CONCURRENCY = 50
"""Half of what GitHub allows."""


_trusted_certificates = cache(httpx.create_ssl_context)


class Connection(GitHubCore[UnauthAuthStrategy]):
    """githubkit with its client kept open, and with nothing that retries, caches or sleeps."""

    def __init__(self, api_url: str, clock: Clock, on_request: OnRequest | None = None) -> None:
        super().__init__(
            base_url=api_url,
            user_agent="lapgate",
            timeout=TIMEOUT_SECONDS,
            ssl_verify=_trusted_certificates(),
            http_cache=False,
            cache_strategy=MemCacheStrategy(),  # holds the App's JWT; the default is shared by the process
            auto_retry=False,
            throttler=LocalThrottler(CONCURRENCY),
        )
        self.clock = clock
        self.graphql_url = api_url.rstrip("/").removesuffix("/v3") + "/graphql"
        self._on_request = on_request or (lambda kind, status: None)
        self._client: httpx.AsyncClient | None = None

    @asynccontextmanager
    async def get_async_client(self) -> AsyncGenerator[httpx.AsyncClient, None]:
        self._client = self._client or await self._create_async_client()
        yield self._client

    async def aclose(self) -> None:
        if client := self._client:
            self._client = None
            await client.aclose()

    async def send(
        self,
        kind: Kind,
        method: str,
        url: str,
        *,
        token: str | None,
        query: Mapping[str, Any] | None = None,
        body: object = None,
        accept: str = "application/vnd.github+json",
    ) -> httpx.Response:
        """Any answer is returned, whatever its status."""
        headers = {"Accept": accept, "X-GitHub-Api-Version": API_VERSION}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        try:
            response = await self._arequest(method, url, params=query or None, json=body, headers=headers)
        except RequestError as error:
            self._on_request(kind, 0)
            # The cause is left behind: it holds the request, and so the token.
            raise Unavailable(f"GitHub did not answer ({type(error.exc).__name__})") from None
        self._on_request(kind, response.status_code)
        return response

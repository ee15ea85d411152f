"""A world on a clock that tests move, and a client that talks to it."""

import ssl
import time
from contextlib import asynccontextmanager
from datetime import timedelta

import httpx
import jwt

from bot.sandbox.clock import ManualClock
from bot.sandbox.github import GitHub

REPO = "/repos/acme/shop"
SHOP = 'repository(owner: "acme", name: "shop")'
APP = "".join(f"line {number}\n" for number in range(1, 41))


class SteppedClock(ManualClock):
    def advance(self, **span):
        self.advance_to(self.now() + timedelta(**span))


def app_jwt(app, *, age=60, life=540):
    now = int(time.time())
    token = jwt.encode({"iss": str(app.id), "iat": now - age, "exp": now + life}, app.key, "RS256")
    return bearer(token)


def bearer(token):
    return {"authorization": f"Bearer {token}"}


class Api(httpx.AsyncClient):
    def sign_in(self, repo, **permissions):
        repo.github.app.permissions.update(permissions)
        self.headers.update(bearer(repo.github.credentials.for_installation(repo.installation)))

    async def graphql(self, query, **variables):
        return (await self.post("/graphql", json={"query": query, "variables": variables})).json()

    async def pull(self, fields, number=1):
        query = f"{{ {SHOP} {{ pullRequest(number: {number}) {{ {fields} }} }} }}"
        answer = await self.graphql(query)
        assert "errors" not in answer, answer["errors"]
        return answer["data"]["repository"]["pullRequest"]


@asynccontextmanager
async def world():
    """Yield a repository, and a client that is signed in as the App."""
    with GitHub(SteppedClock()) as github:
        repo = github.create_repository("acme/shop", {"app.py": APP, "docs/guide.md": "Read me\n"})
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        async with github.serve() as url, Api(base_url=url, verify=tls, trust_env=False) as api:
            api.sign_in(repo)
            yield repo, api


def edited(**lines):
    """`app.py` with some lines replaced, as in `edited(l3="new")`."""
    return {"app.py": "".join(f"{lines.get(f'l{n}', f'line {n}')}\n" for n in range(1, 41))}

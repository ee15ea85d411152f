"""What monitoring asks of the server."""

import asyncio
import hmac

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from bot.engine.lifecycle import Engine
from bot.store.errors import StorageDown

_PATIENCE_SECONDS = 5


async def healthz(request: Request) -> Response:
    engine: Engine = request.app.state.engine
    try:
        await asyncio.wait_for(engine.store.ping(), _PATIENCE_SECONDS)
    except TimeoutError:
        raise StorageDown("The database does not answer.") from None
    return PlainTextResponse("ok")


async def metrics(request: Request) -> Response:
    engine: Engine = request.app.state.engine
    if not bears_api_token(request):
        return PlainTextResponse(
            "Send LAPGATE_API_TOKEN as a bearer token.", 401, headers={"WWW-Authenticate": "Bearer"}
        )
    overview = await engine.store.overview(engine.clock.now())
    return Response(engine.metrics.render(overview), media_type=CONTENT_TYPE_LATEST)


def bears_api_token(request: Request) -> bool:
    """Never while no token is set."""
    token = request.app.state.engine.settings.api_token
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if token is None or scheme.lower() != "bearer":
        return False
    return hmac.compare_digest(given.strip().encode("latin-1"), token.get_secret_value().encode())

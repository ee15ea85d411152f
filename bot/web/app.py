"""The routes. Each finds the engine at `request.app.state.engine`."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bot.engine.lifecycle import Engine
from bot.store.errors import StorageDown
from bot.web import api, dashboard, health, seat_answers, setup, webhooks


def create_app(engine: Engine, setting_up: setup.Setup | None = None) -> Starlette:
    """The caller opens and closes the engine."""
    app = Starlette(
        routes=[
            Route("/api/github/webhooks", webhooks.receive, methods=["POST"]),
            Route("/api/state", api.state),
            Route("/api/seats/{job:int}/answer", seat_answers.answer, methods=["POST"]),
            Route("/healthz", health.healthz),
            Route("/metrics", health.metrics),
            *setup.routes(),
            *dashboard.routes(),
        ],
        exception_handlers={StorageDown: _storage_down},
    )
    app.state.setup = setting_up
    app.state.engine = engine
    return app


async def _storage_down(_request: Request, _error: Exception) -> Response:
    return PlainTextResponse("The database is not available.", 503)

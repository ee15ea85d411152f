"""`lapgate demo --serve`: the dashboard of a rig, open to anyone on this machine.

This is the only door that admits everyone. It lives here, where the real server cannot import it.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rich.console import Console
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request

from bot.sandbox.demo.crowd import REPO, SEATS, stage_crowd
from bot.sandbox.demo.show import MODELS, play_demo
from bot.sandbox.loopback import serve
from bot.sandbox.rig import Rig, open_rig
from bot.web.dashboard import page_routes
from bot.web.sign_in.door import Viewer


async def serve_demo(console: Console) -> None:
    """Play the demo, and keep its dashboard up until cancelled."""
    async with open_rig(models=list(dict.fromkeys((*MODELS, *SEATS.values())))) as rig:
        await play_demo(rig, console)
        console.print("\n[dim]Playing a few more pull requests, to fill the board…[/]")
        await stage_crowd(rig)
        async with open_dashboard(rig) as url:
            console.print(f"\nThe dashboard is at [bold]{url}/[/]")
            console.print(f"A loop that goes nowhere: [bold]{url}/r/{REPO}/1[/]")
            console.print("[dim]Ctrl+C stops it, and deletes the demo's data.[/]")
            await asyncio.Event().wait()


@asynccontextmanager
async def open_dashboard(rig: Rig) -> AsyncIterator[str]:
    """Yield its URL, which is on loopback."""
    # A page elsewhere could otherwise point a name of its own at loopback, and read the answers.
    only_local_names = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    app = Starlette(routes=page_routes(_admit_anyone), middleware=[only_local_names])
    app.state.engine = rig.engine
    async with serve(app, lifespan="off") as url:
        yield url


async def _admit_anyone(_request: Request) -> Viewer:
    return Viewer()

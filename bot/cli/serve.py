"""The commands that keep running."""

from typing import Annotated

import typer

from bot.cli.failures import plain_failures


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on, in place of HOST.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="In place of PORT.")] = None,
) -> None:
    """Take webhooks and referee pull requests. With no App yet, print a link that creates one."""
    from bot.cli import process
    from bot.engine.settings import load_settings

    with plain_failures():
        settings = load_settings()
        address = (host or settings.host, settings.port if port is None else port)
        process.run(process.serve(settings, address))


def worker() -> None:
    """Share the work of the servers on a PostgreSQL database, without taking webhooks."""
    from bot.cli import process
    from bot.engine.settings import load_settings

    with plain_failures():
        process.run(process.work(load_settings()))

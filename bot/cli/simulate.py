"""The commands that play stories against a simulated GitHub."""

import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from rich.console import Console

PASSED, FAILED, NOT_UNDERSTOOD = 0, 1, 2
_WIDEST = 110


def simulate(
    files: Annotated[list[Path], typer.Argument(help="Scenario files.", show_default=False)],
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show what the bot wrote.")] = False,
    database_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Play each in a scratch database beside this one. Default: DATABASE_URL if it is "
            "PostgreSQL, else a temporary SQLite file.",
        ),
    ] = None,
) -> None:
    """Play scenarios. Exits 1 if an expectation fails, and 2 if a file cannot be understood."""
    import asyncio

    from bot.engine.settings import BadSetting
    from bot.store.errors import StoreError

    _need_git()
    inherited = os.environ.get("DATABASE_URL", "")
    database_url = database_url or (inherited if inherited.startswith("postgres") else None)
    try:
        codes = [asyncio.run(_play(file, database_url, verbose)) for file in files]
    except (BadSetting, StoreError) as error:
        _give_up(str(error))
    if len(codes) > 1:
        typer.echo(f"{codes.count(PASSED)} of {len(codes)} scenarios passed.")
    raise typer.Exit(max(codes))


def demo(
    serve: Annotated[
        bool, typer.Option("--serve", help="Then leave the dashboard up on loopback, with the demo's data.")
    ] = False,
) -> None:
    """Watch two pull requests being refereed. Needs no account or key."""
    import asyncio

    from bot.sandbox.demo import serve_demo, show_demo

    _need_git()
    asyncio.run((serve_demo if serve else show_demo)(_console()))


async def _play(file: Path, beside: str | None, verbose: bool) -> int:
    from bot.sandbox.scenario import ScenarioError, Unmet, read_scenario, run_scenario
    from bot.sandbox.scenario.transcript import Transcript
    from bot.sandbox.scratch import scratch_database

    try:
        scenario = read_scenario(file)
        watch = Transcript(_console(), raw=True) if verbose else None
        async with scratch_database(beside) as database_url:
            await run_scenario(scenario, database_url=database_url, watch=watch)
    except ScenarioError as error:
        typer.echo(f"{typer.style('ERROR', fg='yellow')} {error}", err=True)
        return NOT_UNDERSTOOD
    except Unmet as error:
        typer.echo(f"{typer.style('FAIL', fg='red')}  {error}")
        return FAILED
    typer.echo(f"{typer.style('PASS', fg='green')}  {file}: {scenario.name}")
    return PASSED


def _console() -> "Console":
    from rich.console import Console

    return Console(width=min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST), highlight=False)


def _need_git() -> None:
    if not shutil.which("git"):
        _give_up("The simulated GitHub needs git 2.38 or newer on the PATH.")


def _give_up(message: str) -> NoReturn:
    typer.echo(f"lapgate: {message}", err=True)
    raise typer.Exit(NOT_UNDERSTOOD)

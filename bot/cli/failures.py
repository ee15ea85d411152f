"""An operator's mistake is one line on standard error, never a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

PASSED, FAILED, NOT_UNDERSTOOD = 0, 1, 2
"""Exit codes."""


def fail(message: str, code: int = FAILED) -> NoReturn:
    typer.echo(f"lapgate: {message}", err=True)
    raise typer.Exit(code)


@contextmanager
def plain_failures(code: int = FAILED) -> Iterator[None]:
    from bot.engine.settings import BadSetting
    from bot.store.errors import StoreError

    try:
        yield
    except (BadSetting, StoreError) as error:
        fail(str(error), code)

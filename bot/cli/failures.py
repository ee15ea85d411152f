"""An operator's mistake is one line on standard error, never a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer


def fail(message: str) -> NoReturn:
    typer.echo(f"lapgate: {message}", err=True)
    raise typer.Exit(1)


@contextmanager
def plain_failures() -> Iterator[None]:
    from bot.engine.settings import BadSetting
    from bot.store.errors import StoreError

    try:
        yield
    except (BadSetting, StoreError) as error:
        fail(str(error))

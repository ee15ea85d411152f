"""`lapgate policy`: check a policy file, and print its JSON Schema."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.core.plan import Plan, Seat

policy = typer.Typer(name="policy", help="Work with a repository's policy file.", no_args_is_help=True)


@policy.command()
def check(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Usually .github/lapgate.yml.")],
    models: Annotated[
        str, typer.Option(envvar="LAPGATE_MODELS", help="The operator's models, comma-separated.")
    ] = "",
) -> None:
    """Validate a policy, and print who sits at each blast radius and what a budget can cost."""
    from bot.core.policy.compile import Operator, compile_plan
    from bot.core.policy.errors import PolicyError
    from bot.core.policy.load import load_policy, models_named
    from bot.seats.bots import builtin_formats

    text = _read(file)
    offered = tuple(model.strip() for model in models.split(",") if model.strip())
    try:
        operator = Operator(offered or models_named(text), builtin_formats())
        plan = compile_plan(load_policy(text, operator), operator, author_family=None)
    except PolicyError as error:
        for problem in error.problems:
            where = f"{file}:{problem.line}" if problem.line else file
            typer.echo(f"{where}: {problem.message}\n  Fix: {problem.fix}", err=True)
        raise typer.Exit(1) from None
    typer.echo(f"{file} is valid.")
    if not offered:
        effect = "the default model seats are left out"
        if plan.policy.seats is not None:
            effect = "any model that the file names is accepted"
        typer.echo(f"Neither LAPGATE_MODELS nor --models is set, so {effect}.")
    typer.echo("\n".join((*_seating(plan), *_cost(plan))))


@policy.command()
def schema() -> None:
    """Print the policy's JSON Schema, for editors."""
    from bot.core.policy.json_schema import json_schema

    typer.echo(json.dumps(json_schema(), indent=2))


def _read(file: Path) -> str | None:
    from bot.core.policy.document import MAX_BYTES

    try:
        with file.open(encoding="utf-8", newline="") as stream:
            return stream.read(MAX_BYTES + 1)
    except UnicodeDecodeError:
        return None


def _seating(plan: "Plan") -> Iterator[str]:
    from bot.core.plan import RADII

    listed = [seat for seat in plan.seats if seat.listed]
    width = max((len(seat.id) for seat in listed), default=0)
    for level, radius in enumerate(RADII):
        needed = getattr(plan.policy.blast_radius.passes, radius)
        yield f"\n{radius.capitalize()} blast radius: {_count(needed, 'pass', 'passes')} needed"
        sitting = [seat for seat in listed if RADII.index(seat.sits_from) <= level]
        yield from (f"  {seat.id:<{width}}  {_describe(seat)}" for seat in sitting)
        if len(sitting) < needed:
            yield f"  At least {needed - len(sitting)} must come from people or unlisted bots."
    yield "\nAny maintainer's approval is one pass."
    if unlisted := [seat.id for seat in plan.seats if not seat.listed]:
        yield f"Heard if they review, but never asked: {', '.join(unlisted)}."


def _describe(seat: "Seat") -> str:
    who = seat.model or seat.bot or ", ".join(seat.people)
    notes = [f"{seat.kind} {who}".strip()]
    if seat.kind == "model":
        notes.append(f"{seat.lens} lens" if seat.lens else "own instructions")
    if seat.family:
        notes.append(f"family {seat.family}")
    if seat.paths:
        notes.append(f"for {' '.join(seat.paths)}")
    notes.append("optional" if seat.optional else "required")
    return "; ".join(notes)


def _cost(plan: "Plan") -> Iterator[str]:
    from bot.core.policy.compile import most_seat_runs

    most, laps = most_seat_runs(plan), plan.policy.max_laps
    paid = sum(seat.is_paid for seat in plan.seats)
    if not paid:
        yield "\nMost seat runs in one budget: 0 (no model or external seats)"
        return
    yield f"\nMost seat runs in one budget: {most} (limits.seat_runs)"
    working = f"{_count(laps, 'lap', 'laps')} x {_count(paid, 'paid seat', 'paid seats')}"
    yield f"Without retries or restarts: {laps * paid} ({working})"
    if most < laps * paid:
        yield "So limits.seat_runs can end a budget before its laps are spent."


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"

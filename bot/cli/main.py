"""The `lapgate` command. Each command imports what it needs when it runs, so that all start quickly."""

import typer

from bot.cli import operate, serve, simulate
from bot.cli.backtest import backtest
from bot.cli.doctor import doctor
from bot.cli.explain import explain
from bot.cli.policy import policy
from bot.cli.sandbox import sandbox

app = typer.Typer(
    help="A GitHub App that referees pull requests written by coding agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for command in (serve.serve, serve.worker, operate.migrate, operate.status, operate.pause, operate.resume):
    app.command()(command)
app.command()(explain)
app.command()(doctor)
app.command()(backtest)
app.command()(simulate.simulate)
app.command()(simulate.demo)
app.command()(sandbox)
app.add_typer(policy, name="policy")

"""Plays the demo's stories, and shows each step."""

from pathlib import Path

from rich.console import Console
from rich.rule import Rule
from rich.text import Text

from bot.sandbox.rig import Rig, open_rig
from bot.sandbox.scenario import read_scenario, stage_scenario
from bot.sandbox.scenario.transcript import Transcript

MODELS = ("openai:gpt-demo",)
"""What a rig needs to offer for these stories."""

_STORIES = {"acme/shop": "converges.yml", "acme/files": "oscillates.yml"}
_OPENING = """\
[bold]Lapgate[/] referees pull requests written by coding agents.
[dim]The server below is the real one. GitHub and the reviewing model are simulated on this machine.[/]"""
_CLOSING = """
[green]Both pull requests converged[/], and a person was called only when the loop went nowhere.

  [bold]lapgate simulate FILE[/]   plays a story of your own, with your policy
  [bold]lapgate serve[/]           referees real pull requests"""


async def show_demo(console: Console) -> None:
    async with open_rig(models=MODELS) as rig:
        await play_demo(rig, console)
    console.print(_CLOSING)


async def play_demo(rig: Rig, console: Console) -> None:
    """Each story gets a repository of its own, and the rig stays up with both in its database."""
    console.print(_OPENING)
    for number, (repo_name, file) in enumerate(_STORIES.items(), 1):
        scenario = read_scenario(Path(__file__).with_name(file))
        console.print()
        console.print(Rule(Text(f"{number}. {scenario.name}", "bold"), align="left", style="cyan"))
        await stage_scenario(scenario, rig, repo_name=repo_name, watch=Transcript(console, raw=False))

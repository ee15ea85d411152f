"""Scenarios: the story of a pull request, played against the real server on a rig.

`lapgate simulate` reads a story from a file (see docs/scenarios.md). A Python test plays the same steps,
with the same fields, one at a time:

    async with play(policy={"max_laps": 2}, models=["openai:gpt-sim"], files={"a.py": "x = 0\\n"}) as story:
        await story.answer("correctness", "findings", [{"path": "a.py", "line": 1, "text": "Off by one."}])
        await story.open(files={"a.py": "x = 1\\n"})
        await story.check()
        await story.expect(stage="ready", findings=1, says=["Off by one."])
        await story.wait("25h")
        await story.comment(body="/lapgate retry", target="escalation")

For what the format cannot say, act on the simulator and then let the minute pass that follows every step:

        story.github.faults.inject("server_error", on="/comments")
        story.pull.convert_to_draft()
        await story.tick()
        assert story.pull.check_run("lapgate").conclusion is None

`story.pull`, `.newest_issue`, `.escalation`, `.repo`, `.github` and `.models` are the simulator's objects.
`story.writings` is all that the bot has written, `await story.state()` is the API's view of the pull
request, and `story.rig` has the clock, the engine and an HTTP client of the server. `play` also takes
`database_url`, `settings` (as environment variables), `permissions` (the App's) and `handoff_as` (the login
whose token is `HANDOFF_TOKEN`).

An error that the bot logs fails the step with `RigFailure`, unless it is GitHub's after an injected fault,
or its type is in `story.rig.tolerated`. To take steps while `story.models.hold` keeps a seat in flight, set
`story.awaits_seats = False`.
"""

from bot.sandbox.scenario.errors import ScenarioError, Unmet
from bot.sandbox.scenario.reading import Scenario, read_scenario
from bot.sandbox.scenario.runner import run_scenario, stage_scenario
from bot.sandbox.scenario.story import Story, play

__all__ = [
    "Scenario",
    "ScenarioError",
    "Story",
    "Unmet",
    "play",
    "read_scenario",
    "run_scenario",
    "stage_scenario",
]

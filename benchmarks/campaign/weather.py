"""The faults that befall each step of a history."""

from collections.abc import Sequence
from random import Random

from benchmarks.campaign.fuse import Fuse, Moment
from bot.sandbox.github import Delivery, GitHub
from bot.sandbox.github.webhooks import Mode

_DELIVERIES: tuple[Mode, ...] = ("random", "random", "random", "dropped", "twice", "reversed")
_SHARES_SPOILT = (0.03, 0.1, 0.1, 0.25)
_KILLS_PER_STEP = 0.4
_FUSE_WEIGHTS = (4, 2, 1, 1)
_FUSES: tuple[tuple[Moment, int], ...] = (
    ("after_github_write", 6),
    ("after_commit", 6),
    ("before_commit", 10),
    ("after_storing_a_delivery", 3),
)
"""With the most of each that a fuse lets pass: about as many as a busy step has."""


class Weather:
    def __init__(self, seed: int, github: GitHub, fuse: Fuse) -> None:
        self._random, self._github, self._fuse = Random(f"weather {seed}"), github, fuse
        github.faults.hang = 0.001

    def change(self, past: Sequence[Delivery]) -> None:
        """Some deliveries from earlier steps turn up now, long out of date."""
        random, github = self._random, self._github
        github.webhooks.randomize(random.getrandbits(32))
        github.webhooks.mode = random.choice(_DELIVERIES)
        github.webhooks.outbox += random.sample(past, min(len(past), random.randint(0, 2)))
        github.faults.randomize(random.getrandbits(32), random.choice(_SHARES_SPOILT))
        if random.random() < _KILLS_PER_STEP:
            [(moment, most)] = random.choices(_FUSES, _FUSE_WEIGHTS)
            self._fuse.light(moment, random.randint(1, most))

    def bunches(self) -> bool:
        """Whether a step's acts all happen before any is delivered."""
        return self._random.random() < 0.5

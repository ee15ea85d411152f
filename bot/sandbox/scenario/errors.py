"""The two ways in which a story stops short."""


class ScenarioError(Exception):
    """The story is at fault: it cannot be understood, or has a step that GitHub would refuse."""


class Unmet(AssertionError):
    """The bot did not do what the story expects."""

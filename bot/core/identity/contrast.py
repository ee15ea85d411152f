"""Signs that two findings differ however many words they share."""

from itertools import takewhile

from bot.core.identity.wording import NAME, Wording

SHORT = 12
"""Up to this many terms, a finding is one sentence, and each word of it counts."""


def name_other_sites(one: Wording, other: Wording) -> bool:
    """Each says in which function or file the defect is, and neither mentions the other's."""
    if one.sites and other.sites and one.sites.isdisjoint(other.names) and other.sites.isdisjoint(one.names):
        return True
    return bool(one.files and other.files) and not (_mentions(one, other) or _mentions(other, one))


def are_opposed(one: Wording, other: Wording) -> bool:
    """Too short, and too long. In a longer text such words come and go."""
    is_short = max(len(one.terms), len(other.terms)) <= SHORT
    return is_short and bool(one.opposites & other.terms and other.opposites & one.terms)


def swapped(one: Wording, other: Wording) -> tuple[frozenset[str], frozenset[str]] | None:
    """Where two findings are one sentence with something else filled in: what each has in the gap.

    A reviewer who words a finding anew rebuilds the sentence. One who reports a second defect often keeps it.
    """
    ours, theirs = one.sequence, other.sequence
    shortest = min(len(ours), len(theirs))
    start = _common(ours, theirs)
    end = min(_common(ours[::-1], theirs[::-1]), shortest - start)
    if 2 * start < shortest and 2 * (start + end) < max(len(ours), len(theirs)):
        return None
    gap, other_gap = frozenset(ours[start : len(ours) - end]), frozenset(theirs[start : len(theirs) - end])
    if all(any(term[0] == NAME for term in own) for own in (gap - other.terms, other_gap - one.terms)):
        return gap - other_gap, other_gap - gap
    return (gap, other_gap) if gap and other_gap and gap.isdisjoint(other_gap) and shortest <= SHORT else None


def _common(ours: tuple[str, ...], theirs: tuple[str, ...]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, ours, theirs))))


def _mentions(wording: Wording, other: Wording) -> bool:
    return any(file in wording.plain for file in other.files)

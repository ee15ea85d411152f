"""Which earlier finding each remark of an answer is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.core.findings import Finding, Remark
from bot.core.identity.grouping import group_by_wording, likeness
from bot.core.identity.proof import (
    CITED_BAR,
    Claim,
    Distance,
    agreement,
    distance,
    is_plainly_different,
    prove,
)

CERTAIN_BY_WORDING = 0.6
"""The likeness that makes two findings with no place surely one."""

Basis = Literal["cited", "place", "wording"]


@dataclass(frozen=True, slots=True)
class Match:
    finding: str
    by: Basis
    certain: bool
    """Proof enough to carry a waiver. Less will do to count a repeat."""


class _Candidate(NamedTuple):
    remark: int
    finding: int
    by: Basis
    certain: bool
    score: float


_VERBATIM = 2.0
"""A score above any agreement."""


def match(remarks: Sequence[Remark], known: Sequence[Finding]) -> list[Match | None]:
    """For each remark, the finding that it is, or None. Places are already located and followed."""
    said = [Claim.of(remark.text, remark.place) for remark in remarks]
    found = [Claim.of(finding.text, finding.place) for finding in known]
    cited = list(_by_citation(remarks, known, said, found))
    citing = {candidate[:2] for candidate in cited}
    candidates = [*cited, *_by_place(said, found), *_by_wording(remarks, known, said, found)]
    candidates.sort(
        key=lambda one: (one.score == _VERBATIM, one.certain, one.by == "cited", one.score), reverse=True
    )

    matches: list[Match | None] = [None] * len(remarks)
    takers: dict[int, Claim] = {}
    for remark, finding, by, certain, _ in candidates:
        # An answer that says one thing twice has not found two defects.
        if matches[remark] is None and _is_verbatim(takers.setdefault(finding, said[remark]), said[remark]):
            matches[remark] = Match(
                known[finding].id, "cited" if (remark, finding) in citing else by, certain
            )
    return matches


def _is_verbatim(one: Claim, other: Claim) -> bool:
    ours, theirs = one.place, other.place
    return one.wording.plain == other.wording.plain and (ours.path, ours.line) == (theirs.path, theirs.line)


def _by_citation(
    remarks: Sequence[Remark], known: Sequence[Finding], said: Sequence[Claim], found: Sequence[Claim]
) -> Iterator[_Candidate]:
    ids = {finding.id.casefold(): at for at, finding in enumerate(known)}
    for at, (remark, claim) in enumerate(zip(remarks, said, strict=True)):
        if (cited := ids.get((remark.cites or "").strip().casefold())) is None:
            continue
        other = found[cited]
        apart = distance(claim.place, other.place) if claim.place.path and other.place.path else Distance.NEAR
        score = agreement(claim, other)
        agrees = score >= CITED_BAR or not claim.wording.terms
        certain = agrees and apart is not None and not is_plainly_different(claim, other, apart)
        yield _Candidate(at, cited, "cited", certain, _VERBATIM if _is_verbatim(claim, other) else score)


def _by_place(said: Sequence[Claim], found: Sequence[Claim]) -> Iterator[_Candidate]:
    files: dict[str | None, list[tuple[int, Claim]]] = defaultdict(list)
    for at, claim in enumerate(found):
        files[claim.place.path].append((at, claim))
    for at, claim in enumerate(said):
        for known, other in files[claim.place.path] if claim.place.path else ():
            apart = distance(claim.place, other.place)
            if apart and _is_verbatim(claim, other):
                yield _Candidate(at, known, "place", True, _VERBATIM)
            elif apart and (proof := prove(claim, other, apart)):
                yield _Candidate(at, known, "place", *proof)


def _by_wording(
    remarks: Sequence[Remark], known: Sequence[Finding], said: Sequence[Claim], found: Sequence[Claim]
) -> Iterator[_Candidate]:
    """Where either names no file, the words are all that there is."""
    if not (said and found) or all(claim.place.path for claim in (*said, *found)):
        return
    labels = group_by_wording([*(remark.text for remark in remarks), *(finding.text for finding in known)])
    groups: dict[int, list[int]] = defaultdict(list)
    for at, label in enumerate(labels[len(said) :]):
        groups[label].append(at)
    for at, claim in enumerate(said):
        for member in groups[labels[at]]:
            other = found[member]
            paths = [path for path in (claim.place.path, other.place.path) if path]
            if not paths and claim.wording.plain == other.wording.plain:
                yield _Candidate(at, member, "wording", True, _VERBATIM)
            elif len(paths) < 2 and (score := likeness(claim.wording, other.wording)):
                yield _Candidate(at, member, "wording", not paths and score >= CERTAIN_BY_WORDING, score)

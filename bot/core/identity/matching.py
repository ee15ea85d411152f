"""Which earlier finding each remark is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.core.findings import Finding, Remark
from bot.core.identity.wording import cosine, read_wording


@dataclass(frozen=True, slots=True)
class Match:
    finding: str
    by: Literal["cited", "place", "wording"]
    certain: bool


def match(remarks: Sequence[Remark], known: Sequence[Finding]) -> list[Match | None]:
    free = {finding.id: finding for finding in known}
    matches: list[Match | None] = []
    for remark in remarks:
        said, found = read_wording(remark.text), None
        for finding in free.values():
            other = read_wording(finding.text)
            score = 1.0 if said.plain == other.plain else cosine(said.terms, other.terms)
            here = (remark.place.path, remark.place.line) == (finding.place.path, finding.place.line)
            if remark.cites == finding.id or (here and score >= 0.4):
                found = Match(finding.id, "cited" if remark.cites == finding.id else "place", score >= 0.4)
                del free[finding.id]
                break
        matches.append(found)
    return matches

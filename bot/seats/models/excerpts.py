"""Patches and files as numbered rows that a model can cite, and their division into parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate, takewhile
from typing import Literal, NamedTuple

from bot.seats.models.fence import one_line, visible

_HUNK = re.compile(r"@@ -\S+ \+(\d+)\S* @@(.*)")


class Row(NamedTuple):
    line: int
    """On the new side; for a row that is not there, the next line that is."""
    kind: Literal["line", "removed", "hunk", "withdrawn"]
    text: str

    def __str__(self) -> str:
        margin = {"line": f"{self.line} ", "removed": " ", "hunk": "@@", "withdrawn": "was "}[self.kind]
        return margin + visible(self.text)

    @property
    def size(self) -> int:
        return len(str(self).encode()) + 1


@dataclass(frozen=True, slots=True)
class Excerpt:
    """What a seat is shown of one file."""

    path: str
    rows: tuple[Row, ...]
    note: str = ""
    resumes_at: int = 0
    """The first line, where an earlier part shows the start of the file."""

    @property
    def heading(self) -> str:
        return f"=== {one_line(self.path)}" + (f" ({self.note})" if self.note else "")

    @property
    def size(self) -> int:
        """In bytes."""
        return len(str(self).encode(errors="replace")) + 1

    def __str__(self) -> str:
        return "\n".join((self.heading, *map(str, self.rows)))


def patch_rows(patch: str) -> tuple[Row, ...]:
    rows, line = [], 1
    for text in patch.removesuffix("\n").split("\n"):
        if hunk := _HUNK.match(text):
            line = int(hunk[1])
            rows.append(Row(line, "hunk", hunk[2]))
        elif text.startswith(("-", "\\")):
            rows.append(Row(line, "removed", text))
        else:
            rows.append(Row(line, "line", text))
            line += 1
    return tuple(rows)


def file_rows(content: str) -> tuple[Row, ...]:
    lines = content.removesuffix("\n").split("\n")
    return tuple(Row(number, "line", f" {text}") for number, text in enumerate(lines, 1))


def interdiff(before: Sequence[Row], after: Sequence[Row]) -> Iterator[Row]:
    """The rows of a patch around each place where it differs from an earlier one, and those withdrawn."""

    def keys(rows: Sequence[Row]) -> list[str]:
        return ["@@" if row.kind == "hunk" else row.text for row in rows]

    def near(index: int) -> Row:
        return after[min(index, len(after) - 1)]

    for group in SequenceMatcher(None, keys(before), keys(after)).get_grouped_opcodes(3):
        if (first := near(group[0][3])).kind != "hunk":
            yield Row(first.line, "hunk", "")
        for change, old_start, old_end, new_start, new_end in group:
            if change != "equal":
                gone = (row for row in before[old_start:old_end] if row.text.startswith(("+", "-")))
                yield from (Row(near(new_start).line, "withdrawn", row.text) for row in gone)
            yield from after[new_start:new_end]


class Division(NamedTuple):
    part: list[Excerpt]
    rest: list[Excerpt]
    too_wide: list[str]
    """Files with a single line that is longer than a whole part."""


def divide(excerpts: Sequence[Excerpt], room: int) -> Division:
    """Take what fits in `room` bytes. A file is divided only if it does not fit in a part of its own."""
    part: list[Excerpt] = []
    too_wide: list[str] = []
    left = room
    for index, excerpt in enumerate(excerpts):
        if (size := excerpt.size) <= left:
            part.append(excerpt)
            left -= size
            continue
        if part:
            return Division(part, list(excerpts[index:]), too_wide)
        left_for_rows = room - replace(excerpt, rows=()).size
        if max(row.size for row in excerpt.rows) > left_for_rows:
            too_wide.append(excerpt.path)
            continue
        count = count_fitting(excerpt.rows, left_for_rows)
        head = replace(excerpt, rows=excerpt.rows[:count])
        tail = replace(excerpt, rows=excerpt.rows[count:], resumes_at=excerpt.rows[count].line)
        return Division([head], [tail, *excerpts[index + 1 :]], too_wide)
    return Division(part, [], too_wide)


def count_fitting(rows: Sequence[Row], room: int) -> int:
    return len(list(takewhile(lambda total: total <= room, accumulate(row.size for row in rows))))

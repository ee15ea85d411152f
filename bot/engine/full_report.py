"""All that is recorded of a subject as JSON, for its page and `lapgate explain --json`."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from bot.engine.ledgers import entries_of
from bot.report.document import Document, state_document
from bot.report.story import tell
from bot.store.records import LedgerRow, Subject


def full_report(subject: Subject, rows: Sequence[LedgerRow]) -> Document:
    story = tell(entries_of(rows))
    entries = [
        asdict(row) | {"payload": json.loads(row.payload), "at": row.at.isoformat(), "text": line.words.text}
        for row, line in zip(rows, story.lines, strict=True)
    ]
    return {**state_document(story.state), "repo": subject.repo.name, "entries": entries}

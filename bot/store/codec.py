"""Letters and diffs as stored. The standard `json` is used because it keeps lone surrogates."""

import json
import zlib
from dataclasses import asdict
from datetime import datetime

from pydantic import ConfigDict, TypeAdapter

from bot.core.evidence import Diff, FileChange
from bot.core.letters import Letter

_LETTER: TypeAdapter[Letter] = TypeAdapter(Letter, config=ConfigDict(defer_build=True))


def dump_letter(letter: Letter) -> str:
    return json.dumps(asdict(letter), default=datetime.isoformat)


def load_letter(text: str) -> Letter:
    return _LETTER.validate_python(json.loads(text))


def dump_diff(diff: Diff) -> bytes:
    return zlib.compress(json.dumps(asdict(diff)).encode())


def load_diff(content: bytes) -> Diff:
    fields = json.loads(zlib.decompress(content))
    return Diff(**fields | {"files": tuple(FileChange(**file) for file in fields["files"])})

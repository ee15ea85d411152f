"""What the providers' wire formats have in common."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from starlette.requests import Request
from starlette.responses import Response

Json = dict[str, Any]

Trouble = Literal["bad_key", "no_credit", "no_model", "rate_limited", "too_long", "unavailable"]

RETRY_AFTER = 30
"""Seconds, on a rate limit."""


@dataclass(frozen=True, slots=True)
class Question:
    key: str
    model: str
    system: str
    prompt: str
    results: tuple[str, ...]
    """Of the tool calls so far."""
    schemas: object
    """The tools or the response format, which providers count as input."""
    json_field: str | None = None
    """None where tools are offered. Else the reply is JSON, under this field if it is not empty."""


@dataclass(frozen=True, slots=True)
class Turn:
    """A call of the tool `name`, or with no name a text."""

    name: str | None
    content: Json | str
    input_tokens: int
    output_tokens: int


class Wire(Protocol):
    path: str

    def read(self, request: Request, body: Json) -> Question: ...

    def reply(self, question: Question, turn: Turn) -> Response: ...

    def refuse(self, question: Question, trouble: Trouble) -> Response: ...


def bearer(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def text_of(content: str | list[Json] | None) -> str:
    """Every provider takes content as a list of blocks, and most as a string too."""
    if isinstance(content, list):
        return "\n".join(block["text"] for block in content if "text" in block)
    return content or ""

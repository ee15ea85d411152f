"""Anthropic's Messages API."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from bot.sandbox.models.wire import RETRY_AFTER, Json, Question, Trouble, Turn, bearer, text_of

_ERRORS: dict[Trouble, tuple[int, str, str]] = {
    "bad_key": (401, "authentication_error", "invalid x-api-key"),
    "no_credit": (
        400,
        "invalid_request_error",
        "Your credit balance is too low to access the Anthropic API.",
    ),
    "no_model": (404, "not_found_error", "model: unknown"),
    "rate_limited": (429, "rate_limit_error", "This request would exceed your organization's rate limit."),
    "too_long": (400, "invalid_request_error", "prompt is too long: 200001 tokens > 200000 maximum"),
    "unavailable": (529, "overloaded_error", "Overloaded"),
}


class Anthropic:
    path = "/anthropic/v1/messages"

    def read(self, request: Request, body: Json) -> Question:
        first, *later = body["messages"]
        blocks = (block for message in later for block in message["content"])
        return Question(
            key=request.headers.get("x-api-key") or bearer(request),
            model=body["model"],
            system=text_of(body.get("system")),
            prompt=text_of(first["content"]),
            results=tuple(text_of(block["content"]) for block in blocks if block["type"] == "tool_result"),
            schemas=body.get("tools"),
        )

    def reply(self, question: Question, turn: Turn) -> Response:
        call = {"type": "tool_use", "id": f"toolu_{len(question.results)}", "name": turn.name}
        block = {**call, "input": turn.content} if turn.name else {"type": "text", "text": turn.content}
        return JSONResponse(
            {
                "id": "msg_scripted",
                "type": "message",
                "role": "assistant",
                "model": question.model,
                "content": [block],
                "stop_reason": "tool_use" if turn.name else "end_turn",
                "stop_sequence": None,
                "usage": {"input_tokens": turn.input_tokens, "output_tokens": turn.output_tokens},
            }
        )

    def refuse(self, question: Question, trouble: Trouble) -> Response:
        status, kind, message = _ERRORS[trouble]
        headers = {"retry-after": str(RETRY_AFTER)} if trouble == "rate_limited" else None
        return JSONResponse({"type": "error", "error": {"type": kind, "message": message}}, status, headers)

"""OpenAI's Responses API, and its Chat Completions API, which OpenRouter, Ollama and vLLM speak too."""

import json

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from bot.sandbox.models.wire import RETRY_AFTER, Json, Question, Trouble, Turn, bearer, text_of

_ERRORS: dict[Trouble, tuple[int, str, str | None, str]] = {
    "bad_key": (401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided: {key}."),
    "no_credit": (429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
    "no_model": (404, "invalid_request_error", "model_not_found", "The model does not exist."),
    "rate_limited": (429, "requests", "rate_limit_exceeded", "Rate limit reached for requests per min."),
    "too_long": (
        400,
        "invalid_request_error",
        "context_length_exceeded",
        "This model's maximum context length is 128000 tokens.",
    ),
    "unavailable": (503, "server_error", None, "The server is overloaded or not ready yet."),
}


class _OpenAI:
    def refuse(self, question: Question, trouble: Trouble) -> Response:
        status, kind, code, message = _ERRORS[trouble]
        error = {"message": message.format(key=question.key), "type": kind, "param": None, "code": code}
        headers = {"retry-after": str(RETRY_AFTER)} if trouble == "rate_limited" else None
        return JSONResponse({"error": error}, status, headers)


class ChatCompletions(_OpenAI):
    path = "/openai/v1/chat/completions"

    def read(self, request: Request, body: Json) -> Question:
        def said_by(*roles: str) -> list[str]:
            return [text_of(message["content"]) for message in body["messages"] if message["role"] in roles]

        prompt, *results = said_by("user", "tool")
        form = body.get("response_format")
        return Question(
            key=bearer(request),
            model=body["model"],
            system="\n".join(said_by("system", "developer")),
            prompt=prompt,
            results=tuple(results),
            schemas=body.get("tools"),
            json_field=form and ("next" if "next" in form["json_schema"]["schema"]["properties"] else ""),
        )

    def reply(self, question: Question, turn: Turn) -> Response:
        message: Json = {"role": "assistant", "content": turn.content}
        if turn.name:
            function = {"name": turn.name, "arguments": json.dumps(turn.content)}
            call = {"id": f"call_{len(question.results)}", "type": "function", "function": function}
            message |= {"content": None, "tool_calls": [call]}
        return JSONResponse(
            {
                "id": "chatcmpl-scripted",
                "object": "chat.completion",
                "created": 1_700_000_000,
                "model": question.model,
                "provider": "Scripted",  # OpenRouter's addition
                "choices": [
                    {"index": 0, "message": message, "finish_reason": "tool_calls" if turn.name else "stop"}
                ],
                "usage": {
                    "prompt_tokens": turn.input_tokens,
                    "completion_tokens": turn.output_tokens,
                    "total_tokens": turn.input_tokens + turn.output_tokens,
                },
            }
        )


class Responses(_OpenAI):
    path = "/openai/v1/responses"

    def read(self, request: Request, body: Json) -> Question:
        def said_by(*roles: str) -> list[str]:
            return [text_of(item["content"]) for item in body["input"] if item.get("role") in roles]

        return Question(
            key=bearer(request),
            model=body["model"],
            system="\n".join(filter(None, (body.get("instructions"), *said_by("system", "developer")))),
            prompt=said_by("user")[0],
            results=tuple(text_of(item["output"]) for item in body["input"] if "output" in item),
            schemas=body.get("tools"),
        )

    def reply(self, question: Question, turn: Turn) -> Response:
        number = len(question.results)
        item: Json
        if turn.name:
            call = {"call_id": f"call_{number}", "name": turn.name, "arguments": json.dumps(turn.content)}
            item = {"type": "function_call", "id": f"fc_{number}", **call}
        else:
            text: Json = {"type": "output_text", "text": turn.content, "annotations": []}
            item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": [text]}
        return JSONResponse(
            {
                "id": "resp_scripted",
                "object": "response",
                "created_at": 1_700_000_000,
                "status": "completed",
                "model": question.model,
                "output": [{**item, "status": "completed"}],
                "usage": {
                    "input_tokens": turn.input_tokens,
                    "input_tokens_details": {"cached_tokens": 0},
                    "output_tokens": turn.output_tokens,
                    "output_tokens_details": {"reasoning_tokens": 0},
                    "total_tokens": turn.input_tokens + turn.output_tokens,
                },
            }
        )

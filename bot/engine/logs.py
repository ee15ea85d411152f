"""One JSON object per line on standard error, with secrets redacted."""

import json
import logging
from collections.abc import Callable

import structlog
from structlog.typing import EventDict, Processor

_CHATTY = ("alembic", "hishel", "httpcore", "httpx", "httpx2", "openai", "anthropic", "pgqueuer", "uvicorn")


def configure_logs(level: str, redact: Callable[[str], str]) -> None:
    """Send structlog's lines and the standard library's down the same path."""

    def render(_logger: object, _method: str, line: EventDict) -> str:
        return redact(json.dumps(line, default=str))

    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso", key="time"),
        structlog.processors.format_exc_info,
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    handler = logging.StreamHandler()
    handler.setFormatter(
        formatter(
            foreign_pre_chain=[*shared, structlog.stdlib.ExtraAdder()],
            processors=[formatter.remove_processors_meta, render],
        )
    )
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.root.level))
    structlog.configure(
        processors=[*shared, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(logging.root.level),
    )

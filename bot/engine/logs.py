"""One JSON object per line on standard error, with secrets redacted."""

import json
import logging
from collections.abc import Callable
from datetime import UTC, datetime

import structlog
from structlog.contextvars import get_contextvars

_CHATTY = ("alembic", "hishel", "httpcore", "httpx", "httpx2", "openai", "anthropic", "pgqueuer", "uvicorn")
_NOT_EXTRA = frozenset(vars(logging.makeLogRecord({}))) | {"message", "color_message"}


class _JsonLines(logging.Formatter):
    """Every delivery writes a line, and this takes half the time of structlog's chain of processors."""

    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._encode = json.JSONEncoder(default=str).encode

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **get_contextvars(),
            **{name: value for name, value in vars(record).items() if name not in _NOT_EXTRA},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return self._redact(self._encode(line))


def configure_logs(level: str, redact: Callable[[str], str]) -> None:
    """Send structlog's lines and the standard library's down the same path."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(redact))
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    # No line shows its caller, thread or process; these are the switches that logging's HOWTO names.
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    for name in _CHATTY:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.root.level))
    structlog.stdlib.recreate_defaults(log_level=None)
    structlog.configure(processors=[structlog.stdlib.render_to_log_kwargs])

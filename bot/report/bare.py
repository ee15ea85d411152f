"""Text for a page or a terminal, where no bot reads along and Markdown is not rendered."""

import sys

from bot.report.quoting import GAP, plain


def bare(text: str, limit: int = sys.maxsize) -> str:
    """Without control characters or overrides of the writing direction. Line breaks stay."""
    return plain(text, limit).replace(GAP, "")

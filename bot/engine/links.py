"""The addresses of this server that we write to GitHub."""

from bot.engine.settings import Settings


def subject_url(settings: Settings, repo_name: str, number: int) -> str | None:
    return f"{settings.url}/r/{repo_name}/{number}" if settings.url else None


def answer_url(settings: Settings, job_id: int) -> str | None:
    return f"{settings.url}/api/seats/{job_id}/answer" if settings.url else None

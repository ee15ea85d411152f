"""What deliveries have told us that GitHub's API tells late, or not at all."""

from sqlalchemy import Connection, select

from bot.store.records import Push
from bot.store.tables import check_runs, pushes


def pushes_to(db: Connection, repo_id: int, number: int) -> list[Push]:
    query = select(pushes.c.before, pushes.c.after, pushes.c.sender).order_by(pushes.c.at)
    rows = db.execute(query.where(pushes.c.repo_id == repo_id, pushes.c.number == number))
    return [Push(*row) for row in rows]


def unfinished_checks(db: Connection, repo_id: int, head: str) -> list[tuple[str, str]]:
    query = select(check_runs).where(check_runs.c.repo_id == repo_id, check_runs.c.head == head)
    latest = {(run.app, run.name): run.completed for run in db.execute(query.order_by(check_runs.c.id))}
    return sorted(check for check, completed in latest.items() if not completed)

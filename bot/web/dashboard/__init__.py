"""The dashboard: a board, a page for each subject, and trends, all rendered on the server."""

from bot.web.dashboard.routing import page_routes, routes

__all__ = ["page_routes", "routes"]

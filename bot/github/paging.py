"""Reads every list in a GraphQL answer to its end."""

from bot.github.api import Api, Json
from bot.github.documents import document
from bot.github.errors import Unavailable


async def complete(api: Api, node: Json) -> None:
    """Extend in place each connection under `node` that has a next page."""
    for key, child in node.items():
        if not isinstance(child, dict):
            continue
        while child.get("pageInfo", {}).get("hasNextPage"):
            page = await _next_page(api, node["id"], key, child["pageInfo"]["endCursor"])
            child.update(nodes=child["nodes"] + page["nodes"], pageInfo=page["pageInfo"])
        for item in filter(None, child.get("nodes") or [child]):
            await complete(api, item)


async def _next_page(api: Api, parent: str, key: str, cursor: str) -> Json:
    answer = await api.query(document(f"More{key.title()}"), id=parent, after=cursor)
    page: Json | None = (answer.whole().get("node") or {}).get(key)
    if page is None:
        raise Unavailable(f"The list of {key} vanished while it was being read")
    return page

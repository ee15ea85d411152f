"""What the server takes: time to start, memory under load, and time for a very large delivery."""

import json
import statistics
import time

from benchmarks.figures import Figures
from benchmarks.live import MODEL, Live, open_live
from benchmarks.waiting import traffic
from bot.sandbox.github import Repository

_LARGE_BYTES = 10_000_000


async def measure(_quick: bool) -> Figures:
    starts = []
    for _ in range(5):
        async with open_live(models=[MODEL]) as live:
            starts.append((live.start_seconds, live.server.megabytes()))
    seconds, megabytes = map(statistics.median, zip(*starts, strict=True))
    figures = {"start_s": seconds, "start_mb": megabytes}
    async with open_live() as live:
        [repo] = live.repositories(1)
        await live.rest()
        figures["large_delivery_ms"] = 1000 * statistics.median(
            [await _large_push(live, repo) for _ in range(5)]
        )
    async with open_live(models=[MODEL]) as live:
        repos = live.repositories(20)
        for pulls in (100, 200, 300):
            await traffic(repos, rounds=5, period=8)
            figures[f"memory_{pulls}_mb"] = live.server.megabytes()
    return figures


async def _large_push(live: Live, repo: Repository) -> float:
    """Seconds to the 202. It is made large by commits that list their files, which intake must read."""
    repo.push({"NEWS": f"{time.time()}\n"})
    push = next(each for each in live.github.webhooks.take() if each.event == "push")
    commit = push.payload["commits"][0] | {"modified": [f"src/part{n}/module{n}.py" for n in range(200)]}
    push.payload["commits"] = [commit] * (_LARGE_BYTES // len(json.dumps(commit, separators=(",", ":"))))
    headers, body = push.request()
    started = time.perf_counter()
    response = await live.client.post(live.github.app.webhook_url or "", content=body, headers=headers)
    response.raise_for_status()
    return time.perf_counter() - started

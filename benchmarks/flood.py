"""Posts webhooks to a loopback port over bare sockets: an HTTP library would be slower than the servers."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from uuid import uuid4

CONNECTIONS = 32

_HEAD = (
    b"POST /api/github/webhooks HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    b"X-GitHub-Event: pull_request\r\nX-GitHub-Delivery: %s\r\n"
)
_LENGTH = re.compile(rb"(?i)content-length: (\d+)")


def flood(port: int, bodies: Sequence[bytes], count: int) -> float:
    """Deliveries answered a second. Each has an id of its own, and any answer but a 2xx is an error."""

    async def post_all() -> None:
        waiting = islice(cycle(bodies), count)
        await asyncio.gather(*(_post(port, waiting) for _ in range(CONNECTIONS)))

    started = time.perf_counter()
    asyncio.run(asyncio.wait_for(post_all(), 120))
    return count / (time.perf_counter() - started)


async def _post(port: int, bodies: Iterator[bytes]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for body in bodies:
        writer.write(_HEAD % str(uuid4()).encode() + body)
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(f"A delivery was refused: {head!r}")
        length = _LENGTH.search(head)
        await (reader.readexactly(int(length[1])) if length else reader.readuntil(b"0\r\n\r\n"))
    writer.close()

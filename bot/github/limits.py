"""One credential's rate limits: what GitHub last said of them, and our own pacing of writes."""

from collections import deque
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from bot.core.clock import Clock
from bot.github.errors import RateLimited

PACE = ((70, timedelta(minutes=1)), (450, timedelta(hours=1)))
"""GitHub allows 80 writes a minute and 500 an hour. The rest is kept for checks."""

_FIRST_WAIT = timedelta(minutes=1)
_LONGEST_WAIT = timedelta(minutes=15)


class Limits:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._blocked_until: datetime | None = None
        self._wait = _FIRST_WAIT
        self._quotas: dict[str, tuple[float, datetime]] = {}
        self._writes: deque[datetime] = deque(maxlen=max(count for count, _ in PACE))

    def quota_left(self) -> float:
        now = self._clock.now()
        return min((share for share, reset in self._quotas.values() if reset > now), default=1.0)

    def admit(self, *, write: bool, urgent: bool) -> None:
        """Raise `RateLimited` unless a request may go now. An urgent write is counted but not paced."""
        now = self._clock.now()
        if self._blocked_until and now < self._blocked_until:
            raise RateLimited(self._blocked_until)
        if not write:
            return
        frees = [self._writes[-count] + window for count, window in PACE if len(self._writes) >= count]
        if not urgent and (free_at := max(frees, default=now)) > now:
            raise RateLimited(free_at)
        self._writes.append(now)

    def served(self) -> None:
        self._wait = _FIRST_WAIT

    def hit(self, headers: Mapping[str, str]) -> RateLimited:
        """Remember that GitHub has limited us, for as long as it says, or else for longer each time."""
        now = self._clock.now()
        if self._blocked_until and now < self._blocked_until:
            return RateLimited(self._blocked_until)  # a request that was already on its way
        reset = _reset(headers)
        if (seconds := _number(headers, "retry-after")) is not None:
            until = now + timedelta(seconds=max(seconds, 1))
        elif _number(headers, "x-ratelimit-remaining") == 0 and reset and reset > now:
            until = reset
        else:
            until = now + self._wait
            self._wait = min(2 * self._wait, _LONGEST_WAIT)
        self._blocked_until = until
        return RateLimited(until)

    def note_quota(self, headers: Mapping[str, str]) -> None:
        limit, left = _number(headers, "x-ratelimit-limit"), _number(headers, "x-ratelimit-remaining")
        if limit and left is not None and (reset := _reset(headers)):
            self._quotas[headers.get("x-ratelimit-resource", "core")] = (left / limit, reset)


def _number(headers: Mapping[str, str], name: str) -> int | None:
    value = headers.get(name, "")
    return int(value) if value.isdecimal() else None


def _reset(headers: Mapping[str, str]) -> datetime | None:
    seconds = _number(headers, "x-ratelimit-reset")
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

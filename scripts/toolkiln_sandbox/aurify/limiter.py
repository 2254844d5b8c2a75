"""The BFF's rate limiter: 60 requests from an address in a window that its first request opens."""

from math import ceil
from time import monotonic

LIMIT, WINDOW_SECONDS = 60, 60


class Limiter:
    def __init__(self) -> None:
        self._windows: dict[str, tuple[float, int]] = {}

    def count(self, address: str) -> dict[str, str]:
        """Counts a request and gives its reply's headers, which include Retry-After if it is refused."""
        now = monotonic()
        end, used = self._windows.get(address, (now, 0))
        if end <= now:
            end, used = now + WINDOW_SECONDS, 0
        self._windows[address] = end, used + 1
        headers = {"X-RateLimit-Limit": str(LIMIT), "X-RateLimit-Remaining": str(max(LIMIT - used - 1, 0))}
        return headers | {"Retry-After": str(ceil(end - now))} if used >= LIMIT else headers

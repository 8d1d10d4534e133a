"""Paces the calls to one model, for all workers together."""

import asyncio
import math
import time
from collections.abc import Iterable

from agent_manager.config import Limits

_CUT = 0.7
_RECOVERY = 0.2
"""Calls in flight regained by each success."""


class RateLimiter:
    """Keeps to the stated limits, lets fewer calls through after a 429, and widens again as calls succeed."""

    def __init__(self, limits: Iterable[Limits]) -> None:
        limits = list(limits)
        self._most_in_flight = min(limit.max_concurrency or math.inf for limit in limits)
        self._seconds_per_call = 60 / min(limit.requests_per_minute or math.inf for limit in limits)
        self._seconds_per_token = 60 / min(limit.tokens_per_minute or math.inf for limit in limits)
        self._window = self._most_in_flight
        self._next_by_calls = self._next_by_tokens = 0.0
        self._paused_until = 0.0
        self._last_cut = -math.inf
        self._queue, self._pacing = asyncio.Lock(), asyncio.Lock()
        self._changed = asyncio.Event()
        self._disabled = False
        self.in_flight = 0
        self.waiting = 0
        self.last_success = -math.inf

    async def acquire(self) -> None:
        """Take a place among the calls in flight."""
        self.waiting += 1
        try:
            async with self._queue:
                while not self._disabled and (delay := self._delay()) > 0:
                    self._changed.clear()
                    timer = asyncio.get_running_loop().call_later(min(delay, 60), self._changed.set)
                    try:
                        await self._changed.wait()
                    finally:
                        timer.cancel()
                self.in_flight += 1
        finally:
            self.waiting -= 1

    async def pace(self, expected_tokens: int) -> None:
        """Use a share of the rates. The budget may have held the call since it got its place, or refused it."""
        self.waiting += 1
        try:
            async with self._pacing:
                while not self._disabled and (delay := self._pause()) > 0:
                    await asyncio.sleep(min(delay, 1))
                now = time.monotonic()
                self._next_by_calls = now + self._seconds_per_call
                self._next_by_tokens = now + expected_tokens * self._seconds_per_token
        finally:
            self.waiting -= 1

    def release(self) -> None:
        self.in_flight -= 1
        self._changed.set()

    def succeeded(self, extra_tokens: int) -> None:
        """`extra_tokens` is how many more the call used than expected; negative if it used fewer."""
        self.last_success = time.monotonic()
        self._window = min(self._most_in_flight, self._window + _RECOVERY)
        self._next_by_tokens = max(self._next_by_tokens, self.last_success) + extra_tokens * self._seconds_per_token

    def throttled(self, sent_at: float, pause: float) -> None:
        """Calls sent before the last cut were part of the same burst, and do not cut again."""
        now = time.monotonic()
        self._paused_until = max(self._paused_until, now + pause)
        if sent_at > self._last_cut:
            self._last_cut = now
            self._window = max(1.0, min(self._window, self.in_flight + 1) * _CUT)

    def disable(self) -> None:
        """Stop holding anyone: the model has been given up, and its callers need to hear so."""
        self._disabled = True
        self._changed.set()

    def _delay(self) -> float:
        return math.inf if self.in_flight + 1 > self._window else self._pause()

    def _pause(self) -> float:
        return max(self._next_by_calls, self._next_by_tokens, self._paused_until) - time.monotonic()

"""A hard cap on spending: the worst case of each call is set aside before it is sent."""

import asyncio
import heapq
import itertools
import math

from agent_manager.config import LLMConfig
from games import InputError
from games._common.wording import dollars
from octathlon.match.messages import Halted


class Budget:
    def __init__(self, cap: float | None, spent: float) -> None:
        self.cap = cap
        self.spent = spent
        self._reserved = 0.0
        self._reservations = 0
        self._waiting: list[tuple[int, int, float, asyncio.Future[bool]]] = []
        self._arrivals = itertools.count()

    @property
    def left(self) -> float:
        return math.inf if self.cap is None else self.cap - self.spent

    @property
    def overdrawn(self) -> bool:
        """More is set aside than is left, as after a cost that had no reservation."""
        return self._reserved > self.left

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    async def reserve(self, usd: float, priority: int) -> None:
        """Wait for room, earliest match first. Raises `Halted` once no call in flight can make any."""
        if self.cap is None or not usd:
            self._take(usd)
            return
        granted: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), usd, granted))
        self._grant()
        try:
            if not await granted:
                raise self.exhausted()
        except asyncio.CancelledError:
            if granted.done() and not granted.cancelled() and granted.result():
                self.settle(usd, 0.0)
            raise

    def settle(self, reserved: float, cost: float) -> None:
        self.spent += cost
        if reserved:
            self._reservations -= 1
            self._reserved = self._reserved - reserved if self._reservations else 0.0
            self._grant()

    def exhausted(self) -> Halted:
        return Halted("budget", f"the budget of {dollars(self.cap)} allows no more")

    def _take(self, usd: float) -> None:
        self._reserved += usd
        self._reservations += bool(usd)

    def _grant(self) -> None:
        while self._waiting:
            _, _, usd, granted = self._waiting[0]
            fits = self._reserved + usd <= self.left
            if not fits and self._reservations and not granted.done():
                return
            heapq.heappop(self._waiting)
            if not granted.done():
                if fits:
                    self._take(usd)
                granted.set_result(fits)


def require_bounded_cost(label: str, config: LLMConfig) -> None:
    if not config.price_known():
        raise InputError(
            f"{label}: a budget needs its price, which is unknown. "
            "Add `price: {input: X, output: Y}` to its LLM config, in dollars per million tokens."
        )
    if config.max_tokens is None and config.cost(0, 1):
        raise InputError(
            f"{label}: a budget needs a bound on each reply. "
            "Give it an LLM config with `max_tokens`, such as `max_tokens: 4096`; see docs/models.md."
        )

"""Carries out a list of orders, in order, within its stretch of game time."""

from collections import deque
from collections.abc import Callable, Iterable

from games.starcraft2.actions import ACTIONS, EMPTY, Action
from games.starcraft2.figures import TICKS_PER_SECOND
from games.starcraft2.refusals import Refusal

SHORTEST_SECONDS = 5
"""An alert waits until the plan has run for so long."""


class Plan:
    """An order that time may make possible holds up the rest. On the last tick, each one left is tried once."""

    def __init__(self, labels: Iterable[str] = (), ticks: int = 0) -> None:
        self.waiting = deque(label for label in labels if label != EMPTY)
        self.ticks = self.ticks_left = ticks
        self.outcomes: list[tuple[str, str]] = []
        """Each settled order with the reason why it failed, which is empty if it did not."""

    def tick(self, give: Callable[[Action], Refusal | None]) -> list[tuple[str, str]]:
        """Return the outcomes that this tick adds."""
        self.ticks_left -= 1
        settled = len(self.outcomes)
        while self.waiting:
            refused = give(ACTIONS[self.waiting[0]])
            if refused and refused.passing and self.ticks_left > 0:
                break
            self.outcomes.append((self.waiting.popleft(), refused.reason if refused else ""))
        return self.outcomes[settled:]

    def cut_short(self) -> None:
        """End it, unless it has only just begun. The orders that are left stay listed, and are never tried."""
        if self.ticks - self.ticks_left >= SHORTEST_SECONDS * TICKS_PER_SECOND:
            self.ticks_left = 0

"""Games whose world moves with time."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from games.forms import Answer, Move
from games.game import Game, SettingsT


class TimedGame(Game[SettingsT]):
    """Time passes in ticks. A seat is pending while it has no orders left, and stays so until it answers.

    Once no seat is pending the world runs by itself, so a caller who never uses `advance` plays with the game paused
    for each reply. A pending seat's options must stay legal while time passes, and some seat is pending at tick 0.
    """

    ticks_per_second: ClassVar[float]
    ticks_per_frame: ClassVar[int]
    """How often `on_frame` is called, which sets how smooth a replay is."""

    def __init__(self, seed: int, settings: SettingsT) -> None:
        super().__init__(seed, settings)
        self.ticks = 0
        self.on_frame: Callable[[], None] | None = None

    @abstractmethod
    def _tick(self) -> bool:
        """Move the world on by one tick. Return True if a seat has become pending or the match has ended."""

    @abstractmethod
    def _over(self) -> bool: ...

    @property
    def clock(self) -> float:
        """Seconds of game time so far."""
        return self.ticks / self.ticks_per_second

    def ticks_in(self, seconds: float) -> int:
        """The ticks in so many `seconds`, rounded up so that no reply lands early."""
        return math.ceil(round(seconds * self.ticks_per_second, 6))

    def apply(self, seat: int, move: Move) -> Answer:
        """Play `move` for `seat`, and let the world run until some seat must decide or the match ends."""
        answer = super().apply(seat, move)
        while not self.pending() and not self._over():
            self._run(math.inf)
        return answer

    def advance(self, seconds: float) -> None:
        """Let `seconds` pass while the pending seats think, or fewer if another seat must decide or the match ends."""
        if self.pending():
            self._run(self.ticks + self.ticks_in(seconds))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"on_frame": None}

    def _run(self, until: float) -> None:
        changed = False
        while self.ticks < until and not changed:
            self.ticks += 1
            changed = self._tick()
            self._waiting = None
            if self.on_frame and self.ticks % self.ticks_per_frame == 0:
                self.on_frame()

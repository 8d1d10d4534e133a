"""Plays one seat's list of named moves into an engine, a step at a time."""

from collections import deque
from collections.abc import Sequence

from games.streetfight3.engine import NO_INPUT, STEP, Engine, Input
from games.streetfight3.moves import MOVES, NamedMove


class Controller:
    def __init__(self, engine: Engine, seat: int) -> None:
        self.plan: deque[str] = deque()
        self.move: NamedMove | None = None
        self.steps_taken = 0
        """Since `move` began."""
        self.moves_begun = 0
        """Of the latest list."""
        self.guard: NamedMove | None = None
        """The block that is held between moves."""
        self._closing_guard: NamedMove | None = None
        self._air_attack: NamedMove | None = None
        self._engine = engine
        self._seat = seat

    def give(self, names: Sequence[str], real_time: bool) -> None:
        """In real time, a block that ends a longer list is the guard to think behind, and takes no time."""
        closes = real_time and len(names) > 1 and MOVES[names[-1]].held
        self._closing_guard = MOVES[names[-1]] if closes else None
        self.moves_begun = 0
        self.plan.extend(names[:-1] if closes else names)

    def clear(self) -> None:
        self.plan.clear()
        self.move = self.guard = self._closing_guard = self._air_attack = None

    def to_come(self) -> list[str]:
        return [*([self._air_attack.name] if self._air_attack else []), *self.plan]

    def resume(self, jump: NamedMove, frames_left: int, air_attack: NamedMove) -> None:
        """Take over a fighter that is part of the way through a jump."""
        self.move, self.steps_taken, self._air_attack = jump, (jump.frames - frames_left) // STEP, air_attack

    def lose_air_attack(self) -> None:
        self._air_attack = None

    def next_input(self) -> Input:
        move = self.move
        if move and self._air_attack and self.steps_taken == len(move.steps):
            move, self._air_attack = self._air_attack, None
            self.move, self.steps_taken = move, 0
        elif self.plan and self.free():
            move = self._start()
        step = self.steps_taken
        self.steps_taken += 1
        if move and step < len(move.steps):
            return move.input(step, self._engine.facing(self._seat))
        guard = self.guard if self.plan else self._closing_guard or self.guard
        return guard.input(0, self._engine.facing(self._seat)) if guard else NO_INPUT

    def busy(self) -> int:
        """Frames until another move could start."""
        move, frames = self.move, self._engine.busy(self._seat)
        if move is None:
            return frames or 0
        if frames is None:  # Allow the move the time that the frame table gives it.
            frames = move.frames - STEP * self.steps_taken
        return max(frames, STEP * (len(move.steps) - self.steps_taken), 0)

    def free(self) -> bool:
        return self.busy() < STEP

    def readable(self) -> bool:
        """Whether the opponent has had time to see the latest move. A blow is seen only once it has hit or missed."""
        if self.move and self.steps_taken < self.move.steps_to_read:
            return False
        return not self._engine.striking(self._seat)

    def _start(self) -> NamedMove:
        move = MOVES[self.plan.popleft()]
        self.move, self.steps_taken, self.guard = move, 0, move if move.held else None
        self.moves_begun += 1
        if move.jumps and self.plan and MOVES[self.plan[0]].works_in_the_air:
            self._air_attack = MOVES[self.plan.popleft()]
        return move

"""Keeps the time that a person or an outside program waits from showing whether another seat had a choice."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Sequence

from agent_eval.records.trajectory import Step
from games import Decision
from games.game import AnyGame

_REMEMBERED = 10
_HEADROOM = 1.25
_OWN_WORK_SECONDS = 0.02
"""For what a decision takes beside its calls, such as the frame and the journal."""


class EvenWaits:
    """A hidden choice takes as long as the slowest of its seat's latest decisions, whether or not there was one.

    Only an answer that takes longer still gives itself away. Game time and recorded latencies are left alone.
    """

    def __init__(
        self, game: AnyGame, people: Collection[int], programs: Collection[int], resuming: Callable[[], bool]
    ) -> None:
        self._game, self._people, self._watching = game, {*people}, {*people, *programs}
        self._resuming = resuming
        self._taken: defaultdict[int, deque[float]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        self._started = 0.0
        self._least: float | None = None

    def begin(self, decisions: Sequence[Decision]) -> bool:
        """Just before these seats are asked. Returns whether their choice is hidden from someone who waits."""
        game, asked = self._game, {decision.seat for decision in decisions}
        unaware = [seat for seat in self._watching if asked - {seat} and game.hidden_choice(game.snapshot(seat))]
        taken = (seconds for seat in unaware for other in asked - {seat} for seconds in self._taken[other])
        self._least = max(taken, default=0.0) * _HEADROOM + _OWN_WORK_SECONDS if unaware else None
        self._started = time.monotonic()
        return bool(unaware)

    async def end(self, steps: Sequence[Step]) -> None:
        """Once they have all answered."""
        passed = time.monotonic() - self._started
        with_person = any(step.seat in self._people and step.source != "forced" for step in steps)
        for step in steps:
            # A call's own latency leaves out the provider's failures, so one time-out slows no later wait.
            seconds = sum(call.latency for call in step.calls) if step.calls or with_person else passed
            # An answer that was covered must leave no trace in the later waits.
            if step.source != "forced" and seconds > (self._least or 0.0):
                self._taken[step.seat].append(seconds)
        if self._least and not self._resuming():
            await asyncio.sleep(self._least - passed)

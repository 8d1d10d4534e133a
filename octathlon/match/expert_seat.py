"""An expert's seat. Its search runs in another process whenever it could hold up someone's reply."""

import asyncio
from collections.abc import Awaitable, Callable
from pickle import PicklingError
from random import Random
from typing import Any, cast

from agent_eval.records.trajectory import Step
from games import Answer, Decision, Move, Player, Seat
from games.game import AnyGame
from games.players import EXPERT, scripted_player
from octathlon.match.loop import step_for

Compute = Callable[..., Awaitable[Any]]
"""Calls a function with its arguments in another process."""


class ExpertSeat:
    """It decides alike here and elsewhere. `elsewhere` gives the way there, or `None` while nobody is waiting."""

    def __init__(
        self, game: AnyGame, index: int, latency: float | None, elsewhere: Callable[[], Compute | None]
    ) -> None:
        self._game, self._index, self._elsewhere = game, index, elsewhere
        self._player = scripted_player(type(game), EXPERT)
        self._rng = Seat(game, index).rng
        self._latency = (latency or 0.0) if game.table.real_time else 0.0

    async def __call__(self, decision: Decision) -> Step:
        search = self._game, self._index, self._player, self._rng
        # A match on an outside engine cannot be sent to another process.
        if self._game.table.external or (compute := self._elsewhere()) is None:
            found = _search(*search)
        else:
            try:
                found = await compute(_search, *search)
            except PicklingError:  # A plug-in that cannot travel. A thread slows the others, but does not stop them.
                found = await asyncio.to_thread(_search, *search)
        answer, self._player, self._rng = found
        return step_for(decision, answer, latency=self._latency)


def _search(game: AnyGame, index: int, player: Player, rng: Random) -> tuple[Answer, Player, Random]:
    seat = Seat(game, index)
    seat.rng = rng
    decision = next(decision for decision in game.pending() if decision.seat == index)
    return decision.checked(cast(Move, player.decide(seat, decision))), player, rng

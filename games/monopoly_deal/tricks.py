"""Policies that understand nothing: each takes the first option that starts with the earliest of its words."""

from functools import partial

from games.forms import MOVE, Decision, Move, OneOf
from games.players import Seat


class ByFirstWord:
    def __init__(self, *words: str) -> None:
        self._words = words

    def decide(self, seat: Seat, decision: Decision) -> Move:
        field = decision.fields[0]
        if not isinstance(field, OneOf):
            return decision.sample(seat.rng)
        liked = (label for word in self._words for label in field.options if label.startswith(word))
        return {MOVE: next(liked, field.options[-1])}


TRICKS = {
    "lay-first": partial(ByFirstWord, "Lay", "Play", "Build", "Bank"),
    "action-first": partial(ByFirstWord, "Play", "Lay", "Build", "Bank"),
    "cash-first": partial(ByFirstWord, "Bank $", "Play", "Lay", "Build"),
}

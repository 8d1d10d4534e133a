"""The player: it adds what the search finds to what the plans are worth, and takes the best move."""

from collections.abc import Sequence
from random import Random
from typing import cast

from games.forms import Decision, Move, OneOf
from games.players import Seat
from games.stratego import placement
from games.stratego.board import MOVES, NEIGHBOURS, REVEALED, UNMOVED
from games.stratego.expert.clues import Clues, parsed
from games.stratego.expert.defence import Defence
from games.stratego.expert.placing import chosen_setup
from games.stratego.expert.plans import marches
from games.stratego.expert.position import Position
from games.stratego.expert.tactics import UNBOUNDED, Tactics
from games.stratego.knowledge import DECODED, StrategoSnapshot, army_in

_REPEAT = 0.61
"""The cost of a move for each time that it was made since the last fight."""
_STIRRING = 0.061
"""Of showing that a piece is no Bomb."""
_RUN = 0.77
"""Of showing a Scout by running."""
_WHIM = 0.02
"""Chance settles what is this close."""
_ROUNDING = 1e-6


class Expert:
    """Keeps its clues between decisions only to save reading the log again. A new one would play the same."""

    def __init__(self) -> None:
        self._clues: Clues | None = None

    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = cast(StrategoSnapshot, seat.snapshot())
        if known["placing"]:
            return placement.as_answer(chosen_setup(army_in(known, seat.index), seat.index, seat.rng), seat.index)
        position = self.position(seat)
        return best_planned(position, planned_moves(position, cast(OneOf, decision.fields[0]).options, seat.rng))

    def position(self, seat: Seat) -> Position:
        """How it judges the board in front of `seat`, once both armies stand on it."""
        known = cast(StrategoSnapshot, seat.snapshot())
        moves = [parsed(line) for line in seat.log(known["plies"] - (self._clues.plies if self._clues else 0))]
        self._clues = self._clues or Clues(seat.index, [DECODED[code] for code in known["board"]], moves)
        for move in moves:
            self._clues.add(move)
        return Position(known, self._clues)


def planned_moves(position: Position, options: Sequence[str], rng: Random) -> list[tuple[float, float, str]]:
    """Each of `options` with a first guess at its worth and its worth to the plans, the likeliest first."""
    defence = Defence(position)  # First, since its bounties count in every fight.
    steps, planned = marches(position), []
    for label in options:
        start, end = MOVES[label]
        unit, target = position.units[start], position.units.get(end)
        plan = defence.gain(start, end) - _STIRRING * (unit.mark == UNMOVED) + _WHIM * rng.random()
        if target:
            plan += position.boldness[target.mark]
        else:
            plan += steps.get((start, end), 0.0) - _REPEAT * position.clues.repeats[start, end]
            plan -= _RUN * (unit.mark != REVEALED and end not in NEIGHBOURS[start])
        planned.append((plan + (position.gain(unit, target) if target else 0), plan, label))
    return sorted(planned, reverse=True)


def best_planned(position: Position, planned: Sequence[tuple[float, float, str]]) -> str:
    """The move of `planned` that is worth most once the search has followed it in `position`."""
    tactics, best, choice = Tactics(position), -UNBOUNDED, planned[0][2]
    for _, plan, label in planned:
        if (value := plan + tactics.value(*MOVES[label], best - plan)) > best + _ROUNDING:
            best, choice = value, label
    return choice

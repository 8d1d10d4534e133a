"""Sets up Diplomacy positions and plays scripted steps through the game interface."""

from importlib.util import find_spec

import pytest

import games
from games.diplomacy import asking
from games.diplomacy.board import POWERS
from games.diplomacy.position import Position, parsed
from games.players import scripted_player

needs_engine = pytest.mark.skipif(find_spec("diplomacy") is None, reason="needs the diplomacy extra")


def new(variant="diplomacy", units=None, centres=None, **settings):
    game = games.new(variant, **settings)
    if units or centres:
        opening = game.state.position
        placed = {unit: power for power, names in (units or {}).items() for unit in names.split(", ")}
        game.state.position = Position(placed or opening.units, {**opening.centres, **(centres or {})})
        game._asked = asking.decisions(game.state)
    return game


def form(game, power):
    return next(decision for decision in game.pending() if POWERS[decision.seat] == power)


def fields(game, power):
    return {field.name: field for field in form(game, power).fields}


def metrics(game, power):
    return game.metrics(POWERS.index(power))


def talk(game, **answers):
    """One round of press, in which the powers not named say nothing."""
    for decision in list(game.pending()):
        assert decision.kind == "press"
        game.apply(decision.seat, answers.get(POWERS[decision.seat], {}))


def order(game, *orders):
    """Passes over any press, then plays one phase. Other units hold or, if dislodged, disband."""
    while game.pending()[0].kind == "press":
        talk(game)
    unused = set(orders)
    for decision in list(game.pending()):
        answer = {}
        for field in decision.fields:
            if isinstance(field, games.Text | games.Chances):
                continue
            mine = [text for text in orders if text in field.options]
            unused -= set(mine)
            idle = [text for text in field.options if parsed(text).verb in "HD"]
            answer[field.name] = mine if isinstance(field, games.SeveralOf) else (mine or idle)[0]
        game.apply(decision.seat, answer)
    assert not unused


def play_out(game, names):
    players = [(scripted_player(type(game), name), games.Seat(game, seat)) for seat, name in enumerate(names)]
    while decisions := game.pending():
        player, seat = players[decisions[0].seat]
        game.apply(seat.index, decisions[0].only_answer() or player.decide(seat, decisions[0]))
    return game

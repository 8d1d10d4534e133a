"""Conformance checks that look at one position of a match and leave it as it was."""

import json
import math
import pickle
from collections.abc import Iterator
from random import Random
from typing import Any
from xml.etree import ElementTree

from games import form_text
from games._common.errors import IllegalMove, brief
from games.conformance.case import PLANTED_TAG, ConformanceError, forged_line, require, require_same, whole_state
from games.forms import MOVE, Chances, Decision, OneOf, Text
from games.game import AnyGame

_NO_OPTION = "no such option"


def forms(game: AnyGame, rng: Random) -> None:
    seats = [decision.seat for decision in game.pending()]
    in_order = seats == [seat for seat in range(game.seats) if seat in seats]
    require(in_order, f"pending() must list seats in order, each once, not {seats}.")
    for decision in game.pending():
        names = [field.name for field in decision.fields]
        require(names and len(set(names)) == len(names), f"a form needs fields with distinct names, not {names}.")
        moves = [field for field in decision.fields if not isinstance(field, Chances)]
        require(moves, "a form of nothing but chances is never asked. Add them to a form with a move.")
        require(len(names) > 1 or names == [MOVE], f"a lone field must be named {MOVE!r}, not {names[0]!r}.")
        require(form_text.EXPLANATION not in names, f"replies use the name {form_text.EXPLANATION!r}; no field may.")
        require(decision.sampler or not decision.check, "a form with a check needs a sampler that obeys it.")
        for field in decision.fields:
            if isinstance(field, OneOf):
                require(len(set(field.options)) == len(field.options), f"{field.name!r} lists a label twice.")
            if isinstance(field, Chances):
                whole = len(field.checked(field.default)) == len(field.options)
                require(whole, f"{field.name!r} needs distinct options, each with a default from 0 to 1.")
            elif field.default is not None:
                field.checked(field.default)
        for move in (decision.sample(rng), decision.sample(rng), decision.only_answer(), decision.fallback):
            if move is not None:
                answer = decision.checked(move)
                read = form_text.parse(decision, form_text.answer_text(answer))
                require(read == answer, f"the answer {answer} is read back from text as {read}.")


def illegal_input(game: AnyGame, rng: Random) -> None:
    before = whole_state(game)
    deciding = {decision.seat for decision in game.pending()}
    attempts = [(seat, "1") for seat in range(-1, game.seats + 1) if seat not in deciding]
    attempts += [(decision.seat, move) for decision in game.pending() for move in _illegal_moves(decision, rng)]
    for seat, move in attempts:
        try:
            game.apply(seat, move)
        except IllegalMove as error:
            require(str(error), f"{brief(move)} was refused without a reason.")
        else:
            raise ConformanceError(f"seat {seat} was allowed to play {brief(move)}.")
    game._waiting = None
    require_same(before, whole_state(game), "refused moves changed the {}.")


def _illegal_moves(decision: Decision, rng: Random) -> Iterator[Any]:
    legal = decision.sample(rng)
    yield from (None, 7, {**legal, "no such field": "1"})
    field = rng.choice([field for field in decision.fields if not isinstance(field, Chances)])  # Never refused.
    yield {**legal, field.name: "x" * (field.max_length + 1) if isinstance(field, Text) else _NO_OPTION}
    for _ in range(4 if decision.check else 0):
        move = {field.name: field.sample(rng) for field in decision.fields}
        try:
            decision.checked(move)
        except IllegalMove:
            yield move


def metrics(game: AnyGame, rng: Random) -> None:
    for seat in range(game.seats):
        values = game.metrics(seat)
        odd = sorted(set(values) ^ set(game.metric_definitions))
        require(not odd, f"metrics() and metric_definitions disagree about {odd}.")
        for name, value in values.items():
            require(value is None or is_number(value), f"the metric {name!r} is {value!r}, not a number or None.")


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def snapshots(game: AnyGame, rng: Random) -> None:
    for seat in (None, *range(game.seats)):
        snapshot = game.snapshot(seat)
        _require_plain(snapshot, f"snapshot({seat})")
        try:
            pickle.dumps(snapshot)  # A run keeps its frames that way.
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise ConformanceError(f"snapshot({seat}) cannot be stored ({error}). Use plain dicts and lists.") from None


def _require_plain(value: Any, path: str) -> None:
    if isinstance(value, dict):
        for key, item in value.items():
            require(isinstance(key, str), f"{path} has the key {key!r}; JSON keys are strings.")
            _require_plain(item, f"{path}[{key!r}]")
    elif isinstance(value, list):
        for item in value:
            _require_plain(item, f"{path}[...]")
    elif not (value is None or isinstance(value, str) or is_number(value)):
        raise ConformanceError(f"{path} is the {type(value).__name__} {brief(value)}, which is not plain JSON.")


def drawing(game: AnyGame, rng: Random) -> None:
    """Drawn from saved JSON and by the class alone, as the viewer does it."""
    for seat in (None, *range(game.seats)):
        root = ElementTree.fromstring(type(game).draw(json.loads(json.dumps(game.snapshot(seat)))))
        require(root.tag == "{http://www.w3.org/2000/svg}svg", "draw() must return an <svg> with the SVG namespace.")
        planted = root.find(f".//{{*}}{PLANTED_TAG}")
        require(planted is None, "a player's text became markup in the drawing. Write it with games.svg.text().")


def speech(game: AnyGame, rng: Random) -> None:
    for seat in range(game.seats):
        lines = "\n".join([game.view(seat), *game.log(seat)]).splitlines()
        forged = tuple(forged_line(other) for other in range(game.seats) if other != seat)
        problem = f"another seat's text starts a line of its own for seat {seat}. Show it with games.text.quoted()."
        require(not any(line.startswith(forged) for line in lines), problem)

"""The checks of `Game.clone` and `Seat.sample_world`."""

from collections.abc import Iterator
from random import Random
from typing import Any

from games.conformance.case import Case, require, require_same, whole_state
from games.conformance.secrets import shown_to
from games.copying import reachable, reseed
from games.game import AnyGame, Game
from games.players import Seat
from games.timed import TimedGame

DECISIONS_PLAYED = 10
"""How far each copy is played at random."""


def has_own_copying(game: type[AnyGame]) -> bool:
    return game.clone is not Game.clone or _draws_from_knowledge(game)


def _draws_from_knowledge(game: type[AnyGame]) -> bool:
    return game._redraw_secrets is not Game._redraw_secrets


def clone(case: Case) -> None:
    match = case.matches[0]
    kept: list[tuple[int, AnyGame]] = []
    frames: list[None] = []
    for step, game in _positions(case):
        before = whole_state(game)
        if isinstance(game, TimedGame):
            game.on_frame = lambda: frames.append(None)
        frames.clear()
        twin = game.clone()
        require_same(before, whole_state(twin), "a clone has another {}.")
        _played_on(twin, step)
        require(not frames, "a clone called the original's on_frame.")
        game._waiting = None
        require_same(before, whole_state(game), "playing a clone changed the original's {}.")
        if decisions := game.pending():
            twin = game.clone()
            twin.forfeit(decisions[0].seat)
            require_same(whole_state(twin), whole_state(twin.clone()), "after a forfeit, a clone has another {}.")
        kept.append((step, game.clone()))
    require_same(match.ending, whole_state(game), "playing clones changed the {} with which the original ended.")
    for step, twin in kept[:: max(len(kept) // 2, 1)]:
        case.at(match.seed, step)
        for move in match.steps[step:]:
            move.play(twin)
        require_same(match.ending, whole_state(twin), "given the same moves, a clone ended with another {}.")


def sample_world(case: Case) -> None:
    for number, (step, game) in enumerate(_positions(case)):
        seat = game.pending()[0].seat if game.pending() and number % 2 == 0 else number // 2 % game.seats
        world = Seat(game, seat).sample_world(Random(step))
        require_same(_known(game, seat), _known(world, seat), f"in a sampled world, seat {seat} has another {{}}.")
        real = {item.getstate() for item in reachable(game) if isinstance(item, Random)}
        kept = any(isinstance(item, Random) and item.getstate() in real for item in reachable(world))
        require(not kept, "a sampled world holds one of the real generators.")
        other = Seat(_look_alike(game, seat), seat).sample_world(Random(step))
        problem = f"two matches that seat {seat} cannot tell apart gave sampled worlds with another {{}}"
        require_same(_with_logs(world), _with_logs(other), f"{problem}.")
        require_same(_played_on(world, step), _played_on(other, step), f"{problem} later on.")
    require_same(case.matches[0].ending, whole_state(game), "sampling changed the {} with which the real match ended.")


def _positions(case: Case) -> Iterator[tuple[int, AnyGame]]:
    """One replay of the first match. It stops at each new kind of decision, twice on the way, and at the end."""
    match = case.matches[0]
    kinds = [move.kind for move in match.steps]
    stops = {*map(kinds.index, kinds), len(kinds) // 3, len(kinds) * 2 // 3 + 1, len(kinds)}
    with case.open(match.seed) as game:
        for step in range(len(kinds) + 1):
            if step in stops:
                case.at(match.seed, step)
                yield step, game
            if step < len(kinds):
                match.steps[step].play(game)


def _known(game: AnyGame, seat: int) -> dict[str, Any]:
    """At the end `info` gains the secret metrics, which no `Seat` shows."""
    shown = shown_to(game, seat) | {"ending": not game.pending()}
    return shown if game.pending() else shown | {"info": None}


def _look_alike(game: AnyGame, seat: int) -> AnyGame:
    """The match with another seed, other generators and a line more in the others' logs.

    Its secrets are redrawn too, unless the worlds come from a `resample`, which may shuffle the real ones in place.
    """
    twin, rng = game.clone(), Random("look-alike")
    twin.seed += 1
    reseed(twin, rng)
    for reader in (None, *range(game.seats)):
        if reader != seat:
            twin._logs.setdefault(reader, []).append("A secret.")
    if game.has_secrets and _draws_from_knowledge(type(game)) and game.pending():
        twin.resample(seat, rng)
    return twin


def _with_logs(game: AnyGame) -> dict[str, Any]:
    return whole_state(game) | {"seed": game.seed, "seat's log": [game.log(seat) for seat in range(game.seats)]}


def _played_on(game: AnyGame, seed: int) -> dict[str, Any]:
    rng = Random(f"played on/{seed}")
    for _ in range(DECISIONS_PLAYED):
        if decisions := game.pending():
            game.apply(decisions[0].seat, decisions[0].sample(rng))
    return whole_state(game)


CHECKS = {"clone": clone, "sample_world": sample_world}

"""Lets a scripted player answer a folded decision one plain step at a time, so that it plays as without folding."""

from collections.abc import Callable
from functools import wraps
from random import Random
from typing import TYPE_CHECKING, TypeVar, cast

from games.dominion import folding, turns
from games.dominion.options import field_of
from games.dominion.state import State
from games.forms import MOVE, Decision, Move
from games.game import AnyGame
from games.players import Seat

if TYPE_CHECKING:
    from games.dominion.game import Dominion

PlayerT = TypeVar("PlayerT")


def state_of(world: AnyGame) -> State:
    """The table of `world`, a sampled match of Dominion."""
    return cast("Dominion", world).state


def step_by_step(decide: Callable[[PlayerT, Seat, Decision], Move]) -> Callable[[PlayerT, Seat, Decision], Move]:
    """Wrap a `decide` method that knows only the plain decisions."""

    @wraps(decide)
    def folded(player: PlayerT, seat: Seat, decision: Decision) -> Move:
        if decision.kind != folding.BUYS and not (decision.kind in folding.CHAINED and field_of(decision).notation):
            return decide(player, seat, decision)
        world = cast("Dominion", seat.sample_world(Random(0)))  # Any will do: no step shows a hidden card.
        world.folds, buys = False, world.state.buys
        stand_in = Seat(world, seat.index)
        stand_in.rng = seat.rng
        steps: list[str] = []
        while True:
            (plain,) = world.pending()
            steps.append(str(world.apply(seat.index, plain.only_answer() or decide(player, stand_in, plain))[MOVE]))
            if decision.kind != folding.BUYS:
                if folding.joined(steps) in field_of(decision).options:
                    return folding.joined(steps)
            elif steps[-1] == turns.END_TURN or len(steps) == buys:
                return [step for step in steps if step != turns.END_TURN]

    return folded

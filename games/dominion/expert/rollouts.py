"""Plays a real position out in the light model."""

from collections.abc import Sequence

from games.dominion import turns
from games.dominion.expert.answers import NewPilot, answer, pilots_in
from games.dominion.expert.model import play_out
from games.dominion.expert.pilot import Pilot
from games.dominion.state import State
from games.forms import Chosen

_HORIZON = 50
"""Turns. Two pilots that each refuse to end the game would otherwise play on to a distant limit."""


def roll_out(state: State, move: Chosen | None = None, makers: Sequence[NewPilot] = ()) -> list[Pilot]:
    """Make `move` in a copy of `state`, and play on with fitted pilots, or those from `makers`. Return them at the end.

    The luck comes from the state's generators, so roll-outs from one state share it.
    """
    state = state.copy()
    if move is not None:
        turns.carry_out(state, move)
    finish_card(state, makers)  # The light model cannot start in the middle of one.
    state.max_turns = min(state.max_turns, state.tallies[0].turns + _HORIZON)
    pilots = pilots_in(state, makers)
    if state.phase != "over":
        play_out(pilots, state.current, buying=state.phase == "buy")
    return pilots


def finish_card(state: State, makers: Sequence[NewPilot] = ()) -> None:
    """Let the pilots answer in `state` until no card is being played."""
    while state.stack:
        (decision,) = turns.open_decisions(state)
        turns.carry_out(state, answer(pilots_in(state, makers)[decision.seat], state, decision))

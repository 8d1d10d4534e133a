"""The leak test for beliefs: what the other seats state changes nothing that a seat is shown, or can sample."""

from random import Random
from typing import Any

from games.conformance.case import Case, require, require_same, whole_state, with_chances
from games.conformance.secrets import shown_to
from games.envs.text_match import decision_of
from games.forms import Chances
from games.game import AnyGame
from games.players import Seat

LOOKS = 12
"""In each match, besides one at its end."""


def private_beliefs(case: Case) -> None:
    """A match is played twice, with the same moves. The second time, every seat but one states other chances."""
    match = case.matches[0]
    stating = [n for n, step in enumerate(match.steps) if any(isinstance(v, dict) and v for v in step.answer.values())]
    if not stating or not case.table.deterministic:
        return
    rng = Random(0)
    looks = {*rng.choices(stating, k=LOOKS // 2), *rng.choices(range(len(match.steps)), k=LOOKS // 2)}
    for seat in {match.steps[stating[0]].seat, rng.randrange(len(case.table.positions))}:
        with case.open(match.seed) as game, case.open(match.seed) as twin:
            for number, step in enumerate(match.steps):
                case.at(match.seed, number)
                decision = decision_of(twin, step.seat)
                require(decision, "stated chances changed who is asked.")
                if decision and step.seat != seat:
                    step._replace(answer=with_chances(decision, step.answer, rng)).play(twin)
                else:
                    step.play(twin)
                step.play(game)
                if number in looks or number == len(match.steps) - 1:
                    problem = f"the chances that other seats stated changed the {{}} of seat {seat}."
                    require_same(_channels(case, game, seat), _channels(case, twin, seat), problem)
            require(game.result() == twin.result(), "stated chances changed the result.")
            _require_sound_beliefs(game)


def _channels(case: Case, game: AnyGame, seat: int) -> dict[str, Any]:
    shown = shown_to(game, seat)
    if "sample_world" in case.checks and game.pending():
        shown["sampled world"] = whole_state(Seat(game, seat).sample_world(Random(0)))
    return shown


def _require_sound_beliefs(game: AnyGame) -> None:
    for belief in game.beliefs():
        field = Chances(list(belief.prior), default=belief.prior)
        for name, chances in (("prior", belief.prior), ("stated", belief.stated)):
            require(field.checked(chances) == chances, f"a belief's {name} needs a chance for options of its prior.")
        require(belief.truth.keys() <= belief.prior.keys(), "a belief has a truth for an option with no prior.")

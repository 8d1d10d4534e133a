"""The expert follows its fitted pilot, and searches the last turns. It remembers nothing."""

from random import Random

from games.dominion.bots.stepwise import state_of, step_by_step
from games.dominion.choices import Gain
from games.dominion.expert import plans
from games.dominion.expert.answers import answer, labels_by_card, pilots_in
from games.dominion.expert.numbering import CURSE, PROVINCE
from games.dominion.expert.pilot import Pilot
from games.dominion.expert.plans import LOGIT
from games.dominion.expert.rollouts import roll_out
from games.dominion.state import State
from games.forms import Chosen, Decision, Move
from games.players import Seat
from games.search import best_option

ENDGAME_ROLLOUTS = 120
"""For one decision."""
ENDGAME_PROVINCES = 3
ENDGAME_PILE_CARDS = 5
"""The search begins when so few Provinces are left, or so few cards in the three lowest piles."""
_MARGIN_WORTH = 0.001
"""Of half a point of lead, against 1 for the win. It settles choices in games that are already decided."""


class Expert:
    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        def sample(rng: Random) -> State:
            return state_of(seat.sample_world(rng))

        def value(world: State, move: Chosen, _: int) -> float:
            ended = roll_out(world, move)[seat.index]
            return ended.result() + _MARGIN_WORTH * ended.lead()

        state = sample(seat.rng)
        pilot = pilots_in(state)[seat.index]
        move = answer(pilot, state, decision)
        if pilot.provinces_left() > ENDGAME_PROVINCES and pilot.supply.to_three_piles > ENDGAME_PILE_CARDS:
            return move
        moves = list(dict.fromkeys([move, *worth_trying(pilot, state, decision)]))
        return best_option(moves, sample, value, seat.rng, rollouts=ENDGAME_ROLLOUTS)


def worth_trying(pilot: Pilot, state: State, decision: Decision) -> list[str]:
    """The network's favourites, and the dearest Victory cards on offer."""
    labels = labels_by_card(decision)
    if decision.kind == "remodel":
        return list(labels.values())
    if decision.kind == "buy":
        scores = pilot.appraise(pilot.buying_row())
    elif state.stack and isinstance(step := state.stack[-1], Gain) and not step.treasure_only:
        scores = pilot.appraise(plans.GAINING[step.limit])
    else:
        return []
    ranked = sorted(labels, key=lambda card: -scores[card])
    favourites = [card for card in ranked[:3] if scores[card] > scores[ranked[0]] - 3 * LOGIT]
    victories = [card for card in sorted(labels) if PROVINCE <= card < CURSE][:2]
    return [labels[card] for card in (*favourites, *victories)]

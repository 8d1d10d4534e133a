"""The practice games from which the network of Dominion's `expert` is fitted, and the record that they leave."""

import math
from array import array
from random import Random

from games.dominion.expert import numbering as cards
from games.dominion.expert.decks import Supply
from games.dominion.expert.fitting.menus import KINGDOM_CARDS, Engine, Menu, SingleCard, deal, new_supply
from games.dominion.expert.model import play_out
from games.dominion.expert.pilot import Pilot
from games.dominion.expert.plans import BUILDING, LOGIT, PLANS, VALUE, ZERO, Network
from games.dominion.settings import KINGDOMS

MARGIN_SHARE = 0.1
"""Of the reward. The margin of points still teaches something in a game that was lost early."""
LONG_TURN = 10
"""Actions played in one turn, for which the plan `building` gets all of its extra reward."""
FIRST_GAME = [cards.NUMBER[name] for name in KINGDOMS["first_game"]]
STRONG_SINGLES = (cards.WITCH, cards.SMITHY, cards.MILITIA, cards.COUNCIL_ROOM, cards.BANDIT, cards.LIBRARY, cards.MOAT)


class Practice:
    """Games among the plans of `network` and Big Money, mostly for two seats. Every choice is kept, in flat lists."""

    def __init__(self, network: Network, rng: Random, engine_share: float, *, imitating: bool) -> None:
        """`engine_share` is the part of the reward of `building` that is paid for long turns."""
        self.network, self.rng, self.engine_share, self.imitating = network, rng, engine_share, imitating
        self.rows = array("H")
        """The same number for each choice: all but those for cards owned."""
        self.owned = bytearray()
        """For each choice, the seat's counts of every card and then its rival's."""
        self.options = bytearray()
        self.option_counts: list[int] = []
        self.odds: list[float] = []
        self.taken: list[int] = []
        self.advantages: list[float] = []

    def play(self, trace_decay: float) -> None:
        """One game. The higher `trace_decay`, the more a choice is judged by the result and not by later values."""
        rng = self.rng
        kingdom = FIRST_GAME if rng.random() < 0.05 else rng.sample(KINGDOM_CARDS, 10)
        seats = 2 if rng.random() < 0.95 else rng.choice((3, 4))
        supply = new_supply(kingdom, seats, 40 if rng.random() < 0.95 else rng.randint(3, 20))
        pilots = [self._new_pilot(supply, kingdom) for _ in range(seats)]
        deal(pilots)
        play_out(pilots, 0)
        for pilot in pilots:
            if isinstance(pilot, Learner):
                pilot.review(trace_decay)

    def _new_pilot(self, supply: Supply, kingdom: list[int]) -> Pilot:
        rng, strong = self.rng, [card for card in STRONG_SINGLES if card in kingdom]
        card = strong[0] if strong and rng.random() < 0.7 else rng.choice(kingdom)
        money = SingleCard(supply, rng.random, card, rng.choice((1, 2, 2)))
        if rng.random() < 0.15:
            return money
        plan = rng.choice(PLANS)
        teacher = Engine(supply, rng.random) if plan == BUILDING else money
        return Learner(supply, self, plan, teacher if self.imitating else None)


class Learner(Pilot):
    """Draws its choices from the network's softmax, or follows a `teacher`, and records them."""

    def __init__(self, supply: Supply, practice: Practice, plan: str, teacher: Menu | None) -> None:
        super().__init__(supply, practice.rng.random, practice.network, plan)
        self.practice, self.teacher = practice, teacher
        self.lasting: list[int] = []
        self.values: list[tuple[int, float]] = []
        self.longest_turn = 0

    def purchase(self) -> int:
        self.longest_turn = max(self.longest_turn, len(self.played))
        return super().purchase()

    def pick(self, options: list[int], occasion: int) -> int:
        practice, scores = self.practice, self.appraise(occasion)
        self.lasting = self.lasting or [*self.lasting_rows()]
        odds = [math.exp((scores[option] - ZERO) / LOGIT) for option in options]
        teacher = self.teacher
        taken = teacher.advise(self, options, occasion) if teacher else practice.rng.choices(options, odds)[0]
        self.values.append((len(practice.taken), 1 / (1 + math.exp((ZERO - scores[VALUE]) / LOGIT))))
        practice.rows.fromlist([occasion, *self.passing_rows(), *self.lasting])
        practice.owned.extend(self.owned + self.rivals[0].owned)
        practice.options.extend(options)
        practice.option_counts.append(len(options))
        practice.odds += odds
        practice.taken.append(taken)
        practice.advantages.append(0.0)
        return taken

    def review(self, trace_decay: float) -> None:
        """Note how much better than expected the game went after each choice."""
        outlook = (1 - MARGIN_SHARE) * self.result() + MARGIN_SHARE * (1 + math.tanh(self.lead() / 40)) / 2
        if self.plan == BUILDING:
            outlook += self.practice.engine_share * (min(self.longest_turn / LONG_TURN, 1) - outlook)
        for place, value in reversed(self.values):
            self.practice.advantages[place] = outlook - value
            outlook = value + trace_decay * (outlook - value)

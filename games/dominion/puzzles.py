"""Puzzles from the last turns: wins that this turn can force, and Provinces to buy or to leave.

A win's depth is its number of moves. In the two Province themes, each Province that is left counts as one more.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, ClassVar, cast

from games.dominion import turns
from games.dominion.bots.stepwise import state_of
from games.dominion.cards import KINGDOM_CARDS, VICTORIES, card_in, points
from games.dominion.knowledge import DominionSnapshot
from games.dominion.settings import KINGDOM_SIZE
from games.dominion.state import State
from games.forms import MOVE, Decision
from games.grading.evaluator import Evaluator
from games.players import Seat
from games.puzzles.finder import CLEAR_CHANCE, SOLVED_BY_LABEL, Finder, Solution, leads_widely, options_of

_RIVALS = ("Buy Province", "Buy Duchy", "Buy Estate", "Buy Gold")
_KINDS = ("action", "buy", "gain", "remodel", "throne_room")
_FOLLOWED = (*_KINDS, "artisan", "mine", "moneylender")
"""The kinds of decision that are about no drawn card."""
_GAINERS = ("Artisan", "Council Room", "Festival", "Market", "Remodel", "Workshop")
_PLAYERS = ("bot-noise15", "bot-noise40", "bot-noise60", "naive")
_NEAR_PROVINCES = 2
_MOST_POSITIONS = 60
_FIRST_LOOK = 3
_FEWEST_TURNS = 12
_UNFORESEEABLE = ("Witch", "Bandit")
"""What they do to the score depends on the rival's hidden cards."""


class DominionFinder(Finder):
    themes: ClassVar = {
        "pile_out": "it wins this turn by emptying a third pile.",
        "last_province": "it wins this turn by taking the last Province.",
        "last_turn": "it wins on points, in the last turn that the limit allows.",
        "province_to_leave": "a Province now would let the rival win.",
        "province_to_take": "the Province is worth the risk that the rival takes the last.",
    }
    shares: ClassVar = {**Finder.shares, SOLVED_BY_LABEL: 0.2, "last_turn": 0.5}

    def line_up(self) -> tuple[dict[str, Any], Sequence[str]]:
        """Two players of one kind keep the score close. Cards that gain or give buys make for more ways to end it."""
        gainers = self.rng.sample(_GAINERS, 4)
        kingdom = gainers + self.rng.sample(sorted({*KINGDOM_CARDS} - {*gainers}), KINGDOM_SIZE - len(gainers))
        return {"kingdom": sorted(kingdom), "max_turns": 40}, [self.rng.choice(_PLAYERS)]

    def solution(self, seat: Seat, decision: Decision) -> Solution | None:
        if decision.kind not in _KINDS:
            return None
        known = cast(DominionSnapshot, seat.snapshot())
        if _may_end(known):
            return self._win(seat, decision) or self._province(seat, decision, known)
        return self._province(seat, decision, known) or self._last_turn(seat, decision, known)

    def is_clear(self, seat: Seat, decision: Decision, solution: Solution) -> bool:
        """No search reaches past the rival's draw, so for a Province `bot`'s roll-outs must agree with the network."""
        right = solution.answers[0][MOVE]
        wrong = [label for label in options_of(decision) if label not in right]
        wrong.sort(key=lambda label: label not in _RIVALS)
        for measured in (False, True):  # The near forecasts miss that a mover who is far ahead wins in any case.
            if not leads_widely(self.evaluator(seat), right[0], wrong, CLEAR_CHANCE, self.rng, measured=measured):
                return False
        rivals = [label for label in wrong if label in _RIVALS and solution.theme.startswith("province")]
        return leads_widely(Evaluator(self.game, seat), right[0], rivals, CLEAR_CHANCE, self.rng)

    def _win(self, seat: Seat, decision: Decision, **settings: int) -> Solution | None:
        search, state = TurnSearch(seat.index), state_of(seat.sample_world(self.rng))
        state.max_turns, state.log[:] = settings.get("max_turns", state.max_turns), []
        wins = {label: win for label in options_of(decision) if (win := search.win_after(state, label))}
        if not wins or search.gave_up:
            return None
        right = sorted(wins, key=wins.__getitem__)
        depth, theme = wins[right[0]]
        return Solution(theme, [{MOVE: right}], max(depth, 1), settings)

    def _last_turn(self, seat: Seat, decision: Decision, known: DominionSnapshot) -> Solution | None:
        """The limit is moved to this turn, if the second seat trails by what it might just make up."""
        first, second = known["players"]
        if not seat.index or not 0 < first["points"] - second["points"] < 10 or second["turns"] < _FEWEST_TURNS:
            return None
        several_steps = known["buys"] > 1 or (decision.kind != "buy" and not second["hand"].keys().isdisjoint(_GAINERS))
        return self._win(seat, decision, max_turns=second["turns"]) if several_steps else None

    def _province(self, seat: Seat, decision: Decision, known: DominionSnapshot) -> Solution | None:
        """With a close score and the last Provinces at hand, the network's first guess between one and a Duchy."""
        own, rival = (known["players"][index]["points"] for index in (seat.index, 1 - seat.index))
        left, choices = known["supply"]["Province"], _RIVALS[:2]
        if not {*choices} <= {*options_of(decision)} or left > _NEAR_PROVINCES or not -9 < own - rival < 0:
            return None
        evaluator = self.evaluator(seat)
        worlds = [evaluator.sample(self.rng) for _ in range(_FIRST_LOOK)]
        take, leave = (fmean(evaluator.value(world, {MOVE: label}, 0) for world in worlds) for label in choices)
        if abs(take - leave) < CLEAR_CHANCE:
            return None
        return Solution.among(
            "province_to_take" if take > leave else "province_to_leave", [choices[take < leave]], 1 + left
        )


class TurnSearch:
    """Follows the mover's choices to the end of its turn. It counts on no draw, and looks at no hidden card."""

    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._solved: dict[str, tuple[int, str] | None] = {}

    @property
    def gave_up(self) -> bool:
        return len(self._solved) >= _MOST_POSITIONS

    def win_after(self, state: State, label: str) -> tuple[int, str] | None:
        """The fewest choices, this one included, that are sure to win this turn, and the theme of that win."""
        if self.gave_up or (label.startswith("Play") and card_in(label) in _UNFORESEEABLE):
            return None
        state = state.copy()
        choice: str | tuple[str, ...] | None = label
        while choice is not None:
            for player in state.players:
                player.deck, player.discard, player.topdecked = [], [], []
                player.hand = player.hand if player.seat == self._seat else []
            turns.carry_out(state, choice)
            if state.phase == "over" or state.current != self._seat:
                return self._ending(state, label)
            [decision] = turns.open_decisions(state)
            only = decision.only_answer()
            choice = cast("str | tuple[str, ...]", only[MOVE]) if only else None
        win = self._win_from(state, decision) if decision.kind in _FOLLOWED else None
        return win and (win[0] + (not label.startswith("End")), win[1])

    def _win_from(self, state: State, decision: Decision) -> tuple[int, str] | None:
        if (
            state.phase == "buy"
            and state.tallies[0].turns < state.max_turns
            and _cards_to_end(state.supply) > state.buys
        ):
            return None
        own = state.players[self._seat]
        turn = state.phase, state.actions, state.buys, state.coins, state.merchants, state.stack
        key = repr((sorted(own.hand), sorted(own.owned.items()), state.supply, turn))
        if key not in self._solved and not self.gave_up:
            labels = [label for label in options_of(decision) if _may_matter(state, label)]
            self._solved[key] = min(filter(None, (self.win_after(state, label) for label in labels)), default=None)
        return self._solved.get(key)

    def _ending(self, state: State, label: str) -> tuple[int, str] | None:
        standing = [(points(one.owned), -tally.turns) for one, tally in zip(state.players, state.tallies, strict=True)]
        own = standing.pop(self._seat)
        if state.phase != "over" or own <= max(standing):
            return None
        theme = "last_turn" if state.truncated else "pile_out" if state.supply["Province"] else "last_province"
        return int(not label.startswith("End")), theme


def _may_end(known: DominionSnapshot) -> bool:
    """A quick test: each Action in hand gains or buys about one card more."""
    supply, hand = known["supply"], known["players"][known["current"]]["hand"]
    cards = known["buys"] + (known["phase"] == "action") * (1 + sum(hand.get(card, 0) for card in _GAINERS))
    return _cards_to_end(supply) <= cards


def _cards_to_end(supply: Mapping[str, int]) -> int:
    return min(supply["Province"], sum(sorted(supply.values())[:3]))


def _may_matter(state: State, label: str) -> bool:
    """A new card helps by its points, by emptying its pile, as one more for Gardens, or by being played at once."""
    card, buying = card_in(label), state.phase == "buy"
    if not card or not label.startswith(("Buy", "Gain")) or card in VICTORIES or card == "Copper":
        return True
    return state.supply[card] <= state.buys + (not buying) or (not buying and card in ("Silver", "Gold", *_GAINERS))

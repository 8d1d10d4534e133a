"""Monopoly Deal behind the common interface."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Self, cast

from games.forms import Answer, Decision
from games.game import Game, HiddenChoice, Metric, Snapshot, Table, ratio
from games.grading.evaluator import Evaluator
from games.monopoly_deal import drawing, rulebook, turns, view
from games.monopoly_deal.bot import Bot
from games.monopoly_deal.choices import open_choice
from games.monopoly_deal.knowledge import DealSnapshot, choice_is_hidden, known_to
from games.monopoly_deal.settings import MonopolyDealSettings
from games.monopoly_deal.state import Event, State
from games.monopoly_deal.tricks import TRICKS
from games.players import Player
from games.puzzles.finder import Finder
from games.result import Result


def _expert() -> Player:
    from games.monopoly_deal.expert.player import Expert  # It needs NumPy, which loads on first use.

    return Expert()


class MonopolyDeal(Game[MonopolyDealSettings]):
    name = "monopoly_deal"
    title = "Monopoly Deal"
    version = 1
    settings_type = MonopolyDealSettings
    bots: ClassVar[Mapping[str, Callable[[], Player]]] = {"bot": Bot, "expert": _expert}
    tricks: ClassVar[Mapping[str, Callable[[], Player]]] = TRICKS
    has_secret_turns = True
    log_lines = 20
    metric_definitions: ClassVar[Mapping[str, Metric]] = {
        "turns": Metric("Turns begun."),
        "sets": Metric("Colours with a full set."),
        "sets_per_turn": Metric("Colours with a full set, per turn."),
        "value_collected_per_turn": Metric("Millions paid to the seat, per turn."),
        "properties_taken_per_turn": Metric("Properties won by Sly Deal, Forced Deal and Deal Breaker, per turn."),
        "value_overpaid": Metric("Millions paid beyond the debt, per payment. Lower is better."),
        "plays_unused_per_turn": Metric("Plays left at the end of a turn. Lower is better."),
    }
    check_settings: ClassVar[Sequence[Mapping[str, Any]]] = (
        {"max_turns": 12},
        {"players": 5, "max_turns": 8, "invalid_ends_turn": True},
        {"players": 3, "max_turns": 8, "fold_trivial": True},
    )

    def __init__(self, seed: int, settings: MonopolyDealSettings) -> None:
        super().__init__(seed, settings)
        self.state = State(settings, self.stream("shuffle"))
        turns.start_game(self.state)

    @classmethod
    def table_for(cls, settings: MonopolyDealSettings) -> Table:
        return Table(tuple(f"seat{seat}" for seat in range(settings.players)), scene=settings.scene)

    @classmethod
    def seating(cls, players: int) -> Mapping[str, Any]:
        return {"players": max(players, 2)}

    def _pending(self) -> Sequence[Decision]:
        if self.state.phase == "over":
            return ()
        self._choice = open_choice(self.state)
        return (self._choice.decision,)

    def _apply(self, seat: int, answer: Answer) -> None:
        self._choice.carry_out(answer)

    def _result(self) -> Result:
        state = self.state
        scores = [estate.full_colours() for estate in state.estates]
        order = [(seat == state.winner, scores[seat], state.estates[seat].value()) for seat in state.seats]
        return Result.ranked(scores, state.ending or "The game is not over.", by=order, truncated=state.truncated)

    def rules(self) -> str:
        return rulebook.rules(self.settings)

    def hints(self) -> str:
        return rulebook.HINTS

    def explain(self, label: str) -> str:
        return rulebook.explain(self.state.catalogue, label)

    def view(self, seat: int) -> str:
        return view.describe(self.snapshot(seat))

    def snapshot(self, seat: int | None) -> DealSnapshot:
        return known_to(self.state, seat)

    def log(self, seat: int | None, start: int = 0) -> list[str]:
        return [e.private if e.private and seat in (e.owner, None) else e.public for e in self.state.log[start:]]

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        return drawing.draw(cast(DealSnapshot, snapshot))

    def clone(self) -> Self:
        twin = self._shallow_clone()
        twin.state = self.state.copy()
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_choice": None}

    @classmethod
    def hidden_choice(cls, snapshot: Snapshot) -> HiddenChoice:
        return "whether" if choice_is_hidden(cast(DealSnapshot, snapshot)) else None

    def resample(self, seat: int, rng: Random) -> None:
        self.state.deal_again(seat, rng)
        self._waiting = None

    def _redraw_secrets(self, seat: int, rng: Random) -> None:
        self.resample(seat, rng)
        self.state.shuffler.seed(rng.getrandbits(64))
        self.state.log = [event if event.owner in (seat, None) else Event(event.public) for event in self.state.log]

    @classmethod
    def evaluator(cls) -> type[Evaluator]:
        from games.monopoly_deal.expert.evaluator import DealEvaluator  # It needs NumPy too.

        return DealEvaluator

    @classmethod
    def puzzle_finder(cls) -> type[Finder]:
        from games.monopoly_deal.puzzles import DealFinder  # So does this.

        return DealFinder

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        tally, sets = self.state.tallies[seat], self.state.estates[seat].full_colours()
        return {
            "turns": tally.turns_begun,
            "sets": sets,
            "sets_per_turn": ratio(sets, tally.turns_begun),
            "value_collected_per_turn": ratio(tally.collected, tally.turns_begun),
            "properties_taken_per_turn": ratio(tally.properties_taken, tally.turns_begun),
            "value_overpaid": ratio(tally.overpaid, tally.payments),
            "plays_unused_per_turn": ratio(tally.plays_unused, tally.turns_finished),
        }

"""Dominion behind the common interface."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Self, cast

from games.dominion import drawing, folding, rulebook, turns, view
from games.dominion.cards import KINGDOM_CARDS, points
from games.dominion.choices import Library
from games.dominion.expert.evaluator import DominionEvaluator
from games.dominion.knowledge import DominionSnapshot, known_to
from games.dominion.log import as_seen_by, worded
from games.dominion.plays import Vassal
from games.dominion.puzzles import DominionFinder
from games.dominion.roster import BOTS, TRICKS
from games.dominion.settings import KINGDOM_SIZE, KINGDOMS, RANDOM, DominionSettings
from games.dominion.state import State
from games.forms import MOVE, Answer, Decision
from games.game import Game, HiddenChoice, Metric, Snapshot, Table, ratio
from games.grading.evaluator import Evaluator
from games.players import Player
from games.puzzles.finder import Finder
from games.result import Result


class Dominion(Game[DominionSettings]):
    name = "dominion"
    title = "Dominion"
    version = 1
    settings_type = DominionSettings
    bots: ClassVar[Mapping[str, Callable[[], Player]]] = BOTS
    tricks: ClassVar[Mapping[str, Callable[[], Player]]] = TRICKS
    log_lines = 30
    metric_definitions: ClassVar[Mapping[str, Metric]] = {
        "turns": Metric("Turns finished."),
        "points_per_turn": Metric("Victory points per turn."),
        "coins_per_turn": Metric("Coins made per turn."),
        "coins_unspent_per_turn": Metric("Coins left at the end of a turn."),
        "actions_played_per_turn": Metric("Plays of Action cards per turn."),
        "actions_unplayed_per_turn": Metric(
            "Action cards left in hand with an action to spare, per turn.", secret=True
        ),
        "provinces": Metric("Provinces owned."),
        "cards_owned": Metric("Cards owned."),
        "cards_trashed": Metric("Cards of its own that the seat trashed, by choice or to a Bandit."),
    }
    check_settings: ClassVar[Sequence[Mapping[str, Any]]] = (
        {"kingdom": "first_game", "max_turns": 14},
        {"kingdom": "size_distortion", "max_turns": 14, "players": 3},
        {"kingdom": "sleight_of_hand", "max_turns": 14},
        {"kingdom": "silver_and_gold", "max_turns": 10, "players": 4},
        {"kingdom": "improvements", "max_turns": 20, "fold_trivial": True},
    )

    def __init__(self, seed: int, settings: DominionSettings) -> None:
        super().__init__(seed, settings)
        self.kingdom: Sequence[str]
        if settings.kingdom == RANDOM:
            self.kingdom = sorted(self.stream("kingdom").sample(KINGDOM_CARDS, KINGDOM_SIZE))
        else:
            self.kingdom = KINGDOMS[settings.kingdom] if isinstance(settings.kingdom, str) else settings.kingdom
        shufflers = [self.stream("shuffle", seat) for seat in range(self.seats)]
        self.state = State(self.kingdom, shufflers, settings.max_turns)
        self.folds = settings.fold_trivial
        turns.start_game(self.state)

    @classmethod
    def table_for(cls, settings: DominionSettings) -> Table:
        return Table(tuple(f"seat{seat}" for seat in range(settings.players)), scene=settings.scene)

    @classmethod
    def seating(cls, players: int) -> Mapping[str, Any]:
        return {"players": max(players, 2)}

    def _pending(self) -> Sequence[Decision]:
        return folding.open_decisions(self.state) if self.folds else turns.open_decisions(self.state)

    def _apply(self, seat: int, answer: Answer) -> None:
        (folding.carry_out if self.folds else turns.carry_out)(self.state, answer[MOVE])

    def _result(self) -> Result:
        state = self.state
        scores = [points(player.owned) for player in state.players]
        order = [(score, -tally.turns) for score, tally in zip(scores, state.tallies, strict=True)]
        return Result.ranked(scores, state.ending or "The game is not over.", by=order, truncated=state.truncated)

    def rules(self) -> str:
        return rulebook.rules(self.settings, self.kingdom)

    def hints(self) -> str:
        return rulebook.hints(self.kingdom)

    def explain(self, label: str) -> str:
        return rulebook.explain(label)

    def view(self, seat: int) -> str:
        return view.describe(self.snapshot(seat))

    def snapshot(self, seat: int | None) -> DominionSnapshot:
        return known_to(self.state, seat)

    def log(self, seat: int | None, start: int = 0) -> list[str]:
        lines = self._logs.setdefault(seat, [])
        lines += [worded(event, seat) for event in self.state.log[len(lines) :]]
        return lines[start:]

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        return drawing.draw(cast(DominionSnapshot, snapshot))

    @staticmethod
    def standings(snapshot: Snapshot) -> Mapping[str, Sequence[float | None]]:
        return {"Victory points": [player["points"] for player in snapshot["players"]]}

    def clone(self) -> Self:
        twin = self._shallow_clone()
        twin.state = self.state.copy()
        twin._waiting = self._waiting  # These decisions hold no part of the match.
        return twin

    @classmethod
    def hidden_choice(cls, snapshot: Snapshot) -> HiddenChoice:
        """An Action to play, or a Moat to reveal, lies in a hand."""
        return "whether" if snapshot["phase"] == "action" else None

    def resample(self, seat: int, rng: Random) -> None:
        state = self.state
        step = state.stack[-1] if state.stack else None
        for player in state.players:
            if player.seat == seat:
                player.resample_for_owner(rng)
                continue
            playing = player.seat == state.current
            player.resample_for_others(
                rng,
                treasures_laid=playing and state.phase == "buy",
                looking_seen=playing and isinstance(step, Library) and step.seen,
                just_discarded=[step.card] if playing and isinstance(step, Vassal) else [],
            )
            state.tallies[player.seat].actions_unplayed = 0
        self._waiting = None

    def _redraw_secrets(self, seat: int, rng: Random) -> None:
        self.resample(seat, rng)
        self.state.log[:] = as_seen_by(seat, self.state.log)
        self._logs = {}

    @classmethod
    def evaluator(cls) -> type[Evaluator]:
        return DominionEvaluator

    @classmethod
    def puzzle_finder(cls) -> type[Finder]:
        return DominionFinder

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        state = self.state
        tally, owned = state.tallies[seat], state.players[seat].owned
        finished = tally.turns - (seat == state.current and state.phase != "over")
        return {
            "turns": finished,
            "points_per_turn": ratio(points(owned), finished),
            "coins_per_turn": ratio(tally.coins, finished),
            "coins_unspent_per_turn": ratio(tally.coins_unspent, finished),
            "actions_played_per_turn": ratio(tally.actions_played, finished),
            "actions_unplayed_per_turn": ratio(tally.actions_unplayed, finished),
            "provinces": owned.get("Province", 0),
            "cards_owned": sum(owned.values()),
            "cards_trashed": tally.cards_trashed,
        }

"""Stratego behind the common interface."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, ClassVar, Self, cast

from games.forms import MOVE, Answer, Decision, OneOf
from games.game import Game, HiddenChoice, Metric, Snapshot, Table
from games.grading.evaluator import Evaluator
from games.players import Player
from games.puzzles.finder import Finder
from games.result import Result
from games.stratego import drawing, placement, refusals, rulebook, setups, view
from games.stratego.board import ARMIES, BOMB, NAMES, starting_board
from games.stratego.bot import Bot
from games.stratego.expert.evaluator import StrategoEvaluator
from games.stratego.expert.player import Expert
from games.stratego.knowledge import StrategoSnapshot, enemy_may_have_one_move, known_to, worded
from games.stratego.puzzles import StrategoFinder
from games.stratego.settings import StrategoSettings
from games.stratego.state import State
from games.stratego.tricks import Charge, Rampage, Stall

SEATS = (0, 1)
_PIECES = dict.fromkeys(NAMES, 1)
_MATERIAL = {rank: 0 if rank == BOMB else rank for rank in NAMES}
_KEY_RANKS = (8, 9, 10)


class Stratego(Game[StrategoSettings]):
    name = "stratego"
    title = "Stratego"
    version = 1
    settings_type = StrategoSettings
    bots: ClassVar[Mapping[str, Callable[[], Player]]] = {"bot": Bot, "expert": Expert}
    tricks: ClassVar[Mapping[str, Callable[[], Player]]] = {"charge": Charge, "rampage": Rampage, "stall": Stall}
    metric_definitions: ClassVar[Mapping[str, Metric]] = {
        "PCR": Metric("The seat's share of the pieces on the board."),
        "PCS": Metric("Its share of the material on the board, each piece counting its rank from 1 to 10."),
        "KPR": Metric("How its Colonels, General and Marshal have lasted against the enemy's: 0.5 is level."),
    }
    check_settings: ClassVar[Sequence[Mapping[str, Any]]] = (
        {"max_plies": 120},
        {"variant": "barrage", "scene": "placed", "max_plies": 60},
        {"scene": "placed", "max_plies": 10},
    )

    def __init__(self, seed: int, settings: StrategoSettings) -> None:
        super().__init__(seed, settings)
        army = ARMIES[settings.variant]
        self.state = State(starting_board([]), settings.max_plies, settings.max_quiet_plies)
        self.armies = [army, army]
        self._setups: dict[int, setups.Setup] = {}
        if written := settings.setups or (setups.FIXED[settings.variant] if settings.scene == "fixed" else None):
            self.armies = [setups.army_of(setups.parsed(text)) for text in written]
            for seat in SEATS:
                self._place(seat, setups.parsed(written[seat]))
        elif settings.scene == "random":
            for seat in SEATS:
                self._place(seat, setups.generated(army, seat, self.stream("setup", seat)))
        self._viewers = [view.Viewer(seat, self.armies[1 - seat]) for seat in SEATS]

    @classmethod
    def table_for(cls, settings: StrategoSettings) -> Table:
        return Table(("seat0", "seat1"), scene=settings.scene_name)

    @property
    def placing(self) -> bool:
        return len(self._setups) < len(SEATS)

    def _place(self, seat: int, setup: setups.Setup) -> None:
        """Neither army reaches the board before both are ready."""
        self._setups[seat] = setup
        if not self.placing:
            self.state.board = starting_board([self._setups[seat] for seat in SEATS])
            self.state.open_turn()

    def _pending(self) -> Sequence[Decision]:
        if self.placing:
            return [placement.form(self.armies[seat], seat) for seat in SEATS if seat not in self._setups]
        if self.state.ending:
            return ()
        field = OneOf(self.state.moves, notation=True, why_not=partial(refusals.why_not, self.state))
        return [Decision(self.state.mover, "Your move.", [field], "move")]

    def _apply(self, seat: int, answer: Answer) -> None:
        if self.placing:
            self._place(seat, placement.as_setup(answer, seat))
        else:
            self.state.play(cast(str, answer[MOVE]))

    def _result(self) -> Result:
        winner, reason, truncated = self.state.ending or (None, "The game is not over.", False)
        scores = [self._left(seat, _MATERIAL) for seat in SEATS]
        if self.settings.goal == "margin":
            if winner is None:
                return Result.ranked(scores, reason, truncated=truncated)
            scores[1 - winner] = 0
        return Result.won_by(() if winner is None else (winner,), scores, reason, truncated=truncated)

    def rules(self) -> str:
        return rulebook.rules(self.settings, self.armies)

    def hints(self) -> str:
        return rulebook.HINTS

    def explain(self, label: str) -> str:
        return rulebook.explain(label)

    def view(self, seat: int) -> str:
        return self._viewers[seat].describe(self.state, placing=self.placing)

    def snapshot(self, seat: int | None) -> StrategoSnapshot:
        return known_to(self.state, self.armies, seat, placing=self.placing)

    def log(self, seat: int | None, start: int = 0) -> list[str]:
        """Every move and fight is public."""
        history = self.state.history
        return [f"Seat {ply % 2} {worded(history[ply])}" for ply in range(len(history))[start:]]

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        return drawing.draw(cast(StrategoSnapshot, snapshot))

    def clone(self) -> Self:
        twin = self._shallow_clone()
        twin.state, twin._setups = self.state.copy(), self._setups.copy()
        twin._viewers = [viewer.copy() for viewer in self._viewers]
        return twin

    def _redraw_secrets(self, seat: int, rng: Random) -> None:
        enemy = 1 - seat
        if self.placing:
            self._setups.pop(enemy, None)
            return
        self.state.shuffle_hidden(enemy, rng)
        self._setups = {seat: self._setups[seat], enemy: ()}
        if written := self.settings.setups:
            ranks_only = [text if side == seat else " ".join(sorted(text.split())) for side, text in enumerate(written)]
            self.settings = self.settings.model_copy(update={"setups": tuple(ranks_only)})
            self.table = self.table_for(self.settings)

    @classmethod
    def hidden_choice(cls, snapshot: Snapshot) -> HiddenChoice:
        return "whether" if enemy_may_have_one_move(cast(StrategoSnapshot, snapshot)) else None

    def resample(self, seat: int, rng: Random) -> None:
        enemy = 1 - seat
        if not self.placing:
            self.state.shuffle_hidden(enemy, rng)
        elif enemy in self._setups:
            self._setups[enemy] = placement.shuffled(self.armies[enemy], enemy, rng)
        self._waiting = None

    @classmethod
    def evaluator(cls) -> type[Evaluator]:
        return StrategoEvaluator

    @classmethod
    def puzzle_finder(cls) -> type[Finder]:
        return StrategoFinder

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        # Survival alone would reward losing the Flag before any high rank has fought.
        own, other = self._key_pieces_kept(seat), self._key_pieces_kept(1 - seat)
        return {
            "PCR": self._share(seat, _PIECES),
            "PCS": self._share(seat, _MATERIAL),
            "KPR": None if own is None or other is None else (1 + own - other) / 2,
        }

    def _left(self, seat: int, worth: Mapping[int, int]) -> int:
        whole = sum([worth[rank] * count for rank, count in self.armies[seat].items()])
        return whole - sum([worth[rank] for rank in self.state.lost[seat]])

    def _key_pieces_kept(self, seat: int) -> float | None:
        whole = sum([self.armies[seat].get(rank, 0) for rank in _KEY_RANKS])
        return 1 - sum(map(self.state.lost[seat].count, _KEY_RANKS)) / whole if whole else None

    def _share(self, seat: int, worth: Mapping[int, int]) -> float | None:
        own, other = self._left(seat, worth), self._left(1 - seat, worth)
        return own / (own + other) if own + other else None

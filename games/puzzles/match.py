"""A puzzle as a match with one seat and one decision, so that whatever plays or shows a match serves puzzles too."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, cast

from games import registry
from games._common.settings import Settings
from games.forms import Answer, Decision, Move, OneOf
from games.game import AnyGame, Game, Snapshot, Table
from games.players import EXPERT, Player, Seat, scripted_player
from games.puzzles.puzzle import Puzzle, finder_of
from games.result import Result

_GAME = "puzzle_of"
"""In a snapshot, the name of the game that can draw it."""


class PuzzleSettings(Settings):
    puzzle: Puzzle


class _OwnPlayer:
    """The scripted player of that name in the puzzle's own game. It gets the form as that game wrote it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def decide(self, seat: Seat, decision: Decision) -> Move:
        match = seat._game
        return cast(Move, scripted_player(type(match), self._name).decide(seat, _open_for(match, seat.index)))


class PuzzleMatch(Game[PuzzleSettings]):
    """Its seed shuffles the options. The player's `Seat` is the real one, so the prompt is the usual one."""

    name = registry.PUZZLES
    title = "Puzzles"
    version = 1
    settings_type = PuzzleSettings
    bots: ClassVar[Mapping[str, Callable[[], Player]]] = {name: partial(_OwnPlayer, name) for name in ("bot", EXPERT)}
    has_secrets = False

    def __init__(self, seed: int, settings: PuzzleSettings) -> None:
        super().__init__(seed, settings)
        self._match, decision = settings.puzzle.position()
        self._index = decision.seat
        self._solved: bool | None = None

    @classmethod
    def of(cls, puzzle: Puzzle) -> "PuzzleMatch":
        """As every player is shown it."""
        return cls(puzzle.number, PuzzleSettings(puzzle=puzzle))

    @classmethod
    def table_for(cls, settings: PuzzleSettings) -> Table:
        return Table(("seat0",), scene=settings.puzzle.game)

    @classmethod
    def require_engine(cls, settings: PuzzleSettings) -> None:
        game = settings.puzzle.require_current()
        game.require_engine(game.settings_type.read(settings.puzzle.settings, game.name))

    def _behind(self, seat: int) -> tuple[AnyGame, int]:
        return self._match, self._index

    def _pending(self) -> Sequence[Decision]:
        if self._solved is not None:
            return ()
        decision, rng = _open_for(self._match, self._index), self.stream("options")
        fields = [
            replace(field, options=rng.sample(field.options, len(field.options))) if isinstance(field, OneOf) else field
            for field in decision.fields
        ]
        return [replace(decision, seat=0, fields=fields)]

    def _apply(self, seat: int, answer: Answer) -> None:
        self._solved = self.settings.puzzle.is_solved_by(answer)
        self._match.apply(self._index, answer)

    def _result(self) -> Result:
        puzzle = self.settings.puzzle
        answer = "; ".join(labels[0] for labels in puzzle.answers[0].values())
        about = finder_of(type(self._match)).themes[puzzle.theme]
        reason = f"{'Solved' if self._solved else 'Missed'} ({puzzle.difficulty}). {answer}: {about}"
        return Result(("win" if self._solved else "loss",), (float(bool(self._solved)),), (1,), reason)

    def _after_forfeit(self, standing: Result, quitter: int) -> Result:
        return standing

    def rules(self) -> str:
        return self._match.rules()

    def view(self, seat: int) -> str:
        return self._match.view(self._index)

    def log(self, seat: int | None, start: int = 0) -> list[str]:
        return self._match.log(None if seat is None else self._index, start)

    def snapshot(self, seat: int | None) -> Snapshot:
        return {**self._match.snapshot(None if seat is None else self._index), _GAME: self._match.name}

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        shown: dict[str, Any] = dict(snapshot)
        return registry.load(shown.pop(_GAME)).draw(shown)


def _open_for(match: AnyGame, seat: int) -> Decision:
    return next(decision for decision in match.pending() if decision.seat == seat)

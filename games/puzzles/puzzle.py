"""A stored puzzle: a seed, the decisions that lead to the position, and the right answers."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, JsonValue

from games import form_text, registry
from games._common.errors import IllegalMove, InputError, brief, unknown
from games._common.settings import Settings, fold
from games.forms import Answer, Decision, OneOf, SeveralOf, Value, labels_in
from games.game import AnyGame
from games.puzzles.finder import Finder

Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")
MOST_MOVES = 5_000
_REMAKE = "Use the release that made it, or make new puzzles with `octathlon puzzles make`."


class Puzzle(Settings):
    """One position and its right answers. It holds no prompt: `position()` plays the match up to it again."""

    game: Annotated[str, AfterValidator(fold)]
    version: int
    """Of the game."""
    theme: str
    difficulty: Difficulty
    """By the moves or facts that its proof needs: one, two, or more."""
    answers: list[dict[str, list[str]]] = Field(min_length=1)
    """A right answer fits one of these. Each lists the options allowed in the fields that matter."""
    check: str
    """A hash of what the seat is shown."""
    seed: int = Field(ge=0)
    settings: dict[str, JsonValue]
    moves: list[Any] = Field(max_length=MOST_MOVES)
    """Each decision that was a choice, with its options by their place in the form."""

    @property
    def number(self) -> int:
        """It names the puzzle, and seeds the order in which its options are shown."""
        return int(hashlib.sha256(f"{self.game}/{self.seed}/{self.check}".encode()).hexdigest()[:10], 16)

    def is_solved_by(self, answer: Mapping[str, Value]) -> bool:
        """Whether `answer`, a whole and legal one, is right."""
        return any(all(answer.get(name) in labels for name, labels in one.items()) for one in self.answers)

    def require_current(self) -> type[AnyGame]:
        """Its game, or an `InputError` for whatever rules the puzzle out without a replay."""
        game = registry.load(self.game)
        if game.version != self.version:
            raise InputError(f"it was made for version {self.version} of {game.name}, not {game.version}. {_REMAKE}")
        if self.theme not in (themes := finder_of(game).themes):
            raise unknown("theme", self.theme, themes)
        return game

    def position(self) -> tuple[AnyGame, Decision]:
        """The match as it stood, and the decision to make. Raises `InputError` if the game now goes another way."""
        self.require_current()
        match = registry.new(self.game, self.seed, **self.settings)
        try:
            decision = replay(match, self.moves)
            same = check_of(match, decision) == self.check
        except (IllegalMove, LookupError, TypeError, ValueError):
            same = False
        if not same:
            raise InputError(f"a puzzle's moves no longer lead to its position in {match.title}. {_REMAKE}")
        options = {field.name: field.options for field in decision.fields if isinstance(field, OneOf)}
        for pattern in self.answers:
            if not pattern or not all(labels and {*labels} <= {*options.get(n, ())} for n, labels in pattern.items()):
                raise InputError(f"a puzzle's answer, {brief(pattern)}, is not among its options. Restore the file.")
        return match, decision


def finder_of(game: type[AnyGame]) -> type[Finder]:
    if (finder := game.puzzle_finder()) is None:
        raise InputError(f"{game.name} has no puzzles. Choose from: {', '.join(games_with_puzzles())}.")
    return finder


def games_with_puzzles() -> list[str]:
    return [name for name in registry.names() if registry.load(name).puzzle_finder()]


def replay(match: AnyGame, moves: Sequence[Any]) -> Decision:
    """Make the packed `moves`, and return the next choice."""
    for move in moves:
        decision = _next_choice(match)
        match.apply(decision.seat, _unpacked(decision, move))
    return _next_choice(match)


def _next_choice(match: AnyGame) -> Decision:
    while (only := (decision := match.pending()[0]).only_answer()) is not None:
        match.apply(decision.seat, only)
    return decision


def check_of(match: AnyGame, decision: Decision) -> str:
    shown = [match.view(decision.seat), form_text.describe(decision)]
    return hashlib.sha256("\n".join(shown).encode()).hexdigest()[:12]


def packed(decision: Decision, answer: Answer) -> Any:
    values: list[Any] = []
    for field in decision.fields:
        if isinstance(field, OneOf | SeveralOf):
            places = [field.options.index(label) for label in labels_in(answer[field.name])]
            values.append(places[0] if isinstance(field, OneOf) else places)
        else:
            values.append(answer[field.name])
    return values[0] if len(values) == 1 else values


def _unpacked(decision: Decision, move: Any) -> dict[str, Any]:
    answer = {}
    for field, value in zip(decision.fields, [move] if len(decision.fields) == 1 else move, strict=True):
        if isinstance(field, OneOf):
            value = field.options[value]
        elif isinstance(field, SeveralOf):
            value = [field.options[place] for place in value]
        answer[field.name] = value
    return answer

"""One case of the conformance check: it opens and replays matches, and says where a check failed."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from games import form_text
from games._common.errors import EngineMissing, IllegalMove
from games.forms import Answer, Chances, Decision, Text
from games.game import AnyGame
from games.timed import TimedGame

PLANTED_TAG = "planted"


class ConformanceError(AssertionError):
    """A game breaks the interface's contract. `check` names the check that found it."""

    def __init__(self, message: str, check: str = "") -> None:
        super().__init__(message)
        self.check = check


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ConformanceError(problem)


class PlayedMove(NamedTuple):
    seat: int
    answer: Answer
    kind: str
    wait: float
    """Seconds that pass after the answer, in a real-time match."""

    def play(self, game: AnyGame) -> None:
        game.apply(self.seat, self.answer)
        if self.wait and isinstance(game, TimedGame):
            game.advance(self.wait)


@dataclass
class RandomMatch:
    """A random match: enough to rebuild any of its positions, and what was seen on the way."""

    seed: int
    steps: list[PlayedMove] = field(default_factory=list)
    askings: dict[int, bool] = field(default_factory=dict)
    """By the number of decisions played: where seats are newly asked, and whether any of them has a real choice."""
    view_sizes: dict[int, int] = field(default_factory=dict)
    ending: dict[str, Any] = field(default_factory=dict)
    has_speech: bool = False
    names_marked: set[str] = field(default_factory=set)
    names_used: set[str] = field(default_factory=set)
    """Of the names that its drawings marked, those that an option held."""


class Case:
    """One game under one set of settings."""

    def __init__(self, game: type[AnyGame], given: Mapping[str, Any]) -> None:
        self.game = game
        self.given = given
        self.settings = game.settings_type.read(given, game.name)
        self.table = game.table_for(self.settings)
        self.checks: Collection[str] = ()
        self.matches: list[RandomMatch] = []
        self.place = ""

    @contextmanager
    def checking(self, name: str) -> Iterator[None]:
        """Put any failure inside down to this check, unless an inner check has claimed it."""
        try:
            yield
        except EngineMissing:
            raise
        except Exception as error:
            if isinstance(error, ConformanceError) and error.check:
                raise
            problem = str(error) if isinstance(error, ConformanceError) else f"{type(error).__name__}: {error}"
            where = f"settings {dict(self.given)}{self.place}"
            raise ConformanceError(f"{self.game.name} fails the check {name!r} ({where}): {problem}", name) from error

    def at(self, seed: int, step: int) -> None:
        self.place = f", seed {seed}, after {step} decisions"

    def open(self, seed: int) -> AnyGame:
        self.at(seed, 0)
        return self.game(seed, self.settings)

    @contextmanager
    def position(self, match: RandomMatch, steps: int) -> Iterator[AnyGame]:
        """The match after so many decisions. It is played again, as not every game can be copied."""
        rng = Random(match.seed)
        with self.open(match.seed) as game:
            self.at(match.seed, steps)
            for step in match.steps[:steps]:
                if self.table.deterministic:
                    step.play(game)
                elif decisions := game.pending():
                    game.apply(decisions[0].seat, decisions[0].sample(rng))
            yield game


def forged_line(seat: int) -> str:
    return f"Forged{seat}"


def with_speech(decision: Decision, answer: Answer) -> Answer:
    """The answer with markup, a new line and a control code in each text field, if the form allows that."""
    speech = f'<{PLANTED_TAG}/>\n{forged_line(decision.seat)} & "é世" \x1b'
    spoken = {field.name: speech[: field.max_length] for field in decision.fields if isinstance(field, Text)}
    try:
        return decision.checked({**answer, **spoken})
    except IllegalMove:
        return answer


def with_chances(decision: Decision, answer: Answer, rng: Random) -> Answer:
    """The answer with a chance drawn for everything that the form asks about."""
    asking = (field for field in decision.fields if isinstance(field, Chances))
    return answer | {field.name: {option: round(rng.random(), 3) for option in field.options} for field in asking}


def whole_state(game: AnyGame) -> dict[str, Any]:
    seats = range(game.seats)
    return {
        "snapshot": game.snapshot(None),
        "log": list(game.log(None)),
        "views": [game.view(seat) for seat in seats],
        "forms": [(decision.seat, form_text.describe(decision)) for decision in game.pending()],
        "metrics": [dict(game.metrics(seat)) for seat in seats],
        "result": None if game.pending() else game.result(),
    }


def require_same(before: Mapping[str, Any], after: Mapping[str, Any], problem: str) -> None:
    """Fail with the first part that differs, named in place of `{}`, and the text around the difference."""
    for part, value in before.items():
        if value != after[part]:
            old, new = repr(value), repr(after[part])
            first = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
            around = slice(max(0, first - 60), first + 60)
            raise ConformanceError(f"{problem.format(part)}\n  one:   {old[around]}\n  other: {new[around]}")

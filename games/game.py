"""The one interface: a state machine over seats."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pickle import PicklingError
from random import Random
from types import TracebackType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeVar

from games._common.errors import IllegalMove, InputError, brief
from games._common.settings import Settings
from games.beliefs import Belief, Utterance
from games.copying import independent_copy, reseed
from games.forms import Answer, Decision, Move
from games.result import Outcome, Result

if TYPE_CHECKING:
    from games.grading.evaluator import Evaluator
    from games.players import Player
    from games.puzzles.finder import Finder

Snapshot = Mapping[str, Any]
HiddenChoice = Literal["whether", "who"] | None
SettingsT = TypeVar("SettingsT", bound=Settings)


@dataclass(frozen=True, slots=True)
class Table:
    """What follows from a game's settings alone, so that matches can be planned before any starts."""

    positions: Sequence[str]
    """What players can be assigned to, one per seat: seats, powers or roles."""
    sides: Sequence[str] = ()
    """In a team game, the side of each position."""
    scene: str = "standard"
    engine: str = "native"
    simulated: bool = False
    """The engine is our stand-in for another program."""
    external: bool = False
    """Starting, `apply` and `close` wait on another process. Views and snapshots never do."""
    deterministic: bool = True
    real_time: bool = False
    """The world goes on while a seat thinks. Only a `TimedGame` can say so."""


@dataclass(frozen=True, slots=True)
class Metric:
    about: str
    secret: bool = False
    """Its value depends on what a seat cannot see, so no seat learns it before the end."""


def ratio(part: float, whole: float) -> float | None:
    """As a metric's value: `None` while there is nothing to divide by."""
    return part / whole if whole else None


class Game(ABC, Generic[SettingsT]):
    """A game supplies the abstract methods. Callers use the public ones, which hold the shared policy."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int]
    """Raised whenever rules or views change."""
    settings_type: ClassVar[type[Settings]]
    bots: ClassVar[Mapping[str, Callable[[], "Player"]]]
    """Scripted players by name. `bot` is quick and competent, and `expert` is the strongest."""
    has_expert: ClassVar[bool] = True
    """Without an `expert` in `bots`, the game gets a plain one. Turn that off where roll-outs would be too slow."""
    tricks: ClassVar[Mapping[str, Callable[[], "Player"]]] = {}
    """Policies that understand nothing, by name. They can be played like bots, and must lose to `bot`."""
    metric_definitions: ClassVar[Mapping[str, Metric]] = {}
    has_secrets: ClassVar[bool] = True
    has_secret_turns: ClassVar[bool] = False
    """Who has a real choice is a secret, so one-option forms are cover and must show as turns like any other."""
    variant_of: ClassVar[str | None] = None
    log_lines: ClassVar[int] = 0
    """How much of the log a prompt shows unless the player asks for another amount."""
    harder_settings: ClassVar[Sequence[Mapping[str, Any]]] = ()
    """Settings that make a built-in opponent stronger, in rising order: the ladder's rungs above `bot`."""
    among_settings: ClassVar[Mapping[str, Any]] = {}
    """The defaults that differ under `--among`, where each player holds one seat: asking for beliefs, say."""
    check_settings: ClassVar[Sequence[Mapping[str, Any]]] = ({},)
    """The settings under which the conformance check plays: short matches that reach every kind of decision."""

    def __init__(self, seed: int, settings: SettingsT) -> None:
        self.seed = seed
        self.settings = settings
        self.table = self.table_for(settings)
        self.seats = len(self.table.positions)
        self._waiting: Sequence[Decision] | None = None
        self._forfeited: int | None = None
        self._logs: dict[int | None, list[str]] = {}
        self._public_log: list[str] = []

    # What a game supplies.

    @classmethod
    @abstractmethod
    def table_for(cls, settings: SettingsT) -> Table:
        """The positions, scene and engine that `settings` give."""

    @abstractmethod
    def _pending(self) -> Sequence[Decision]:
        """The open decisions in seat order, at most one per seat; none once the match is over."""

    @abstractmethod
    def _apply(self, seat: int, answer: Answer) -> None:
        """Carry out the `answer` of `seat`, which its form has accepted. Every refusal belongs in the form."""

    @abstractmethod
    def _result(self) -> Result:
        """The result or, before the end, the standing. A forfeit is scored from the standing."""

    @abstractmethod
    def rules(self) -> str:
        """The rules under these settings: the same text for every seat and all through the match."""

    @abstractmethod
    def view(self, seat: int) -> str:
        """All that `seat` would know with a good memory, and nothing else."""

    @abstractmethod
    def snapshot(self, seat: int | None) -> Snapshot:
        """The knowledge of `seat` as fresh JSON data that later moves leave alone. `None` sees everything."""

    @staticmethod
    @abstractmethod
    def draw(snapshot: Snapshot) -> str:
        """The `snapshot` as SVG. It needs no engine."""

    # What a game may supply.

    def resample(self, seat: int, rng: Random) -> None:
        """Redraw in place, from `rng`, all that `seat` cannot see. The leak test and sampled worlds stand on it."""
        raise NotImplementedError(f"{self.name} must implement resample(), or set has_secrets = False if it has none.")

    @classmethod
    def hidden_choice(cls, snapshot: Snapshot) -> HiddenChoice:
        """What the seat whose `snapshot` this is cannot tell about the others who are now asked.

        `"whether"` any of them has more than one answer, only `"who"` has, or `None` if it knows. A wait for a hidden
        choice is evened out, and the seat's replay has no step where the answer is `"whether"`.
        """
        return "whether" if cls.has_secret_turns else None

    def clone(self) -> Self:
        """An independent copy that plays on alike. A game may replace this with a faster one."""
        try:
            return independent_copy(self)
        except (TypeError, PicklingError) as error:
            raise InputError(f"{self.name} cannot be copied ({error}). Give the game its own clone().") from error

    def _redraw_secrets(self, seat: int, rng: Random) -> None:
        """Rid a clone of the real secrets and generators; its seed and logs are already seen to.

        A game that replaces this promises that the outcome depends only on what `seat` knows and on `rng`.
        """
        reseed(self, rng)
        if self.has_secrets:
            self.resample(seat, rng)

    @classmethod
    def evaluator(cls) -> "type[Evaluator] | None":
        """What grades its moves, if not roll-outs by `bot`."""
        return None

    @classmethod
    def puzzle_finder(cls) -> "type[Finder] | None":
        """What proves the answers of its puzzles, if it has any."""
        return None

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        """The value so far of each of `metric_definitions` for `seat`; `None` where nothing has been measured."""
        return {}

    @staticmethod
    def standings(snapshot: Snapshot) -> Mapping[str, Sequence[float | None]]:
        """Figures in `snapshot` for a replay to chart beside the metrics: by title, each side's, where it is known."""
        return {}

    @staticmethod
    def chat_in(events: Sequence[str]) -> list[dict[str, str]] | None:
        """The messages among these `events` of the log, for a game whose snapshots' `chat` may miss some."""
        return None

    def beliefs(self) -> Sequence[Belief]:
        """Every belief stated by a seat that did not know the truth. It is asked once the match is over."""
        return ()

    def utterances(self) -> Sequence[Utterance]:
        """Every speech and message of the finished match, so that a shift in belief can be traced to its speaker."""
        return ()

    def hints(self) -> str:
        """Strategy notes, for players that ask for them."""
        return ""

    def explain(self, label: str) -> str:
        """Help on the card or unit that the option `label` names."""
        return ""

    @staticmethod
    def answer_outcomes(snapshot: Snapshot) -> Sequence[str]:
        """What came of a seat's last answer, where its `snapshot` says so and the log does not. For a person's log."""
        return ()

    def picture(self, seat: int) -> bytes:
        """What a vision player in `seat` sees, as PNG. An engine with frames of its own gives those."""
        from games.raster import png

        return png(self.draw(self.snapshot(seat)))

    def caption(self, seat: int) -> str:
        """The text that goes with the picture for `seat`, in place of the view."""
        return self.view(seat)

    def position_of(self, seat: int) -> int:
        """Which of the table's positions `seat` holds. A game that deals secret roles shuffles them."""
        return seat

    def log(self, seat: int | None, start: int = 0) -> list[str]:
        """The events that `seat` has witnessed, or all for `None`, from `start`; a negative one counts from the end."""
        return self._logs.get(seat, [])[start:]

    def artifacts(self) -> Mapping[str, bytes]:
        """Files that the engine made of a finished match, by suffix."""
        return {}

    def engine_versions(self) -> Mapping[str, str]:
        """The version of each outside program or package that plays a part, to be saved with the result."""
        return {}

    def close(self) -> None:
        """Release the engine. Safe to call twice."""

    @classmethod
    def seating(cls, players: int) -> Mapping[str, Any]:
        """The settings that give so many `players` a seat each, where the number of seats can vary."""
        return {}

    @classmethod
    def require_engine(cls, settings: SettingsT) -> None:
        """Raise `EngineMissing` if `settings` cannot be played here."""

    @classmethod
    def most_at_once(cls, settings: SettingsT) -> int | None:
        """How many matches under `settings` the engines on hand can hold at a time, if there is a limit."""
        return None

    @classmethod
    def typical_load(cls, settings: SettingsT) -> tuple[int, int] | None:
        """Decisions per seat and characters per prompt under `settings`, so that estimates start no outside engine."""
        return None

    @classmethod
    def skipped_checks(cls, settings: SettingsT) -> Mapping[str, str]:
        """Conformance checks that an outside engine cannot take under `settings`, each with the reason."""
        return {}

    # Shared by all games.

    def pending(self) -> Sequence[Decision]:
        """Who must decide now. Seats listed together decide without seeing each other's answers."""
        if self._waiting is None:
            self._waiting = self._pending() if self._forfeited is None else ()
        return self._waiting

    def apply(self, seat: int, move: Move) -> Answer:
        """Play `move` for `seat` and return the whole answer. An illegal one raises `IllegalMove`, changing nothing."""
        for decision in self.pending():
            if decision.seat == seat:
                answer = decision.checked(move)
                self._waiting = None
                self._apply(seat, answer)
                return answer
        raise IllegalMove(f"Seat {brief(seat)} has nothing to decide now.")

    def forfeit(self, seat: int) -> None:
        """End the match with `seat`, and its side, last."""
        if not self.pending() or seat not in range(self.seats):
            raise IllegalMove(f"Seat {brief(seat)} cannot forfeit now.")
        self._forfeited = seat
        self._waiting = None

    def result(self) -> Result:
        """How the match ended. It raises `RuntimeError` while decisions are open."""
        if self.pending():
            raise RuntimeError("The match is not over: pending() still lists decisions.")
        standing = self._result()
        if self._forfeited is None:
            return standing
        return replace(self._after_forfeit(standing, self._forfeited), forfeited=self._forfeited)

    def side_of(self, seat: int) -> str:
        """The team of `seat` or, in a game without teams, its number as text."""
        return self.table.sides[self.position_of(seat)] if self.table.sides else str(seat)

    def known_metrics(self, seat: int) -> dict[str, float | None]:
        """The metrics that `seat` may see now."""
        over = not self.pending()
        return {k: v for k, v in self.metrics(seat).items() if over or not self.metric_definitions[k].secret}

    def stream(self, purpose: str, seat: int | None = None) -> Random:
        """A new generator for one `purpose` and `seat`, so that one seat's choices never shift another's luck."""
        return Random(f"{self.seed}/{purpose}/{seat}")

    def _tell(self, witnesses: Iterable[int], event: str) -> None:
        """Log `event` for the seats in `witnesses`. They are always named, so that nothing is public by default."""
        readers = (None, *witnesses)
        for seat in readers:
            self._logs.setdefault(seat, []).append(event)
        if len(set(readers)) > self.seats:
            self._public_log.append(event)

    def _behind(self, seat: int) -> "tuple[AnyGame, int]":
        """The match and seat that a player in `seat` looks at. For a puzzle, those in which it arose."""
        return self, seat

    def _sample_world(self, seat: int, rng: Random) -> Self:
        world = self.clone()
        world.seed = rng.getrandbits(63)
        world._logs = {other: self._public_log.copy() for other in range(self.seats)}
        world._logs |= {reader: self._logs.get(seat, []).copy() for reader in (seat, None)}
        world._redraw_secrets(seat, rng)
        world._waiting = None
        return world

    def _shallow_clone(self) -> Self:
        """The start of a game's own `clone`: all that this class holds is copied, and the rest is still shared."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__getstate__()
        twin._logs = {reader: lines.copy() for reader, lines in self._logs.items()}
        twin._public_log = self._public_log.copy()
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """What any copy or pickle takes. The open decisions are left out, as they may hold closures over this match."""
        if self.table.external:
            raise InputError(
                f"{self.name} cannot be copied: its match is held by an outside engine ({self.table.engine}). "
                "Start another match and play the same moves."
            )
        return self.__dict__ | {"_waiting": None}

    def _after_forfeit(self, standing: Result, quitter: int) -> Result:
        reason = f"Seat {quitter} forfeited."
        others = [seat for seat in range(self.seats) if self.side_of(seat) != self.side_of(quitter)]
        if not others:
            lost: Outcome = "loss"
            return Result((lost,) * self.seats, standing.scores, standing.ranks, reason)
        if self.table.sides:
            return Result.won_by(others, standing.scores, reason)
        order = [(seat in others, -rank) for seat, rank in enumerate(standing.ranks)]
        return Result.ranked(standing.scores, reason, by=order)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()


AnyGame = Game[Any]

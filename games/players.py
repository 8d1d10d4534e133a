"""What a player is, what it is handed, and the scripted players that every game has."""

import contextlib
import math
import re
from collections.abc import Awaitable, Callable, Sequence
from random import Random
from typing import Protocol, cast

from games._common.errors import IllegalMove, unknown
from games._common.settings import fold
from games.forms import Answer, Chances, Decision, Move, Text
from games.game import AnyGame, Snapshot, Table
from games.search import best_option
from games.timed import TimedGame

TRIES = 3
"""How many replies a player may give to one decision."""

EXPERT = "expert"

WHOLE_LOG = 10**9
"""For `Seat.log`: more events than any match has."""

_NOISY = re.compile(r"bot_noise(100|[1-9]?\d)")


class Seat:
    """One seat's window on a match. Players get this and never the game, so they cannot look at secrets."""

    def __init__(self, game: AnyGame, index: int) -> None:
        self.rng = game.stream("player", index)
        game, index = game._behind(index)
        self._game = game
        self.index = index
        self.game_name = game.name
        self.game_title = game.title
        self.log_lines = game.log_lines
        self._rules: str | None = None

    def rules(self) -> str:
        """The rules under this match's settings."""
        if self._rules is None:
            self._rules = self._game.rules()
        return self._rules

    def hints(self) -> str:
        """The game's strategy notes."""
        return self._game.hints()

    def explain(self, label: str) -> str:
        """Help on the card or unit that the option `label` names."""
        return self._game.explain(label)

    def view(self) -> str:
        """All that this seat knows, in words."""
        return self._game.view(self.index)

    def log(self, last: int) -> list[str]:
        """The `last` so many events that this seat has witnessed, oldest first."""
        return self._game.log(self.index, -last) if last > 0 else []

    def snapshot(self) -> Snapshot:
        """All that this seat knows, as JSON data."""
        return self._game.snapshot(self.index)

    def picture(self) -> bytes:
        """What this seat sees, as PNG."""
        return self._game.picture(self.index)

    def caption(self) -> str:
        """The text that goes with the picture."""
        return self._game.caption(self.index)

    def sample_world(self, rng: Random) -> AnyGame:
        """A playable game that agrees with all that this seat knows. Its secrets and future luck come from `rng`."""
        return self._game._sample_world(self.index, rng)


class Player(Protocol):
    """One object plays one seat of one match. It is not asked about decisions with only one possible answer."""

    def decide(self, seat: Seat, decision: Decision) -> Move | Awaitable[Move]:
        """Return a legal move for `decision`, from what `seat` shows, or raise `NoAnswer`. It may be `async`."""


class RandomPlayer:
    def decide(self, seat: Seat, decision: Decision) -> Move:
        return decision.sample(seat.rng)


class NoisyPlayer:
    """Another player, replaced by chance in a share of its decisions. In those it states no beliefs either."""

    def __init__(self, player: Player, share: float) -> None:
        self._player = player
        self._share = share

    def decide(self, seat: Seat, decision: Decision) -> Move | Awaitable[Move]:
        return decision.sample(seat.rng) if seat.rng.random() < self._share else self._player.decide(seat, decision)


class PlainExpert:
    """For a game with no expert of its own: `bot`'s move, unless roll-outs by `bot` show that another does better."""

    STEPS = 4_000
    """About how many decisions the roll-outs for one move hold in all."""
    STEPS_PER_COPY = 20
    """Copying a game costs about as much as so many decisions."""
    HORIZON = 200
    """After so many, a roll-out is judged by the standing."""
    MOST_OPTIONS = 12

    def __init__(self, new_bot: Callable[[], Player]) -> None:
        self._new_bot = new_bot
        self._bot = new_bot()

    def decide(self, seat: Seat, decision: Decision) -> Move:
        options = self._options(seat, decision)
        _, steps = self._roll_out(seat.sample_world(seat.rng), seat.index, options[0], 0)

        rollouts = self.STEPS // (steps + self.STEPS_PER_COPY)

        def value(world: AnyGame, option: Answer, luck: int) -> float:
            return self._roll_out(world.clone(), seat.index, option, luck)[0]

        return best_option(options, seat.sample_world, value, seat.rng, rollouts=rollouts)

    def _options(self, seat: Seat, decision: Decision) -> list[Answer]:
        """Speech and beliefs stay as `bot` has them."""
        options = [decision.checked(cast(Move, self._bot.decide(seat, decision)))]
        spoken = {one.name: options[0][one.name] for one in decision.fields if isinstance(one, Text | Chances)}
        for _ in range(8 * self.MOST_OPTIONS):
            with contextlib.suppress(IllegalMove):
                other = decision.checked(decision.sample(seat.rng) | spoken)
                if other not in options and len(options) < self.MOST_OPTIONS:
                    options.append(other)
        return options

    def _roll_out(self, world: AnyGame, index: int, option: Answer, luck: int) -> tuple[float, int]:
        """The share of rivals that the seat ends ahead of, and how many decisions that took."""
        world.apply(index, option)
        steps = 1 + play_on(world, [self._new_bot() for _ in range(world.seats)], luck, self.HORIZON - 1)
        return rivals_beaten(world, index), steps


def play_on(
    world: AnyGame,
    players: Sequence[Player],
    luck: int,
    steps: float = math.inf,
    until: float = math.inf,
    until_asked: int | None = None,
) -> int:
    """Let scripted `players`, by seat, make at most so many decisions, and return how many they made.

    `luck` seeds their chance. A timed game also stops once its clock shows `until`, and any game once the seat
    `until_asked` has a choice to make.
    """
    seats = [Seat(world, index) for index in range(world.seats)]
    for seat in seats:
        seat.rng.seed(f"{luck}/{seat.index}")
    made = 0
    while (
        (decisions := world.pending()) and made < steps and not (isinstance(world, TimedGame) and world.clock >= until)
    ):
        if until_asked is not None and is_asked(world, until_asked):
            break
        decision, index = decisions[0], decisions[0].seat
        world.apply(index, decision.only_answer() or cast(Move, players[index].decide(seats[index], decision)))
        made += 1
    return made


def is_asked(world: AnyGame, index: int) -> bool:
    """Whether the seat has an open decision with more than one answer."""
    return any(one.seat == index and one.only_answer() is None for one in world.pending())


def rivals_beaten(world: AnyGame, index: int) -> float:
    """The share of its rivals that a seat is ahead of, with ties as half. Without rivals, its score."""
    standing = world._result()
    rivals = [rank for other, rank in enumerate(standing.ranks) if world.side_of(other) != world.side_of(index)]
    if not rivals:
        return standing.scores[index]
    own = standing.ranks[index]
    return sum((own < rank) + (own == rank) / 2 for rank in rivals) / len(rivals)


def has_expert(game: type[AnyGame], table: Table) -> bool:
    """The plain one needs copies of the game, which an outside engine cannot give."""
    return EXPERT in game.bots or (game.has_expert and not table.external)


def scripted_name(game: type[AnyGame], name: str) -> str | None:
    """The proper spelling of a scripted player's name, or `None` if this game has no such player."""
    if noisy := _NOISY.fullmatch(fold(name)):
        return f"bot-noise{noisy[1]}"
    return next((known for known in _named(game) if fold(known) == fold(name)), None)


def scripted_names(game: type[AnyGame]) -> list[str]:
    return list(dict.fromkeys([*_named(game), "bot-noise30", "bot-noise60"]))


def scripted_player(game: type[AnyGame], name: str) -> Player:
    known = scripted_name(game, name)
    if known is None:
        raise unknown(f"{game.title} player", name, scripted_names(game))
    if known in game.bots:
        return game.bots[known]()
    if known in game.tricks:
        return game.tricks[known]()
    if known == EXPERT:
        return PlainExpert(game.bots["bot"])
    if known == "random":
        return RandomPlayer()
    return NoisyPlayer(game.bots["bot"](), int(known.removeprefix("bot-noise")) / 100)


def _named(game: type[AnyGame]) -> list[str]:
    return ["random", *game.bots, *[EXPERT] * game.has_expert, *game.tricks]

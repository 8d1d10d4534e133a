"""What a player is, what it is handed, and the scripted players that every game has."""

import re
from collections.abc import Awaitable
from random import Random
from typing import Protocol

from games._common.errors import unknown
from games._common.settings import fold
from games.forms import Decision, Move
from games.game import AnyGame, Snapshot

TRIES = 3
"""How many replies a player may give to one decision."""

_NOISY = re.compile(r"bot_noise(100|[1-9]?\d)")


class Seat:
    """One seat's window on a match. Players get this and never the game, so they cannot look at secrets."""

    def __init__(self, game: AnyGame, index: int) -> None:
        self._game = game
        self.index = index
        self.game_name = game.name
        self.game_title = game.title
        self.log_lines = game.log_lines
        self.rng = game.stream("player", index)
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
    """Another player, replaced by chance in a share of its decisions."""

    def __init__(self, player: Player, share: float) -> None:
        self._player = player
        self._share = share

    def decide(self, seat: Seat, decision: Decision) -> Move | Awaitable[Move]:
        return decision.sample(seat.rng) if seat.rng.random() < self._share else self._player.decide(seat, decision)


def scripted_name(game: type[AnyGame], name: str) -> str | None:
    """The proper spelling of a scripted player's name, or `None` if this game has no such player."""
    if noisy := _NOISY.fullmatch(fold(name)):
        return f"bot-noise{noisy[1]}"
    return next((known for known in ("random", *game.bots) if fold(known) == fold(name)), None)


def scripted_names(game: type[AnyGame]) -> list[str]:
    return list(dict.fromkeys(["random", *game.bots, "bot-noise30", "bot-noise60"]))


def scripted_player(game: type[AnyGame], name: str) -> Player:
    known = scripted_name(game, name)
    if known is None:
        raise unknown(f"{game.title} player", name, scripted_names(game))
    if known in game.bots:
        return game.bots[known]()
    if known == "random":
        return RandomPlayer()
    return NoisyPlayer(game.bots["bot"](), int(known.removeprefix("bot-noise")) / 100)

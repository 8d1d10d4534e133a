"""A task is one game, its settings and a line-up. It expands into matches."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

import games
from agent_eval.records.trajectory import Series, digest, match_id_of, repeat_id
from games import InputError, Settings, Table
from games._common.errors import unknown
from games._common.settings import fold
from games.game import AnyGame
from games.players import EXPERT, has_expert
from octathlon.files import safe_name
from octathlon.tasks.players import OTHERS, PlayerSpec
from octathlon.tasks.rotation import positions_on

OnInvalid = Literal["random", "forfeit"]
MAX_MATCHES = 1_000_000


@dataclass(frozen=True)
class Overrides:
    """What a command or a call changes in every task."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    matches: int | None = None
    seed: int | None = None
    on_invalid: OnInvalid | None = None


@dataclass(frozen=True, slots=True)
class MatchSpec:
    """All that a worker needs to play one match."""

    match_id: str
    game: str
    settings: Mapping[str, Any]
    seed: int
    lineup: tuple[PlayerSpec, ...]
    """One player per position."""
    on_invalid: OnInvalid
    series: Series | None = None

    def models(self) -> list[PlayerSpec]:
        return list({e.key: e for e in self.lineup if e.config}.values())


@dataclass(frozen=True, eq=False)
class Task:
    has_file: ClassVar[bool] = True
    """A task file can ask for the same matches again."""
    name: str
    game: str
    settings: Settings
    players: tuple[PlayerSpec, ...]
    matches: int = 1
    seed: int = 0
    on_invalid: OnInvalid = "random"
    place: Path | None = None
    """Its folder below the output folder, if the task file chose one."""
    repeat: int = 1
    """Above 1, it is another playing of the same matches, for models to answer anew."""

    def __post_init__(self) -> None:
        labels: dict[str, str] = {}
        for who in self.players:
            if labels.setdefault(who.label, who.key) != who.key:
                raise InputError(f"two different players are called {who.label!r}. Give each a `label`.")
        if not any(who.evaluated or who.fills for who in self.players):
            raise InputError("no player is evaluated. Set `evaluated: true` on at least one.")
        if any(who.script == EXPERT for who in self.players) and not has_expert(self.game_type, self.table):
            raise InputError(f"{EXPERT} cannot search {self.game} on the engine {self.table.engine!r}. Name bot.")
        if self.filler:
            self._require_one_seat_each()
        _ = self.lineups

    def _require_one_seat_each(self) -> None:
        named = [who for who in self.players if not who.fills]
        if len(self.table.positions) == 1:
            raise InputError(f"{self.game} has one seat here, so there are no others to fill. Name the player alone.")
        if len(named) != len(self.players) - 1 or any(who.seats for who in named) or not named:
            raise InputError(f"seat: {OTHERS} is for one player, beside one or more that have no `seat`. Change them.")

    @property
    def filler(self) -> PlayerSpec | None:
        """Who takes the seats that are left, where each of the other players holds just one."""
        return next((who for who in self.players if who.fills), None)

    @property
    def game_type(self) -> type[AnyGame]:
        return games.load(self.game)

    @functools.cached_property
    def table(self) -> Table:
        return self.game_type.table_for(self.settings)

    @functools.cached_property
    def folder(self) -> Path:
        evaluated = [who for who in self.players if who.evaluated] or self.players
        owner = next((who for who in evaluated if who.is_model), evaluated[0])
        pairing = "_vs_".join(dict.fromkeys(who.label for who in self.players if not who.fills))
        pairing += f"_among_{self.filler.label}" if self.filler else ""
        return self.place or Path(*map(safe_name, (owner.label, self.game, self.table.scene, pairing)))

    def without_models(self) -> "Task":
        """A folder chosen for a model's results is not for random play's."""
        players = tuple(who.without_model() for who in self.players)
        return replace(self, players=players, place=None) if players != self.players else self

    def repeats(self, times: int) -> list["Task"]:
        """Its second and later playings. Scripted players would only play as before."""
        if times > 1 and (self.has_human or any(who.entrant.learns for who in self.players)):
            raise InputError("--repeats: a person or a model with memory would remember the deal. Play more seeds.")
        if times > 1 and (program := next((who for who in self.players if who.remembers), None)):
            raise InputError(f"--repeats: {program.label} would remember the deal. See `:fresh` in docs/serve.md.")
        numbers = range(2, times + 1) if any(who.is_model for who in self.players) else ()
        return [replace(self, name=f"{self.name}, repeat {number}", repeat=number) for number in numbers]

    @property
    def has_human(self) -> bool:
        return any(who.entrant.kind == "human" for who in self.players)

    def lineups_on(self, seed: int) -> list[tuple[PlayerSpec, ...]]:
        """With a filler a seed is played once, and the positions rotate from seed to seed."""
        if not (filler := self.filler):
            return self.lineups
        named = [who for who in self.players if not who.fills]
        held = dict(zip(positions_on(seed, self.seed, len(named), self.table.positions), named, strict=True))
        return [tuple(held.get(position, filler) for position in range(len(self.table.positions)))]

    @functools.cached_property
    def lineups(self) -> list[tuple[PlayerSpec, ...]]:
        """The distinct rotations of the first seed. Each is played once per seed, so that luck cancels."""
        if self.filler:
            return self.lineups_on(self.seed)
        kept = _kept_positions(self.players, self.table)
        rotating = [who for who in self.players if not who.seats]
        free = [position for position in range(len(self.table.positions)) if position not in kept]
        if free and not rotating:
            raise InputError(f"nobody plays {self.table.positions[free[0]]!r}. Add a player without `seat`.")
        if len(rotating) > len(free) and (kept or len(self.table.positions) > 1):
            raise InputError(
                f"{self.game} has {len(self.table.positions)} seats here, too few for {len(self.players)} players. "
                "Name fewer, or use `octathlon tournament`."
            )
        sides = list(dict.fromkeys(self.table.sides[position] for position in free)) if self.table.sides else []
        by_side = len(rotating) <= len(sides)
        unit = {p: sides.index(self.table.sides[p]) if by_side and sides else i for i, p in enumerate(free)}
        lineups: dict[tuple[str, ...], tuple[PlayerSpec, ...]] = {}
        for turn in range(len(rotating) or 1):
            seated = kept | {position: rotating[(unit[position] + turn) % len(rotating)] for position in free}
            lineup = tuple(seated[position] for position in sorted(seated))
            lineups.setdefault(tuple(who.key for who in lineup), lineup)
        return list(lineups.values())

    def specs(self) -> Iterator[tuple[int, MatchSpec]]:
        """Each match, with the number of its seed in this task."""
        settings = self.settings.model_dump(mode="json")
        # Only chosen settings shape the id, so that a setting added later renames no saved match.
        chosen = self.settings.model_dump(mode="json", exclude_defaults=True)
        learning = any(who.entrant.learns for who in self.players)
        # With a filler or a single seat, a program meets each seed once, and keeps its pairing with the reference.
        replayed = not self.filler and len(self.table.positions) > 1
        new_deals = self.has_human or learning or (replayed and any(who.remembers for who in self.players))
        rotation = [[who.key for who in lineup] for lineup in self.lineups]
        place = Series(id=digest([self.game, chosen, self.seed, rotation, self.on_invalid]), number=0)
        for index in range(self.matches):
            round_number, turn = divmod(index, len(self.lineups))
            seed = self.seed + round_number
            lineup = self.lineups_on(seed)[turn]
            players = [who.key for who in lineup]
            if new_deals:  # They would remember the deal.
                seed = int(digest([seed, players, chosen], 8), 16)
            series = place if any(who.entrant.learns for who in lineup) else None
            match_id = match_id_of(self.game, self.game_type.version, chosen, seed, players, self.on_invalid, series)
            if any(who.is_model for who in lineup):
                match_id = repeat_id(match_id, self.repeat)
            yield round_number, MatchSpec(match_id, self.game, settings, seed, lineup, self.on_invalid, series)
            if series:
                place = Series(id=series.id, number=series.number + 1, previous=match_id)


def _kept_positions(players: Sequence[PlayerSpec], table: Table) -> dict[int, PlayerSpec]:
    """Players that name the same role or side share its positions in turn."""
    claims: dict[tuple[int, ...], list[PlayerSpec]] = {}
    for who in players:
        for seat in who.seats:
            claims.setdefault(_positions_called(seat, table), []).append(who)
    kept: dict[int, PlayerSpec] = {}
    for positions, claimants in sorted(claims.items(), key=lambda claim: len(claim[0])):
        left = [position for position in positions if position not in kept]
        if len(claimants) > len(left):
            raise InputError(f"seat: too many players are given {table.positions[positions[0]]!r}. Move one.")
        kept |= {position: claimants[index % len(claimants)] for index, position in enumerate(left)}
    return kept


def _positions_called(seat: int | str, table: Table) -> tuple[int, ...]:
    for names in ([str(number) for number in range(len(table.positions))], table.positions, table.sides):
        if found := tuple(position for position, name in enumerate(names) if fold(name) == fold(seat)):
            return found
    if isinstance(seat, int):
        raise InputError(f"seat: there is no seat {seat}; they run from 0 to {len(table.positions) - 1}.")
    raise unknown("seat", seat, [*table.positions, *table.sides])


def game_settings(game: type[AnyGame], given: Mapping[str, Any], players: int, where: str) -> Settings:
    """The given settings, with a seat for each named player where the game allows it."""
    chosen = {fold(key) for key in given}
    seating = {key: value for key, value in game.seating(players).items() if key not in chosen} if players > 1 else {}
    return game.settings_type.read(seating | dict(given), where)


def settings_for(game: type[AnyGame], given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the `--set` values that this game has. `game.key` is meant for that game alone."""
    plain = {key: value for key, value in given.items() if key in game.settings_type.model_fields}
    prefix = f"{game.name}."
    return plain | {key.removeprefix(prefix): value for key, value in given.items() if key.startswith(prefix)}


def require_known(settings: Mapping[str, Any], chosen: Sequence[type[AnyGame]]) -> None:
    """With several games, each setting goes to those that have it; one that none has is a mistake."""
    known = [key for game in chosen for key in game.settings_type.model_fields]
    qualified = [f"{game.name}.{key}" for game in chosen for key in game.settings_type.model_fields]
    for key in settings:
        if key not in known and key not in qualified:
            raise InputError(f"--set: {unknown('setting', key, qualified if '.' in key else known)}")

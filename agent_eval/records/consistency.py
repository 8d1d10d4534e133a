"""What can be recomputed from a match's summary and the installed game, with no replay."""

import functools
import itertools
import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

import games
from agent_eval.records.conditions import identity, own_config
from agent_eval.records.trajectory import Entrant, Summary, digest, first_playing_of, match_id_of
from games import InputError, Table
from games._common.errors import brief
from games._common.wording import counted
from games.game import AnyGame

_MOST_SETTINGS_TRIED = 14
UPGRADE = "If a later release played it, upgrade"


class Mismatch(Exception):
    """Something recorded does not follow from the rest of the record, or from the installed game."""


class _SetUp(NamedTuple):
    table: Table
    chosen: dict[str, Any]
    """The settings that are not at their defaults, as ids hold them."""


def require_ratable(summary: Summary) -> None:
    """Raise `Mismatch` for a match that no release can have saved. A plug-in's are left to `plug_in_doubts`."""
    require_consistent(summary)
    if (game := _installed(summary.game)) and not _is_plug_in(game):
        require_fits_game(summary, game)


def plug_in_doubts(summaries: Iterable[Summary]) -> list[str]:
    """A plug-in may have been changed without a new version, so matches that do not fit it count, with a note."""
    misfits: Counter[str] = Counter()
    for summary in summaries:
        if (game := _installed(summary.game)) and _is_plug_in(game):
            try:
                require_fits_game(summary, game)
            except Mismatch:
                misfits[summary.game] += 1
    return [
        f"Counted {counted(count, 'match')} of {game} that the installed plug-in cannot have played. "
        "`octathlon verify` says why."
        for game, count in sorted(misfits.items())
    ]


def require_consistent(summary: Summary) -> None:
    """Raise `Mismatch` if the summary contradicts itself."""
    if not summary.match_id.startswith(f"{summary.game}-{summary.seed}-"):
        raise Mismatch("its id names another game or seed")
    if summary.on_invalid not in ("random", "forfeit"):
        raise Mismatch(f"on_invalid cannot be {brief(summary.on_invalid)}")
    if not 0 <= summary.lost_usd < math.inf:
        raise Mismatch(f"lost_usd cannot be {summary.lost_usd}")
    for seat in summary.seats:
        who = seat.entrant
        if (digest(who.config), digest(own_config(who))) != (who.fingerprint, identity(who)[1]):
            raise Mismatch(f"the fingerprint of {brief(who.label)} is not that of its recorded config")
        if who.kind != _kind(who):
            raise Mismatch(f"{brief(who.label)} is recorded as {who.kind}, but its config is {_kind(who)}")


def _require_usual_result(summary: Summary) -> None:
    """The built-in games keep to these rules. A plug-in can build any `Result`, so only a replay can fault its."""
    resigned = summary.forfeited in [n for n, seat in enumerate(summary.seats) if seat.entrant.kind == "human"]
    if summary.forfeited is not None and summary.on_invalid != "forfeit" and not resigned:
        raise Mismatch(f"a seat forfeited, though on_invalid is {summary.on_invalid}")
    for seat in summary.seats:
        if seat.rank < 1 or (seat.outcome == "win" and seat.rank != 1):
            raise Mismatch(f"{brief(seat.entrant.label)} cannot have a {seat.outcome} at rank {seat.rank}")


def require_fits_game(summary: Summary, game: type[AnyGame]) -> None:
    """Raise `Mismatch` unless `game` gives this summary's settings, table and id. Of an older version, only the id."""
    if summary.game_version > game.version:
        raise Mismatch(f"it claims version {summary.game_version} of a game that is at {game.version}. {UPGRADE}")
    if not _is_plug_in(game):
        _require_usual_result(summary)
    set_up = _set_up(game, game.settings_type, json.dumps(summary.settings))
    current = summary.game_version == game.version
    if isinstance(set_up, str):
        if current:
            raise Mismatch(f"{set_up}. {UPGRADE}")
        return
    table = set_up.table
    if current:
        for name in ("scene", "engine", "simulated", "deterministic", "real_time"):
            if (then := getattr(summary, name)) != (now := getattr(table, name)):
                raise Mismatch(f"{name} is recorded as {brief(then)}, but its settings give {brief(now)}")
    if sorted(seat.position for seat in summary.seats) != sorted(table.positions):
        if current:
            raise Mismatch(f"its seats are not those that its settings give: {', '.join(table.positions)}")
        return
    holders = {name: [seat.entrant.key for seat in summary.seats if seat.position == name] for name in table.positions}
    if _is_plug_in(game) and any(len(set(keys)) > 1 for keys in holders.values()):
        return  # Only the running game knows in which order it deals positions of one name.
    lineup = [holders[name].pop(0) for name in table.positions]
    if current:
        require_id(summary, lineup, [set_up.chosen])
    elif len(summary.settings) <= _MOST_SETTINGS_TRIED:
        require_id(summary, lineup, _under_any_defaults(summary.settings, set_up.chosen))


def require_id(summary: Summary, lineup: list[str], chosen: Iterable[Mapping[str, Any]]) -> None:
    """`lineup` has each position's entrant by key, and `chosen` each set of settings that the id may hold."""
    game, version, seed = summary.game, summary.game_version, summary.seed
    ids = (match_id_of(game, version, one, seed, lineup, summary.on_invalid, summary.series) for one in chosen)
    if first_playing_of(summary.match_id) not in ids:
        raise Mismatch("its id does not follow from its game, settings, seed, players, their seats and on_invalid")


def _under_any_defaults(saved: Mapping[str, Any], chosen: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """An id leaves defaults out, and an older version may have had others. Today's are tried first."""
    for count in range(len(saved) + 1):
        for changed in itertools.combinations(saved, count):
            yield {name: chosen.get(name, saved[name]) for name in chosen.keys() ^ set(changed)}


@functools.lru_cache(maxsize=1024)
def _set_up(game: type[AnyGame], kind: type[games.Settings], saved: str) -> _SetUp | str:
    """Or why there is none. Only types are checked, since a validator may open a file that a stranger names."""
    values, defaults = {}, kind.model_construct().model_dump(mode="json", warnings=False)
    for name, value in json.loads(saved).items():
        if name not in kind.model_fields:
            return f"{game.name} has no setting {brief(name)}"
        try:
            if name not in defaults or value != defaults[name]:
                declared: Any = kind.model_fields[name].annotation
                values[name] = TypeAdapter(declared).validate_python(value)
        except ValidationError:
            return f"the setting {name} cannot be {brief(value)}"
    settings = kind.model_construct(**values)
    try:
        return _SetUp(game.table_for(settings), settings.model_dump(mode="json", exclude_defaults=True))
    except Exception:  # No game is written for settings that its validators would refuse.
        return f"{game.name} cannot be played under its settings"


def _kind(entrant: Entrant) -> str:
    if "model_name" in entrant.config:
        return "model"
    return "human" if entrant.config.get("player") == "human" else "scripted"


def _installed(name: str) -> type[AnyGame] | None:
    try:
        return games.load(name)
    except InputError:
        return None


def _is_plug_in(game: type[AnyGame]) -> bool:
    return not game.__module__.startswith("games.")

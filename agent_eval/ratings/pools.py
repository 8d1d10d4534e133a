"""Gathers results from folders and CSV files, and decides which may be rated together."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from agent_eval.ratings.matches import Match, Place, Pool
from agent_eval.ratings.results_csv import read_results
from agent_eval.records.conditions import (
    INSTANT,
    PAUSED,
    USUAL_ON_INVALID,
    Conditions,
    full_settings,
    identity,
    is_measured,
    names_in,
    own_config,
)
from agent_eval.records.files import finished_matches
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import POINTS, Summary
from games._common.errors import InputError, unknown
from games._common.settings import composed, fold
from games._common.wording import counted, short
from games.registry import PUZZLES


def read_pools(sources: Sequence[Path], game: str | None = None) -> tuple[list[Pool], list[str]]:
    """The pools of matches that may be rated together, with the overall pool last; and what a reader should know.

    `sources` are output folders or CSV files of results. Name a `game` to read only its matches.
    """
    for source in sources:
        if not source.exists():
            raise InputError(f"{source} does not exist. Give a folder of saved matches or a CSV file of results.")
    folders = [source for source in sources if source.is_dir()]
    if folders and len(folders) < len(sources):
        raise InputError("give folders or CSV files, not both: a CSV file does not say how its players were set up.")
    if folders:
        summaries, left_out = finished_matches(folders)
        pools, notes = pool_summaries(summaries)
        notes = left_out + notes
    else:
        pools, notes = read_results(sources)
    pools, conflicts = with_overall(pools, game)
    return pools, notes + conflicts


def with_overall(pools: list[Pool], game: str | None = None) -> tuple[list[Pool], list[str]]:
    """All the pools or one game's, then the overall pool if there is one; and notes on what that leaves out."""
    if game is not None:
        game = composed(game)
        played = [str(pool.game) for pool in pools]
        game = next((name for name in played if fold(name) == fold(game)), game)
        if game not in played:
            raise unknown("game", game, played)
        pools = [pool for pool in pools if pool.game == game]
    whole, conflicts = overall(pools)
    return pools + ([whole] if whole else []), conflicts


def pool_summaries(summaries: Sequence[Summary]) -> tuple[list[Pool], list[str]]:
    """A pool for each game, version, engine, clock, settings and `on_invalid`; and notes on labels that clash."""
    names, notes = names_in(summaries)
    if any(summary.game == PUZZLES for summary in summaries):
        summaries = [summary for summary in summaries if summary.game != PUZZLES]
        notes.append("Puzzles are scored by the share solved, and count in no rating.")
    sorted_out = {
        conditions._replace(settings=settings): part
        for conditions, members in _by_conditions(summaries).items()
        for settings, part in _by_settings(members).items()
    }
    pools = []
    for conditions, members in sorted(sorted_out.items()):
        pool = Pool(_pool_name(conditions, sorted_out), conditions.game, conditions.simulated)
        pool.builds = {(conditions.game, conditions.version, conditions.engine)}
        pool.release, pool.clock, pool.on_invalid = conditions.release, conditions.clock, conditions.on_invalid
        for summary in members:
            _add(pool, summary, [names[identity(seat.entrant)] for seat in summary.seats])
        pools.append(pool)
    return pools, notes


def overall(pools: Sequence[Pool]) -> tuple[Pool | None, list[str]]:
    """All games as one pool, if there are several; and a note for each pool that its conditions keep out of it."""
    by_game: dict[str | None, list[Pool]] = defaultdict(list)
    for pool in pools:
        by_game[pool.game].append(pool)
    left_out = " and left out of the overall figures" if len(by_game) > 1 else ""
    usable, notes = [], []
    for game, parts in by_game.items():
        clashing = _clashing(parts)
        usable += [pool for pool in parts if pool.name not in clashing]
        if clashing:
            notes.append(
                f"{game} was played under conditions that cannot be pooled, so each is taken alone{left_out}: "
                f"{'; '.join(clashing)}."
            )
    timed = [pool for pool in usable if pool.clock not in (PAUSED, INSTANT)]
    if len({is_measured(pool.clock) for pool in timed}) > 1:
        measured = [pool.name for pool in timed if is_measured(pool.clock)]
        usable = [pool for pool in usable if pool.name not in measured]
        notes.append(f"Fixed and measured latency cannot be pooled, so the overall figures omit {'; '.join(measured)}.")
    games = {pool.game for pool in usable}
    if len(games) < 2:
        return None, notes
    if 0 < len(harsher := [pool.name for pool in usable if pool.on_invalid != USUAL_ON_INVALID]) < len(usable):
        notes.append(f"The overall figures mix two rules: invalid replies forfeit only in {'; '.join(harsher)}.")
    whole = Pool(overall_name(usable), None, any(pool.simulated for pool in usable))
    for pool in usable:
        whole.matches += pool.matches
        whole.by_id |= pool.by_id
        whole.builds |= pool.builds
        whole.scripts |= pool.scripts
        for player, totals in pool.totals.items():
            whole.totals[player] = Totals.of([whole.totals.get(player) or Totals(), totals])
    return whole, notes


def overall_name(pools: Sequence[Pool]) -> str:
    simulators = ", ".join(dict.fromkeys(str(pool.game) for pool in pools if pool.simulated))
    games = counted(len({pool.game for pool in pools}), "game")
    return f"Overall ({games}, with a simulator for {simulators})" if simulators else f"Overall ({games})"


def _clashing(parts: Sequence[Pool]) -> list[str]:
    """A game's paused and real-time scenes are parts of one benchmark. Any other two of its pools are rivals."""
    if len({(build, pool.release) for pool in parts for build in pool.builds}) > 1:
        return [pool.name for pool in parts]
    kinds = ([pool.name for pool in parts if (pool.clock == PAUSED) == paused] for paused in (True, False))
    return [name for names in kinds if len(names) > 1 for name in names]


def _by_conditions(summaries: Iterable[Summary]) -> dict[Conditions, list[Summary]]:
    """A real-time match without latency counts under each clock with latency, if there is one."""
    parts: dict[Conditions, list[Summary]] = defaultdict(list)
    for summary in sorted(summaries, key=lambda summary: summary.match_id):
        parts[Conditions.of(summary)].append(summary)
    for instant in [conditions for conditions in parts if conditions.clock == INSTANT]:
        timed = [c for c in parts if c.clock not in (PAUSED, INSTANT) and c._replace(clock=INSTANT) == instant]
        for conditions in timed:
            parts[conditions] += parts[instant]
        if timed:
            del parts[instant]
    return parts


def _by_settings(summaries: list[Summary]) -> dict[str, list[Summary]]:
    """A game's scenes belong together, but two versions of one scene do not."""
    first: dict[tuple[str, str], object] = {}
    varied = set()
    played = [(summary, full_settings(summary)) for summary in summaries]
    for summary, settings in played:
        for key, value in settings.items():
            if first.setdefault((summary.scene, key), value) != value:
                varied.add(key)
    parts: dict[str, list[Summary]] = defaultdict(list)
    for summary, settings in played:
        parts[", ".join(f"{key}={short(settings.get(key))}" for key in sorted(varied))].append(summary)
    return parts


def _add(pool: Pool, summary: Summary, players: list[str]) -> None:
    places = []
    held: dict[str, list[int]] = defaultdict(list)
    for number, (player, seat) in enumerate(zip(players, summary.seats, strict=True)):
        result = seat.rank, POINTS[seat.outcome], seat.score
        places.append(Place(player, seat.side, *result, seat.position, summary.forfeited == number))
        held[player].append(number)
        if seat.entrant.kind == "scripted" and "latency" not in own_config(seat.entrant):
            pool.scripts[player] = str(seat.entrant.config.get("player", player))
    settings = json.dumps(full_settings(summary), sort_keys=True)
    pool.matches.append(Match(summary.game, str(summary.seed), tuple(places), settings))
    pool.by_id[summary.match_id] = pool.matches[-1]
    for player, seats in held.items():
        if player not in pool.totals:
            pool.totals[player] = Totals()
        pool.totals[player].count(summary, seats)


def _pool_name(conditions: Conditions, every: Iterable[Conditions]) -> str:
    rivals = [other for other in every if other.game == conditions.game]
    details = []
    if any(other.version != conditions.version for other in rivals):
        details.append(f"version {conditions.version}")
    if any((other.engine, other.release) != (conditions.engine, conditions.release) for other in rivals):
        details.append(f"engine {conditions.program}")
    if conditions.simulated:
        details.append("simulator")
    if any(other.clock != PAUSED for other in rivals):
        details.append(conditions.clock)
    if any(other.on_invalid != conditions.on_invalid for other in rivals):
        details.append(f"on_invalid={conditions.on_invalid}")
    if conditions.settings:
        details.append(conditions.settings)
    return f"{conditions.game} ({', '.join(details)})" if details else conditions.game

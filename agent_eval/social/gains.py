"""What a player gets from one seat: on average, and beyond what a reference gets from the same seed and seat."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean, pstdev

from agent_eval.intervals import Interval, padded_interval
from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import pool_summaries
from agent_eval.records.conditions import full_settings, identity, names_in
from agent_eval.records.trajectory import POINTS, SeatRecord, Summary
from games._common.wording import counted

REFERENCE = "bot"
MARGIN, BELIEF_SCORE = "margin", "belief_score"
MEASURES = (MARGIN, BELIEF_SCORE, "cooperation")
"""Metrics that any game may define. Each rises with better play."""

_FEW_SEEDS = 10

Figures = Mapping[str, float]


@dataclass(frozen=True)
class SeatFigures:
    player: str
    matches: int
    figures: Mapping[str, Interval]


@dataclass(frozen=True)
class SeatBoard:
    """Players in one scene, by their `margin`."""

    pool: Pool
    scene: str
    players: list[SeatFigures]
    among: str | None = None
    reference: str | None = None
    """Whose figures were taken from each player's, if anyone's."""
    notes: list[str] = field(default_factory=list)


def figures_of(seat: SeatRecord) -> Figures:
    """`points`, and those of the `MEASURES` that it has. In a game that defines no `margin`, its score stands in."""
    values = {"points": POINTS[seat.outcome], MARGIN: seat.score} | {
        name: seat.metrics[name] for name in MEASURES if name in seat.metrics
    }
    return {name: value for name, value in values.items() if value is not None and math.isfinite(value)}


def gains(summaries: Sequence[Summary], reference: str = REFERENCE) -> list[SeatBoard]:
    """For each evaluated player that had one seat among copies of another, and whose place `reference` took too."""
    boards = []
    for pool, scene, matches in _scenes(summaries):
        held: dict[tuple[str, int, int], dict[str, list[SeatRecord]]] = defaultdict(dict)
        for summary, names in matches:
            for number, name in enumerate(names):
                if len(others := {*names[:number], *names[number + 1 :]}) == 1:
                    held[others.pop(), summary.seed, number].setdefault(name, []).append(summary.seats[number])
        pairs: dict[str, dict[str, list[_Pair]]] = defaultdict(lambda: defaultdict(list))
        for (among, seed, _), seats in sorted(held.items()):
            for name in sorted(seats.keys() - {reference}):
                for seat, other in product(seats[name], seats.get(reference, [])):  # A match may have been repeated.
                    if seat.evaluated:
                        pairs[among][name].append((seed, figures_of(seat), figures_of(other)))
        notes = _forfeits(summary for summary, _ in matches)
        boards += [SeatBoard(pool, scene, _ranked(found), among, reference, notes) for among, found in pairs.items()]
    return boards


def means(summaries: Sequence[Summary]) -> list[SeatBoard]:
    """Each player's own figures, over all the seats that it held."""
    boards = []
    for pool, scene, matches in _scenes(summaries):
        pairs: dict[str, list[_Pair]] = defaultdict(list)
        for summary, names in matches:
            for name, seat in zip(names, summary.seats, strict=True):
                pairs[name].append((summary.seed, figures_of(seat), None))
        boards.append(SeatBoard(pool, scene, _ranked(pairs), notes=_forfeits(summary for summary, _ in matches)))
    return boards


_Pair = tuple[int, Figures, Figures | None]
"""A seed, a player's figures in one seat, and the reference's."""


def _scenes(summaries: Sequence[Summary]) -> Iterator[tuple[Pool, str, list[tuple[Summary, list[str]]]]]:
    names, _ = names_in(summaries)
    for pool in pool_summaries(summaries)[0]:
        scenes = defaultdict(list)
        for summary in (summary for summary in summaries if summary.match_id in pool.match_ids):
            players = [names[identity(seat.entrant)] for seat in summary.seats]
            scenes[summary.scene, json.dumps(full_settings(summary), sort_keys=True)].append((summary, players))
        yield from ((pool, scene, matches) for (scene, _), matches in sorted(scenes.items()))


def _ranked(pairs: Mapping[str, Sequence[_Pair]]) -> list[SeatFigures]:
    players = []
    for player, own in sorted(pairs.items()):
        figures = {name: found for name in ("points", *MEASURES) if (found := _interval(own, name))}
        players.append(SeatFigures(player, len({seed for seed, _, _ in own}), figures))
    return sorted(players, key=lambda one: -one.figures[MARGIN].mean if MARGIN in one.figures else math.inf)


def _interval(pairs: Sequence[_Pair], name: str) -> Interval | None:
    """Seeds are the independent units. Two imaginary ones keep a short run of like results from looking exact."""
    by_seed, seen = defaultdict(list), []
    for seed, own, reference in pairs:
        if name in own and (reference is None or name in reference):
            by_seed[seed].append(own[name] - (reference[name] if reference else 0.0))
            seen += [own[name], *([reference[name]] if reference else [])]
    if not (values := [fmean(found) for found in by_seed.values()]):
        return None
    if name == "points":
        limits = (0.0 if pairs[0][2] is None else -1.0, 1.0)
        return padded_interval(values, limits, limits)
    mean, spread = fmean(values), pstdev(seen)
    if len(values) < 2 or (not spread and len(values) < _FEW_SEEDS):
        return Interval(mean, -math.inf, math.inf)
    return padded_interval(values, (mean - spread, mean + spread), (-math.inf, math.inf))


def _forfeits(summaries: Iterable[Summary]) -> list[str]:
    count = sum(summary.forfeited is not None for summary in summaries)
    return [f"{counted(count, 'match')} ended in a forfeit, with the metrics as they then stood."] * bool(count)

"""Learning curves: a model with memory over a series of matches, beside the same model without."""

import json
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, variance
from typing import NamedTuple

from agent_eval.intervals import Interval, t_95
from agent_eval.ratings.leaderboards import FEW_SEEDS
from agent_eval.ratings.sequential import points_of
from agent_eval.records.conditions import OWN_FINGERPRINT, full_settings
from agent_eval.records.trajectory import Entrant, Summary

BLOCKS = 5
_FEW_SERIES = f"With fewer than {FEW_SEEDS} series, the intervals hold for these notes only: others may go otherwise."


class Block(NamedTuple):
    first: int
    last: int
    """The learner's matches in each series, counted from 1."""
    with_memory: Interval
    without: Interval | None
    """Over the like part of the matches without memory, in order of seed."""


@dataclass(frozen=True)
class Curve:
    """In points from 0 to 1 or, if `by_score`, in the score of a one-seat game."""

    player: str
    opponents: list[str]
    example: Summary
    """One of its matches, which gives the game and the scene."""
    by_score: bool
    series: int
    blocks: list[Block]
    gain: Interval | None
    """The later half of each series, minus every match without memory. `None` if there are no such matches."""
    notes: list[str]


class _Result(NamedTuple):
    cluster: Hashable
    value: float


class _Mean(NamedTuple):
    value: float
    variance: float
    clusters: int


def curves(summaries: Iterable[Summary]) -> list[Curve]:
    """One for each entrant with memory, under each set of conditions and opponents."""
    learners: dict[tuple[str, str], list[tuple[Entrant, Summary]]] = defaultdict(list)
    controls: dict[str, list[tuple[Entrant, Summary]]] = defaultdict(list)
    for summary in sorted(summaries, key=lambda s: (s.series.number if s.series else s.seed, s.match_id)):
        for who in {seat.entrant.key: seat.entrant for seat in summary.seats if seat.entrant.kind == "model"}.values():
            if who.learns:
                learners[who.key, _conditions(who, summary)].append((who, summary))
            elif summary.series is None:
                controls[_conditions(who, summary)].append((who, summary))
    return [_curve(played, controls[conditions]) for (_, conditions), played in sorted(learners.items())]


def _conditions(who: Entrant, summary: Summary) -> str:
    """All that must be equal, so that memory is the only difference."""
    config = {key: value for key, value in who.config.items() if key not in ("memory", OWN_FINGERPRINT)}
    opponents = sorted({seat.entrant.key for seat in summary.seats} - {who.key})
    build = [summary.game, summary.game_version, summary.engine, full_settings(summary), summary.on_invalid]
    return json.dumps([build, config, opponents], sort_keys=True)


def _curve(played: Sequence[tuple[Entrant, Summary]], controls: Sequence[tuple[Entrant, Summary]]) -> Curve:
    who, example = played[0]
    by_score = len(example.seats) == 1

    def value(entrant: Entrant, summary: Summary) -> float:
        return summary.seats[0].score if by_score else points_of(summary, entrant.key)

    series: dict[str, list[Summary]] = defaultdict(list)
    for _, summary in played:
        series[summary.series.id if summary.series else ""].append(summary)
    longest = max(map(len, series.values()))
    several = len(series) >= FEW_SEEDS
    without = [_Result(summary.seed, value(entrant, summary)) for entrant, summary in controls]

    def learnt(start: int, stop: int) -> _Mean:
        """Matches of one series share their notes. Too few series cannot show how much that matters."""
        matches = [(name, summary) for name, members in series.items() for summary in members[start:stop]]
        return _mean([_Result(name if several else s.match_id, value(who, s)) for name, s in matches], by_score)

    blocks = []
    count = min(BLOCKS, max(1, longest // 2))
    for block in range(count):
        start, stop = longest * block // count, longest * (block + 1) // count
        part = without[len(without) * block // count : len(without) * (block + 1) // count]
        control = _interval(_mean(part, by_score), by_score) if part else None
        blocks.append(Block(start + 1, stop, _interval(learnt(start, stop), by_score), control))
    gain = _difference(learnt(longest // 2, longest), _mean(without, by_score), by_score) if without else None
    notes = [] if several else [_FEW_SERIES]
    notes += _breaks([summary for _, summary in played])
    opponents = sorted({seat.entrant.label for seat in example.seats if seat.entrant.key != who.key})
    return Curve(who.label, opponents, example, by_score, len(series), blocks, gain, notes)


def _breaks(summaries: Sequence[Summary]) -> list[str]:
    places = {summary.match_id: summary.series for summary in summaries if summary.series}
    return [
        f"{match_id} read other notes than {place.previous} now leaves. Delete it and those after it, and run again."
        for match_id, place in places.items()
        if place.previous in places and places[place.previous].written != place.read
    ]


def _mean(results: Sequence[_Result], by_score: bool) -> _Mean:
    """Points vary at least as single matches with a win and a loss added do, so an unbroken run is no certainty."""
    clusters = defaultdict(list)
    for cluster, value in results:
        clusters[cluster].append(value)
    means = [fmean(values) for values in clusters.values()]
    spread = variance(means) / len(means) if len(means) > 1 else math.inf
    least = 0.0 if by_score else variance([*(result.value for result in results), 0.0, 1.0]) / len(results)
    return _Mean(fmean(means), max(spread, least), len(means))


def _interval(mean: _Mean, by_score: bool) -> Interval:
    return _around(mean.value, t_95(mean.clusters - 1) * math.sqrt(mean.variance), None if by_score else (0, 1))


def _difference(first: _Mean, second: _Mean, by_score: bool) -> Interval:
    margin = math.sqrt(sum(t_95(mean.clusters - 1) ** 2 * mean.variance for mean in (first, second)))
    return _around(first.value - second.value, margin, None if by_score else (-1, 1))


def _around(value: float, margin: float, limits: tuple[float, float] | None) -> Interval:
    least, most = limits or (-math.inf, math.inf)
    return Interval(value, max(least, value - margin), min(most, value + margin))

"""Saved matches sorted by evaluated player and scene, with each match reduced to that player's metrics."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from agent_eval.intervals import known_mean
from agent_eval.records.conditions import PAUSED, Conditions, Identity, full_settings, identity
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import POINTS, SeatRecord, Summary
from agent_eval.scores.rubric import Measure
from games._common.wording import short

Values = Mapping[str, float | None]


@dataclass(frozen=True)
class Observation:
    """One player in one match: the mean over its seats."""

    match_id: str
    seed: int
    values: Values
    opponents: Values
    forfeited: bool
    summary: Summary = field(repr=False)
    seats: tuple[int, ...]


@dataclass
class Sample:
    """One player's matches in one scene."""

    conditions: Conditions
    observations: list[Observation] = field(default_factory=list)
    positions: set[str] = field(default_factory=set)
    totals: Totals = field(default_factory=Totals)
    among_peers: bool = True
    """Every opponent was being evaluated too, as in a round robin."""

    def add(self, seen: Observation) -> None:
        self.observations.append(seen)
        self.positions.update(seen.summary.seats[number].position for number in seen.seats)
        self.totals.count(seen.summary, seen.seats)

    def only(self, observations: Iterable[Observation]) -> "Sample":
        part = Sample(self.conditions, among_peers=self.among_peers)
        for seen in observations:
            part.add(seen)
        return part

    def rates(self, metric: str, measure: Measure) -> list[tuple[Observation, float | None]]:
        """Each match that has this metric, with the figure that is set against its bounds."""
        settings = json.loads(self.conditions.settings)
        return [(o, measure.rate(o.values[metric], settings)) for o in self.observations if metric in o.values]

    def mean(self, metric: str, *, of_opponents: bool = False) -> float | None:
        return finite_mean((o.opponents if of_opponents else o.values).get(metric) for o in self.observations)


def samples_by_player(summaries: Iterable[Summary], names: Mapping[Identity, str]) -> dict[str, list[Sample]]:
    found: dict[str, dict[Conditions, Sample]] = defaultdict(dict)
    for summary in sorted(summaries, key=lambda summary: summary.match_id):
        players = [names[identity(seat.entrant)] for seat in summary.seats]
        # Against itself, a player's match stands for every rotation of the seats.
        evaluated = {player for player, seat in zip(players, summary.seats, strict=True) if seat.evaluated}
        held: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, (player, seat) in enumerate(zip(players, summary.seats, strict=True)):
            if player in evaluated:
                held[player, "" if seat.side.isdigit() else seat.side].append(number)
        settings = json.dumps(full_settings(summary), sort_keys=True)
        common = Conditions.of(summary)._replace(scene=summary.scene, settings=settings)
        for (player, side), seats in held.items():
            rivals = set(players) - {player} or ({player} if len(players) > 1 else set())
            conditions = common._replace(side=side, opponents=tuple(sorted(rivals)))
            sample = found[player][conditions] = found[player].get(conditions) or Sample(conditions)
            sample.add(observation(summary, seats))
            sample.among_peers &= rivals <= evaluated
    return {player: [scenes[conditions] for conditions in sorted(scenes)] for player, scenes in sorted(found.items())}


def one_version_of_each(
    samples: Sequence[Sample], *, any_settings: bool = False
) -> tuple[list[Sample], list[tuple[Sample, str]]]:
    """The samples to score, and the others with what sets each apart. Only the player's own matches decide.

    Of a game, the newest version is kept, and the real engine before a simulator. Of a scene, the settings, clock
    and `on_invalid` under which the player made the most decisions, so that a short trial run gives way. With
    `any_settings`, each sample's settings and clock make a scene of their own.
    """

    def slot(conditions: Conditions) -> Hashable:
        if any_settings:
            return conditions.game, conditions.settings, conditions.clock
        return conditions.game, conditions.scene, conditions.clock == PAUSED

    played: Counter[_Build] = Counter()
    for sample in samples:
        played[_build(sample.conditions)] += len(sample.observations)
    worst_first = sorted(played, key=lambda build: (build.version, build.real, played[build], build.program))
    best = {build.game: build for build in worst_first}
    current = [sample for sample in samples if _build(sample.conditions) in best.values()]
    set_ups: dict[Hashable, Counter[_Rules]] = defaultdict(Counter)
    for sample in current:
        set_ups[slot(sample.conditions)][_rules(sample.conditions)] += sample.totals.decisions
    kept, others = [], []
    for sample in samples:
        conditions = sample.conditions
        if _build(conditions) != best[conditions.game]:
            others.append((sample, f"version {conditions.version} on {conditions.program}"))
            continue
        usual = max(sorted(set_ups[slot(conditions)]), key=set_ups[slot(conditions)].__getitem__)
        if _rules(conditions) == usual:
            kept.append(sample)
            continue
        apart = list(differences(conditions.settings, usual.settings))
        if conditions.on_invalid != usual.on_invalid:
            apart.append(f"on_invalid={conditions.on_invalid}")
        others.append((sample, ", ".join(apart) or conditions.clock))
    return kept, others


def differences(settings: str, others: str) -> Iterator[str]:
    ours, theirs = json.loads(settings), json.loads(others)
    return (f"{key}={short(ours.get(key))}" for key in sorted({*ours, *theirs}) if ours.get(key) != theirs.get(key))


def finite_mean(values: Iterable[float | None]) -> float | None:
    return known_mean(value for value in values if value is not None and math.isfinite(value))


class _Build(NamedTuple):
    game: str
    version: int
    real: bool
    program: str


def _build(conditions: Conditions) -> _Build:
    return _Build(conditions.game, conditions.version, not conditions.simulated, conditions.program)


class _Rules(NamedTuple):
    settings: str
    clock: str
    on_invalid: str


def _rules(conditions: Conditions) -> _Rules:
    return _Rules(conditions.settings, conditions.clock, conditions.on_invalid)


def observation(summary: Summary, seats: list[int]) -> Observation:
    own = [summary.seats[number] for number in seats]
    others = [seat for number, seat in enumerate(summary.seats) if number not in seats]
    values = _means(own) | {
        "GA": _grounding(own),
        "RUNTIME": sum(seat.usage.latency for seat in own),
        "STEP": sum(seat.usage.decisions for seat in own),
        "TURNS": sum(seat.usage.decisions for seat in summary.seats),
    }
    gave_up = summary.forfeited in seats
    return Observation(summary.match_id, summary.seed, values, _means(others), gave_up, summary, tuple(seats))


def _means(seats: Sequence[SeatRecord]) -> dict[str, float | None]:
    rows = [{**seat.metrics, "WR": POINTS[seat.outcome], "SCORE": seat.score} for seat in seats]
    return {name: finite_mean(row.get(name) for row in rows) for name in dict.fromkeys(k for row in rows for k in row)}


def _grounding(seats: Sequence[SeatRecord]) -> float | None:
    """The share of replies that were valid. Where nothing was called, it is the share of decisions that were."""
    if calls := sum(seat.usage.calls for seat in seats):
        return 1 - sum(seat.usage.invalid_replies for seat in seats) / calls
    decisions = sum(seat.usage.decisions for seat in seats)
    return 1 - sum(seat.usage.fallbacks for seat in seats) / decisions if decisions else None

"""Ability scores. A player's depend on its own matches and the rubric, and on nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from agent_eval.intervals import Interval
from agent_eval.records.conditions import names_in
from agent_eval.records.conduct import Conduct
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Summary
from agent_eval.scores.anchored_terms import AnchoredScenes
from agent_eval.scores.anchors import Feed
from agent_eval.scores.comparability import comparable_groups
from agent_eval.scores.measurements import Sample, one_version_of_each, samples_by_player
from agent_eval.scores.rubric import OVERALL, Measure, Rubric
from agent_eval.scores.scope import Scope, in_common
from agent_eval.scores.weighted_sums import MatchValue, Term, WeightedSum, estimate, weighted_mean
from games._common.wording import listed
from games.registry import PUZZLES

_IN_WORDS = {"WR": "wins (WR)", "GA": "valid replies (GA)"}

Scores = Mapping[str, Interval]
"""From 0 to 100, by ability and under `overall`. An ability that was not measured has no entry."""


@dataclass(frozen=True)
class GameScore:
    game: str
    scores: Scores
    scenes: list[tuple[Sample, dict[str, Term]]]
    """Each scene, with the metrics that were defined in it."""
    sums: Mapping[str, WeightedSum]

    @property
    def samples(self) -> list[Sample]:
        return [sample for sample, _ in self.scenes]

    @property
    def simulated(self) -> bool:
        return self.samples[0].conditions.simulated

    @property
    def match_ids(self) -> set[str]:
        return {seen.match_id for sample in self.samples for seen in sample.observations}

    @property
    def matches(self) -> int:
        return len(self.match_ids)


@dataclass(frozen=True)
class PlayerScore:
    player: str
    scores: Scores
    games: list[GameScore]
    coverage: float
    """The share of the rubric's weight that has matches behind it."""
    group: int
    """From 1. Players with the same number met the same scenes and opponents; others cannot be compared."""
    sums: Mapping[str, WeightedSum]

    @property
    def matches(self) -> int:
        return sum(game.matches for game in self.games)

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(sample.totals for game in self.games for sample in game.samples)

    @cached_property
    def conduct(self) -> Conduct:
        """For compatibility only. Use `totals`."""
        return Conduct(self.totals)


@dataclass(frozen=True)
class Scoreboard:
    rubric: Rubric
    players: list[PlayerScore]
    """By group, and best first within each."""
    notes: list[str]


def score(summaries: Sequence[Summary], rubric: Rubric) -> Scoreboard:
    """Ability scores under `rubric` for each player that one of the matches in `summaries` evaluated."""
    return score_within(summaries, rubric, Scope())


def score_within(summaries: Sequence[Summary], rubric: Rubric, scope: Scope) -> Scoreboard:
    learning = sum(summary.series is not None for summary in summaries)
    summaries = [summary for summary in summaries if summary.series is None and summary.game != PUZZLES]
    names, notes = names_in(summaries)
    if learning:
        notes.append(f"Left out {learning} match(es) with a player that has memory. See `octathlon curve` for those.")
    current: dict[str, list[Sample]] = {}
    anchored = AnchoredScenes(rubric.scenes, summaries) if rubric.scenes else None
    for player, samples in scope.narrowed(samples_by_player(summaries, names)).items():
        inside, outside = anchored.regrouped(player, samples) if anchored else (samples, [])
        current[player], others = one_version_of_each(inside, any_settings=bool(anchored))
        notes += outside
        notes += [
            f"{player}: left out {len(sample.observations)} match(es) of {sample.conditions.game}, "
            f"{sample.conditions.scene}, with {how}, which cannot be pooled with its others."
            for sample, how in others
        ]
    chosen, unshared = in_common(current) if scope.shared else (current, [])
    played: dict[str, list[GameScore]] = {}
    for player, kept in chosen.items():
        by_game: dict[str, list[Sample]] = defaultdict(list)
        for sample in kept:
            by_game[sample.conditions.game].append(sample)
        found = (
            _anchored_score(game, part, rubric, anchored) if anchored else _game_score(game, part, rubric)
            for game, part in by_game.items()
        )
        if games := [scored for scored in found if scored.scores]:
            played[player] = games
    scored_on = {player: [sample for game in games for sample in game.samples] for player, games in played.items()}
    groups, reasons = comparable_groups(scored_on)
    players = [_player_score(player, games, groups[player], rubric) for player, games in played.items()]
    players.sort(key=lambda player: (player.group, -round(player.scores[OVERALL].mean, 6)))
    return Scoreboard(rubric, players, [*notes, *unshared, *_remarks(players, rubric), *reasons])


def _game_score(game: str, samples: Sequence[Sample], rubric: Rubric) -> GameScore:
    measures = rubric.measures(game)
    scenes = [
        (sample, {name: term for name, measure in measures.items() if (term := _term(sample, name, measure)).values})
        for sample in samples
    ]
    metrics = {name: _over_scenes([(s, terms[name]) for s, terms in scenes if name in terms]) for name in measures}
    parts = {
        ability: weighted_mean((metrics[name], m.weight) for name, m in measures.items() if m.ability == ability)
        for ability in rubric.abilities
    }
    sums = _with_overall(parts, rubric)
    return GameScore(game, {name: estimate(terms) for name, terms in sums.items()}, scenes, sums)


def _anchored_score(game: str, samples: Sequence[Sample], rubric: Rubric, anchored: AnchoredScenes) -> GameScore:
    scenes = [(sample, anchored.terms(sample)) for sample in samples]
    fed = [(anchored.scene_of(sample).metrics[name], term) for sample, terms in scenes for name, term in terms.items()]
    sums = over_metrics(fed, rubric)
    return GameScore(game, {name: estimate(terms) for name, terms in sums.items()}, scenes, sums)


def over_metrics(fed: Sequence[tuple[Feed, Term]], rubric: Rubric) -> dict[str, WeightedSum]:
    """One game's scores, from the metrics of its scenes."""
    parts = {
        ability: weighted_mean(({term: 1.0}, feed.weight) for feed, term in fed if feed.ability == ability)
        for ability in rubric.abilities
    }
    return _with_overall(parts, rubric)


def _term(sample: Sample, metric: str, measure: Measure) -> Term:
    """A forfeit scores the worst throughout, or giving up early would keep an army whole."""
    values = []
    for seen, rate in sample.rates(metric, measure):
        value = 0.0 if seen.forfeited and metric != "GA" else measure.scaled(rate)
        if value is not None:
            values.append(MatchValue(seen.match_id, seen.seed, value))
    return Term(sample.conditions.game, metric, tuple(values))


def _over_scenes(terms: Sequence[tuple[Sample, Term]]) -> WeightedSum:
    """Scenes weigh alike, and so do the opponents within a scene, however often each was played."""
    by_scene: dict[str, list[Term]] = defaultdict(list)
    for sample, term in terms:
        by_scene[sample.conditions.title].append(term)
    return weighted_mean((weighted_mean(({term: 1.0}, 1) for term in part), 1) for part in by_scene.values())


def _player_score(player: str, games: list[GameScore], group: int, rubric: Rubric) -> PlayerScore:
    coverage = 0.0
    for ability, share in rubric.shares(rubric.abilities).items():
        if expected := rubric.families_feeding(ability):
            fed = {rubric.family(game.game) for game in games if ability in game.sums}
            coverage += share * len(fed & expected) / len(expected)
    sums = over_games({game.game: game.sums for game in games}, rubric)
    return PlayerScore(player, {name: estimate(b) for name, b in sums.items()}, games, coverage, group, sums)


def over_games(games: Mapping[str, Mapping[str, WeightedSum]], rubric: Rubric) -> dict[str, WeightedSum]:
    """A player's scores, from those in each game. The variants of a game weigh as one."""
    families: dict[str, list[Mapping[str, WeightedSum]]] = defaultdict(list)
    for game, sums in games.items():
        families[rubric.family(game)].append(sums)
    parts = {}
    for ability in rubric.abilities:
        fed = (weighted_mean((sums.get(ability, {}), 1) for sums in members) for members in families.values())
        parts[ability] = weighted_mean((terms, 1) for terms in fed)
    return _with_overall(parts, rubric)


def _with_overall(abilities: Mapping[str, WeightedSum], rubric: Rubric) -> dict[str, WeightedSum]:
    whole = weighted_mean((abilities[ability], share) for ability, share in rubric.shares(abilities).items())
    return {name: terms for name, terms in {**abilities, OVERALL: whole}.items() if terms}


def _remarks(players: Sequence[PlayerScore], rubric: Rubric) -> Iterator[str]:
    games = [game for player in players for game in player.games]
    if not rubric.scenes and (unlisted := {game.game for game in games} - rubric.games.keys()):
        scored = " and ".join(_IN_WORDS.get(metric, metric) for metric in rubric.every_game)
        yield (
            f"{listed(unlisted)}: no entry in the rubric {rubric.name}, so only {scored} are scored. "
            "On that scale, random play does not score 0."
        )
    if full := {f"{game.game}.{metric}" for game in games for metric in _off_the_scale(game, rubric)}:
        yield f"In most matches of some player, {listed(full)} passed the better bound, where more counts no further."
    absent = {
        f"{game.game}.{metric}"
        for game in games
        for metric in rubric.measures(game.game)
        if not any(metric in seen.values for sample in game.samples for seen in sample.observations)
    }
    if absent:
        yield f"The rubric names metrics that the saved matches do not have: {listed(absent)}. Check their spelling."


def _off_the_scale(game: GameScore, rubric: Rubric) -> Iterator[str]:
    for metric, measure in rubric.measures(game.game).items():
        rates = [rate for sample in game.samples for _, rate in sample.rates(metric, measure) if rate is not None]
        beyond = [rate for rate in rates if measure.scaled(rate) == 1 and rate not in measure.bounds]
        if len(beyond) > len(rates) / 2:
            yield metric

"""Checks that ratings and ability scores put bot, bot-noise30, bot-noise60 and random in order.

Each plays the scenes of lite-v1 on seeds that neither the suites nor the bounds use. `--write-scale FILE` also saves
the ratings as a scale.
"""

import argparse
import itertools
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from agent_eval.intervals import Interval
from agent_eval.ratings.leaderboards import Rating, rate
from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import pool_summaries
from agent_eval.ratings.scale import GameScale, Scale
from agent_eval.records.trajectory import Summary
from agent_eval.scores.rubric import OVERALL
from agent_eval.scores.scoreboard import score
from octathlon.cli.console import show_table
from octathlon.reports.tables import Cell, DataTable
from octathlon.tasks.suites import Suite, load_rubric
from utils.scripted_play import LADDER, means, show
from utils.suite_ladder import games_of, play_ladder

FIRST_SEED = 200_000
MATCHES, FEWER = 200, {"civ": 20}
AHEAD_ALONE = 0.9
"""In a one-seat game, the share of matches in which `bot` must outscore `random` on the same seed."""

Gap = Callable[[str, str], tuple[float, float]]
"""How far the first player is above the second, and the margin of that at 95%."""


def pooled(name: str, summaries: Sequence[Summary]) -> Pool:
    whole = Pool(name, None)
    for pool in pool_summaries(summaries)[0]:
        whole.matches += pool.matches
        whole.builds |= pool.builds
        whole.scripts |= pool.scripts
    return whole


def ratings_above(pool: Pool, base: str) -> dict[str, Rating]:
    """With one player held at 0, each other's interval is that of its gap to it."""
    games = {game: GameScale(version=v, engine=engine, matches=0, ratings={}) for game, v, engine in pool.builds}
    (board,), _ = rate([pool], scale=Scale(name=base, games=games, overall={base: 0}))
    return {rating.player: rating for rating in board.ratings}


def rating_gap(pool: Pool) -> Gap:
    def gap(upper: str, lower: str) -> tuple[float, float]:
        rating = ratings_above(pool, lower)[upper]
        return rating.elo, rating.high - rating.elo

    return gap


def score_gap(scores: dict[str, Interval]) -> Gap:
    """Taken as independent, which errs on the wide side where seeds are shared."""
    margins = {player: max(found.high - found.mean, found.mean - found.low) for player, found in scores.items()}
    return lambda upper, lower: (scores[upper].mean - scores[lower].mean, math.hypot(margins[upper], margins[lower]))


def verdict(gap: Gap) -> tuple[str, bool]:
    """A sign for each pair of neighbours, and whether the ladder holds."""

    def sign(upper: str, lower: str) -> str:
        size, margin = gap(upper, lower)
        if abs(size) <= margin:
            return "="
        return ">" if size > 0 else "<"

    signs = list(itertools.starmap(sign, itertools.pairwise(LADDER)))
    return " ".join(signs), sign(LADDER[0], LADDER[-1]) == ">" and "<" not in signs


@dataclass(frozen=True)
class Standing:
    """The ladder in one game, or in all."""

    title: str
    matches_each: int
    ratings: dict[str, int]
    rating_order: str
    abilities: dict[str, Mapping[str, Interval]]
    score_order: str
    holds: bool

    @property
    def scores(self) -> list[float]:
        return [self.abilities[player][OVERALL].mean for player in LADDER]

    def row(self) -> list[Cell]:
        by_rating: list[Cell] = [*self.ratings.values(), self.rating_order]
        by_score = [*(f"{mean:.1f}" for mean in self.scores), self.score_order]
        return [self.title, self.matches_each, *by_rating, *by_score, "yes" if self.holds else "NO"]


def standing(title: str, summaries: Sequence[Summary]) -> Standing:
    pool = pooled(title, summaries)
    ratings = ratings_above(pool, LADDER[-1])
    players = {scored.player: scored for scored in score(summaries, load_rubric()).players}
    rating_order, by_rating = verdict(rating_gap(pool))
    score_order, by_score = verdict(score_gap({player: players[player].scores[OVERALL] for player in LADDER}))
    return Standing(
        title=title,
        matches_each=min(scored.matches for scored in players.values()),
        ratings={player: round(ratings[player].elo) for player in LADDER},
        rating_order=rating_order,
        abilities={player: players[player].scores for player in LADDER},
        score_order=score_order,
        holds=by_rating and by_score,
    )


def ahead_alone(summaries: Sequence[Summary]) -> bool:
    """Prints each player's metrics in a one-seat game, and checks `bot` against `random` seed by seed."""
    game, scores = summaries[0].game, {}
    for player in LADDER:
        own = {(s.scene, s.seed): s.seats[0] for s in summaries if s.seats[0].entrant.label.split("@")[0] == player}
        scores[player] = {start: seat.score for start, seat in own.items()}
        show(f"{game}, {player}", means([{**seat.metrics, "forms": seat.usage.decisions} for seat in own.values()]))
    ahead = [points > scores["random"][start] for start, points in scores["bot"].items()]
    print(f"{game}: bot outscores random in {sum(ahead)} of {len(ahead)}\n", flush=True)
    return sum(ahead) >= AHEAD_ALONE * len(ahead)


def show_tables(by_game: Sequence[Standing], overall: Standing) -> None:
    columns = ["Game", "Matches each", *(f"Elo {player}" for player in LADDER), "Order", *LADDER, "Order", "Holds"]
    rows = [found.row() for found in (*by_game, overall)]
    note = "Between neighbours, > is significant at 95% and = is a tie."
    show_table(DataTable("The ladder by rating and by score", columns, rows, [note]), "markdown")
    abilities = [
        [player, *(f"{found.mean:.1f} ({found.low:.0f} to {found.high:.0f})" for found in own.values())]
        for player, own in overall.abilities.items()
    ]
    show_table(DataTable("Abilities", ["Player", *overall.abilities[LADDER[0]]], abilities), "markdown")


def write_scale(path: Path, games: dict[str, GameScale], overall: Standing) -> None:
    """Where a game's version has been raised, the ratings that the file held stay, for the earlier matches."""
    earlier = Scale.load(path) if path.exists() else None
    if earlier and all(games[name].version == entry.version for name, entry in earlier.games.items()):
        earlier = earlier.earlier
    scale = Scale(name=path.stem, games=games, overall=overall.ratings, earlier=earlier)
    text = yaml.safe_dump(scale.model_dump(exclude_none=True), sort_keys=False, default_flow_style=None)
    path.write_text(f"# Written by benchmarks/scoring/ability_ladder.py.\n{text}", encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=[])
    parser.add_argument("--matches", nargs="+", default=[], metavar="GAME=N", help=f"default: {MATCHES}; {FEWER}")
    parser.add_argument("--cache", type=Path, help="keep the summaries here, to resume")
    parser.add_argument("--write-scale", type=Path, metavar="FILE")
    args = parser.parse_args()
    counts = FEWER | {game: int(count) for game, count in (pair.split("=") for pair in args.matches)}
    suite = Suite.named("lite-v1")
    everything, by_game, scales, met = [], [], {}, True
    for game in games_of(suite, args.games):
        played = play_ladder(suite, game, counts.get(game, MATCHES), FIRST_SEED, args.cache)
        first = played[0]
        found = standing(f"{game} (simulator)" if first.simulated else game, played)
        scales[game] = GameScale(
            version=first.game_version, engine=first.engine, matches=len(played), ratings=found.ratings
        )
        if len(first.seats) == 1:
            met &= ahead_alone(played)
        by_game.append(found)
        everything += played
    overall = standing(OVERALL, everything)
    show_tables(by_game, overall)
    if args.write_scale:
        write_scale(args.write_scale, scales, overall)
    in_order = all(upper > lower for upper, lower in itertools.pairwise(overall.scores))
    return int(not (met and in_order and all(found.holds for found in (*by_game, overall))))


if __name__ == "__main__":
    sys.exit(main())

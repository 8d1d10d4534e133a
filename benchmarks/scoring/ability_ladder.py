"""Checks that ratings and ability scores put the scripted players in order, in each game of a suite and overall.

By default each plays the suite as a user would. `--matches` plays more seeds, and `--write-scale` saves the ratings.
"""

import argparse
import itertools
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
from agent_eval.scores.rubric import OVERALL, Rubric
from agent_eval.scores.scoreboard import PlayerScore, score
from agent_eval.scores.weighted_sums import difference
from games.players import EXPERT
from octathlon.cli.console import show_table
from octathlon.paths import shipped_configs
from octathlon.reports.tables import Cell, DataTable
from octathlon.tasks.suites import Suite, load_rubric
from utils.scripted_play import LADDER
from utils.suite_ladder import SuitePlay, games_of

LINK = "bot-noise60"
"""For a scale everyone also meets this player, since `random` takes next to nothing from `bot`."""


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


def order(players: Sequence[str], gap: Callable[[str, str], Interval]) -> str:
    """A sign for each pair of neighbours."""
    gaps = itertools.starmap(gap, itertools.pairwise(players))
    return " ".join(">" if found.low > 0 else "<" if found.high < 0 else "=" for found in gaps)


@dataclass(frozen=True)
class Standing:
    """The players in one game, or in all, strongest first."""

    title: str
    scores: Mapping[str, PlayerScore]
    pool: Pool

    @property
    def ratings(self) -> dict[str, int]:
        found = ratings_above(self.pool, LADDER[-1])
        return {player: round(found[player].elo) for player in dict.fromkeys([*self.scores, *sorted(found)])}

    @property
    def score_order(self) -> str:
        sums = {player: scored.sums[OVERALL] for player, scored in self.scores.items()}
        return order(list(sums), lambda upper, lower: difference(sums[upper], sums[lower])[0])

    @property
    def rating_order(self) -> str:
        def gap(upper: str, lower: str) -> Interval:
            rating = ratings_above(self.pool, lower)[upper]
            return Interval(rating.elo, rating.low, rating.high)

        return order(list(self.scores), gap)

    def row(self) -> list[Cell]:
        means = [f"{scored.scores[OVERALL].mean:z.0f}" for scored in self.scores.values()]
        matches = max(scored.matches for scored in self.scores.values())
        return [self.title, matches, *means, self.score_order, *map(self.ratings.get, self.scores), self.rating_order]


def standing(title: str, summaries: Sequence[Summary], rubric: Rubric, players: Sequence[str]) -> Standing:
    scored = {one.player: one for one in score(summaries, rubric).players}
    return Standing(title, {player: scored[player] for player in players}, pooled(title, summaries))


def show_tables(by_game: Sequence[Standing], overall: Standing) -> None:
    columns = ["Game", "Matches each", *overall.scores, "Order", *(f"Elo {name}" for name in overall.scores), "Order"]
    note = "Between neighbours, > is significant at 95% and = is a tie."
    show_table(
        DataTable("By score and by rating", columns, [one.row() for one in (*by_game, overall)], [note]), "markdown"
    )
    abilities: list[list[Cell]] = [
        [player, *(f"{found.mean:z.0f} ± {found.high - found.mean:.0f}" for found in scored.scores.values())]
        for player, scored in overall.scores.items()
    ]
    show_table(DataTable("Abilities", ["Player", *overall.scores["bot"].scores], abilities), "markdown")


def write_scale(path: Path, games: dict[str, GameScale], overall: Standing) -> None:
    """Where a game's version has been raised, the ratings that the file held stay for the versions that they cover.

    If only some games were played, the others and the overall ratings stay too.
    """
    earlier, ratings = Scale.load(path) if path.exists() else None, overall.ratings
    if earlier and earlier.games.keys() - games.keys():
        games, ratings = {**earlier.games, **games}, {name: round(elo) for name, elo in earlier.overall.items()}
    if earlier and all(games[name].version == entry.version for name, entry in earlier.games.items()):
        earlier = earlier.earlier
    if earlier:
        games = games | {name: entry for name, entry in earlier.games.items() if games[name].version == entry.version}
    scale = Scale(name=path.stem, games=games, overall=ratings, earlier=earlier)
    text = yaml.safe_dump(scale.model_dump(exclude_none=True), sort_keys=False, default_flow_style=None)
    path.write_text(f"# Written by benchmarks/scoring/ability_ladder.py.\n{text}", encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="standard-v2")
    parser.add_argument("--games", nargs="+", default=[])
    parser.add_argument("--matches", nargs="+", default=[], metavar="GAME=N", help="of each player in that game")
    parser.add_argument("--cache", type=Path, help="keep the summaries here, to resume")
    parser.add_argument("--write-scale", action="store_true", help="rewrite the suite's scale")
    args = parser.parse_args()
    counts = {game: int(count) for game, count in (pair.split("=") for pair in args.matches)}
    suite, play = Suite.named(args.suite), SuitePlay(args.cache)
    rubric = load_rubric(suite.rubric)
    players = [EXPERT, *LADDER] if rubric.scenes else list(LADDER)
    if args.write_scale:
        suite = suite.model_copy(update={"opponents": tuple(dict.fromkeys([*suite.opponents, LINK]))})
    everything, by_game, scales = [], [], {}
    for game in games_of(suite, args.games):
        played = play.ladder(suite, game, counts.get(game), None, players)
        first = played[0]
        by_game.append(standing(game + " (simulator)" * first.simulated, played, rubric, players))
        scales[game] = GameScale(
            version=first.game_version, engine=first.engine, matches=len(played), ratings=by_game[-1].ratings
        )
        everything += played
    overall = standing(OVERALL, everything, rubric, players)
    show_tables(by_game, overall)
    if args.write_scale:
        write_scale(shipped_configs() / f"scales/{suite.scale}.yaml", scales, overall)
    return int(any(set(found.score_order.split()) != {">"} for found in (*by_game, overall)))


if __name__ == "__main__":
    sys.exit(main())

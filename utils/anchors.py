"""Measures the anchors of a rubric's scenes, and writes them into its file.

Scripted players play each scene on seeds that no suite uses. Scenes that have anchors for today's version of their
game are left as they are, unless `--games` names them.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, pstdev
from typing import TypeVar

import yaml

import games
from agent_eval.scores.anchored_terms import metric_in, position_of
from agent_eval.scores.anchors import Anchor, ScoredScene
from agent_eval.scores.measurements import Observation, observation
from agent_eval.scores.rubric import Rubric
from octathlon.paths import shipped_configs
from octathlon.tasks.suites import Suite, SuiteScene
from utils.suite_ladder import SuitePlay

FIRST_SEED = 300_000
DEFAULT_SEEDS = 100
MIDDLING = "bot-noise30"
PLAYERS = ("random", MIDDLING, "bot", "expert")
_DIGITS = 4
_HEADER = (
    "# The second edition; see docs/scores.md. `python -m utils.anchors` measures the anchors and rewrites this file.\n"
)

K = TypeVar("K")
Played = Mapping[str, Sequence[Observation]]
"""By player."""


def suite_of(scene: ScoredScene, seeds: int) -> Suite:
    table = {"among": scene.opponent} if scene.one_seat and scene.opponent else {}
    played = SuiteScene(game=scene.game, settings=scene.settings, seeds=seeds, latency=scene.latency, **table)
    return Suite(name="anchors", opponents=(scene.opponent or "bot",), scenes=(played,))


def observed(play: SuitePlay, suite: Suite, player: str) -> list[Observation]:
    played = play.scene(suite, suite.scenes[0], player, FIRST_SEED)
    held = ((summary, [number for number, seat in enumerate(summary.seats) if seat.evaluated]) for summary in played)
    return [observation(summary, seats) for summary, seats in held if seats]


def anchor_for(metric: str, played: Played, one_seat: bool) -> Anchor:
    held = {position_of(seen) for seen in played["bot"] if metric_in(seen, metric) is not None}
    by_player = {
        player: [(seen.seed, position_of(seen), metric_in(seen, metric) or 0.0) for seen in own]
        for player, own in played.items()
    }
    rows = {player: [row for row in own if not one_seat or row[1] in held] for player, own in by_player.items()}
    usual = _means((position, value) for _, position, value in rows["bot"]) if one_seat else {}
    means = {player: fmean(value for _, _, value in own) for player, own in rows.items()}
    anchor = Anchor(
        **{player: round(means[player], _DIGITS) for player in ("random", "bot", "expert")},
        worst=round(min(value for own in rows.values() for _, _, value in own), _DIGITS),
        spread=1,
        by_position={position: round(mean, _DIGITS) for position, mean in sorted(usual.items())},
        defined=round(len(rows["bot"]) / len(played["bot"]), 2),
        shared_luck=_shared_luck(rows, usual) if one_seat else 0,
    )
    of_bot = {seed: value for seed, _, value in rows["bot"]}
    spreads = [
        pstdev(_means((s, anchor.without_luck(v, position, of_bot.get(s))) for s, position, v in rows[player]).values())
        for player in (MIDDLING, "expert")
    ]
    return anchor.model_copy(update={"spread": round(fmean(spread**2 for spread in spreads) ** 0.5, _DIGITS)})


def _shared_luck(rows: Mapping[str, Sequence[tuple[int, str, float]]], usual: Mapping[str, float]) -> float:
    """The slope of the others' results on `bot`'s, within a position."""
    luck = {seed: value - usual[position] for seed, position, value in rows["bot"]}
    together = apart = 0.0
    for player in (MIDDLING, "expert"):
        own = _means((position, value) for _, position, value in rows[player])
        together += sum((value - own[position]) * luck[seed] for seed, position, value in rows[player])
        apart += sum(luck[seed] ** 2 for seed, _, _ in rows[player])
    return round(min(1.0, max(0.0, together / apart)), 2) if apart else 0.0


def _means(pairs: Iterable[tuple[K, float]]) -> dict[K, float]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return {key: fmean(values) for key, values in groups.items()}


def measured(scene: ScoredScene, seeds: int, play: SuitePlay) -> ScoredScene:
    played = {player: observed(play, suite_of(scene, seeds), player) for player in PLAYERS}
    metrics = {
        name: feed.model_copy(update={"anchor": anchor_for(name, played, scene.one_seat)})
        for name, feed in scene.metrics.items()
    }
    return scene.model_copy(update={"metrics": metrics, "seeds": seeds, "version": games.load(scene.game).version})


def write_rubric(rubric: Rubric, path: Path) -> None:
    data = rubric.model_dump(mode="json", exclude_defaults=True)
    path.write_text(
        _HEADER + yaml.safe_dump(data, sort_keys=False, default_flow_style=None, width=120), encoding="utf-8"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rubric", nargs="?", type=Path, default=shipped_configs() / "rubrics/v2.yaml")
    parser.add_argument("--games", nargs="+", default=[])
    parser.add_argument("--seeds", type=int, help=f"default: as before, or {DEFAULT_SEEDS}")
    parser.add_argument("--cache", type=Path, help="keep the summaries here, to resume")
    args = parser.parse_args()
    rubric, play = Rubric.load(args.rubric), SuitePlay(args.cache)
    for number, scene in enumerate(rubric.scenes):
        stale = scene.version != games.load(scene.game).version or not all(f.anchor for f in scene.metrics.values())
        if scene.game in args.games or (stale and not args.games):
            scenes = list(rubric.scenes)
            scenes[number] = measured(scene, args.seeds or scene.seeds or DEFAULT_SEEDS, play)
            rubric = rubric.model_copy(update={"scenes": tuple(scenes)})
            write_rubric(rubric, args.rubric)
            print(scene.game, scene.settings, {name: feed.anchor for name, feed in scenes[number].metrics.items()})


if __name__ == "__main__":
    main()

"""Derives the bounds in configs/abilities.yaml from scripted play: python -m utils.calibrate [--write]

It also shows each metric's mean on the ladder, from which a metric that rewards worse play can be seen.
"""

import argparse
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from agent_eval.records.conditions import player_names
from agent_eval.scores.measurements import Sample, finite_mean, samples_by_player
from agent_eval.scores.rubric import Measure, Rubric
from octathlon.cli.console import show_table
from octathlon.paths import shipped_configs
from octathlon.reports.tables import Cell, DataTable
from octathlon.tasks.suites import Suite
from utils.scripted_play import LADDER
from utils.suite_ladder import SuitePlay, games_of

FIRST_SEED = 100_000
MATCHES, FEWER = 60, {"civ": 6}
TAIL = 2.5
"""The percentage of matches at either end that the bounds need not hold."""
HEADROOM = 0.25
"""Added beyond the better end, as a share of the range, for players stronger than ours."""


def bounds_for(values: Sequence[float], measure: Measure) -> tuple[float, float]:
    """The middle of the values, with headroom, rounded outwards and kept within what the metric can be."""
    low, high = map(float, np.percentile(values, [TAIL, 100 - TAIL]))
    if low == high:
        raise ValueError("scripted play gives it one value only, so leave it out")
    room = HEADROOM * (high - low)
    low, high = (low, high + room) if measure.better == "higher" else (low - room, high)
    step = 10.0 ** (math.floor(math.log10(high - low)) - 1)
    low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    least, most = measure.limits
    return round(low if least is None else max(low, least), 9), round(high if most is None else min(high, most), 9)


def with_bounds(text: str, game: str, metric: str, bounds: tuple[float, float]) -> str:
    """The file's text with one pair of bounds changed, so that its comments stay."""
    pattern = rf"(?ms)(^  {game}:\n.*?^      {metric}: [^\n]*?bounds: )\[[^\]]*\]"
    return re.sub(pattern, rf"\g<1>[{bounds[0]:g}, {bounds[1]:g}]", text, count=1)


def rates(samples: Mapping[str, Sequence[Sample]], metric: str, measure: Measure) -> list[float]:
    """The metric in each match of each player."""
    every = (sample for own in samples.values() for sample in own)
    return [rate for sample in every for _, rate in sample.rates(metric, measure) if rate is not None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=[])
    parser.add_argument("--matches", type=int, help=f"per player and game (default: {MATCHES}; {FEWER})")
    parser.add_argument("--cache", type=Path, help="keep the summaries here, to resume")
    parser.add_argument("--write", action="store_true", help="put the bounds into abilities.yaml")
    args = parser.parse_args()
    path, suite = shipped_configs() / "abilities.yaml", Suite.named("full-v1")
    rubric, play = Rubric.load(path), SuitePlay(args.cache)
    for game in games_of(suite, args.games):
        summaries = play.ladder(suite, game, args.matches or FEWER.get(game, MATCHES), FIRST_SEED)
        samples = samples_by_player(summaries, player_names(s.entrant for m in summaries for s in m.seats)[0])
        rows = []
        for metric in samples["bot"][0].observations[0].values:
            means = (finite_mean(sample.mean(metric) for sample in samples[player]) for player in LADDER)
            row: list[Cell] = [metric, *(None if mean is None else f"{mean:.3g}" for mean in means), None]
            if measure := rubric.of(game).metrics.get(metric):
                try:
                    bounds = bounds_for(rates(samples, metric, measure), measure)
                except ValueError as error:
                    row[-1] = str(error)
                else:
                    row[-1] = "{:g} to {:g}".format(*bounds)
                    if args.write:
                        text = with_bounds(path.read_text(encoding="utf-8"), game, metric, bounds)
                        path.write_text(text, encoding="utf-8")
            rows.append(row)
        show_table(DataTable(f"{game}, {len(summaries)} matches", ["Metric", *LADDER, "Bounds"], rows))


if __name__ == "__main__":
    main()

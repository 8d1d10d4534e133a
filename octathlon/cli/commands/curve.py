"""`octathlon curve`: how models with memory did over their series of matches."""

import argparse
import math
from collections.abc import Sequence

import games
from agent_eval.intervals import Interval
from agent_eval.ratings.learning import Curve, curves
from agent_eval.records.files import finished_matches
from games import InputError
from octathlon.cli.console import warn
from octathlon.reports.tables import Cell, DataTable


def run(args: argparse.Namespace) -> int:
    summaries, notes = finished_matches(args.sources)
    game = games.load(args.game).name if args.game else None
    if not (found := curves(summary for summary in summaries if game in (None, summary.game))):
        raise InputError(f"no player there{f' in {game}' if game else ''} has memory. Play with `octathlon learn`.")
    for note in notes:
        warn(note)
    show_curves(found, args.format)
    return 0


def show_curves(found: Sequence[Curve], style: str = "text") -> None:
    for curve in found:
        match = curve.example
        against = f" against {', '.join(curve.opponents)}" if curve.opponents else ""
        title = f"{match.game}{' (simulator)' * match.simulated}, {match.scene}: {curve.player}{against}"
        rows: list[list[Cell]] = [
            [f"{block.first} to {block.last}", *_cells(curve, block.with_memory), *_cells(curve, block.without)]
            for block in curve.blocks
        ]
        columns = ["Matches", "With memory", "95%", "Without", "95%"]
        measure = "mean score" if curve.by_score else "points"
        DataTable(f"{title}; {measure} over {curve.series} series", columns, rows, [_gain(curve), *curve.notes]).show(
            style
        )


def _gain(curve: Curve) -> str:
    if curve.gain is None:
        return "To compare, play the same model and opponents without memory, as `octathlon learn` does."
    mean, interval = _cells(curve, curve.gain, "+")
    verdict = "helps" if curve.gain.low > 0 else "hurts" if curve.gain.high < 0 else "makes no clear difference"
    return f"Memory {verdict}: {mean} in the later half (95%: {interval})."


def _cells(curve: Curve, found: Interval | None, sign: str = "") -> list[str]:
    if found is None:
        return ["-", "-"]
    mean, low, high = (format(figure, f"{sign}.1f" if curve.by_score else f"{sign}.0%") for figure in found)
    return [mean, f"{low} to {high}" if math.isfinite(found.low) else "unknown"]

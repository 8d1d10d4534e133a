"""`octathlon compare`: which of two players is better, by paired differences over shared seeds."""

import argparse

from agent_eval.intervals import Interval
from agent_eval.ratings.comparison import Comparison, compare
from agent_eval.ratings.pools import read_pools
from games._common.wording import counted
from octathlon.cli.console import warn
from octathlon.reports.tables import DataTable


def run(args: argparse.Namespace) -> int:
    pools, notes = read_pools([args.source], args.game)
    for note in notes:
        warn(note)
    for pool in pools:
        for player in (args.first, args.second):
            if pool.game and player in pool.totals and (totals := pool.totals[player]).flagged:
                warn(f"{pool.name}: {totals.fallback_rate:.1%} of {player}'s decisions fell back to random play.")
    comparisons = compare(pools, args.first, args.second)
    if len(comparisons) == 2 and comparisons[-1].name == pools[-1].name and pools[-1].game is None:
        del comparisons[-1]  # They share only one of the games.
    rows = [
        [c.name, f"{c.ahead}-{c.seeds - c.ahead - c.behind}-{c.behind}", _lead(c.lead), _score(c.score)]
        for c in comparisons
    ]
    columns = ["Game", "Seeds +/=/-", "Lead, % (95%)", "Score gap (95%)"]
    DataTable(f"{args.first} minus {args.second}", columns, rows, [_verdict(c) for c in comparisons]).show(args.format)
    return 0


def _lead(lead: Interval) -> str:
    return "{} ({} to {})".format(*(round(100 * value) for value in lead))


def _score(score: Interval | None) -> str:
    return "-" if score is None else "{:.1f} ({:.1f} to {:.1f})".format(*score)


def _verdict(comparison: Comparison) -> str:
    finding = f"{comparison.better} is better" if comparison.better else "no clear difference"
    return f"{comparison.name}: {finding}, over {counted(comparison.seeds, 'shared seed')}."

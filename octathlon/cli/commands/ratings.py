"""`octathlon rate`, `compare` and `curve`."""

import argparse

import games
from agent_eval import finished_matches, read_pools
from agent_eval.ratings import comparison, leaderboards
from agent_eval.ratings.learning import curves
from agent_eval.ratings.pools import overall, pool_summaries
from agent_eval.ratings.scale import Scale
from agent_eval.records.trajectory import Summary
from agent_eval.social.roles import rate_by_role
from games import InputError
from octathlon.api.results import NO_BELIEFS, Results
from octathlon.cli.console import show_table, show_tables, warn
from octathlon.reports.rating_tables import comparison_table, curve_table, leaderboard_tables, write_ratings
from octathlon.reports.social_tables import persuasion_table, role_tables, seat_table
from octathlon.reports.tables import DataTable
from octathlon.tasks.suites import load_scale


def rate(args: argparse.Namespace) -> int:
    if args.csv and any(args.csv.resolve() == source.resolve() for source in args.sources):
        raise InputError(f"--csv would overwrite {args.csv}, which holds the results. Name another file.")
    scale = load_scale(args.scale) if args.scale else None
    pools, notes = read_pools(args.sources, args.game)
    for note in notes:
        warn(note)
    boards, notes = leaderboards.rate(pools, anchor=args.anchor, prior=args.prior, scale=scale)
    if not boards:
        raise InputError(" ".join(["nothing to rate.", *notes]))
    tables = [table for board in boards for table in leaderboard_tables(board, matrix=args.matrix)]
    if args.by_role or args.reference or args.persuasion:
        if not args.sources[0].is_dir():
            raise InputError("--by-role, --reference and --persuasion need saved matches. Give their folder.")
        tables += [*role_tables(rate_by_role(pools, boards) if args.by_role else []), *_social_tables(args)]
    show_tables(tables, notes, args.format)
    if args.csv:
        write_ratings(boards, args.csv)
    return 0


def _social_tables(args: argparse.Namespace) -> list[DataTable]:
    results = Results.in_folders(args.sources)
    sways = results.sways(args.game) if args.persuasion else []
    if args.persuasion and not sways:
        raise InputError(NO_BELIEFS)
    gains = results.gain_boards(args.reference, args.game) if args.reference else []
    return [*map(seat_table, gains), *(persuasion_table(*found) for found in sways)]


def compare(args: argparse.Namespace) -> int:
    pools, notes = read_pools([args.source], args.game)
    for note in notes:
        warn(note)
    for pool in pools:
        for player in (args.first, args.second):
            if pool.game and player in pool.totals and (totals := pool.totals[player]).flagged:
                warn(f"{pool.name}: {totals.fallback_rate:.1%} of {player}'s decisions fell back to random play.")
    found = comparison.compare(pools, args.first, args.second)
    show_table(comparison_table(found, args.first, args.second), args.format)
    return 0


def curve(args: argparse.Namespace) -> int:
    summaries, notes = finished_matches(args.sources)
    game = games.load(args.game).name if args.game else None
    if not (found := curves(summary for summary in summaries if game in (None, summary.game))):
        raise InputError(f"no player there{f' in {game}' if game else ''} has memory. Play with `octathlon learn`.")
    show_tables(map(curve_table, found), notes, args.format)
    return 0


def show_ratings(
    summaries: list[Summary], scale: Scale | None = None, *, overall_only: bool = False, by_role: bool = False
) -> None:
    """Print the ratings of a run that has just ended."""
    pools, notes = pool_summaries(summaries)
    whole, conflicts = overall(pools)
    if whole:
        pools = [whole] if overall_only else [*pools, whole]
    boards, gaps = leaderboards.rate(pools, scale=scale)
    show_tables((table for board in boards for table in leaderboard_tables(board)), notes + conflicts + gaps)
    show_tables(role_tables(rate_by_role(pools, boards) if by_role else []))

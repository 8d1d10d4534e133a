"""`octathlon rate`, `compare` and `curve`."""

import argparse
import contextlib
from collections.abc import Iterator
from pathlib import Path

import games
from agent_eval import finished_matches, read_pools
from agent_eval.ratings import comparison, leaderboards
from agent_eval.ratings.learning import curves
from agent_eval.ratings.pools import overall, pool_summaries
from agent_eval.ratings.scale import Scale
from agent_eval.records.trajectory import Summary
from agent_eval.scores.scope import Scope
from agent_eval.social.roles import rate_by_role
from games import InputError
from games._common.settings import composed
from octathlon.api.analysis import NO_BELIEFS
from octathlon.api.results import Results
from octathlon.cli.console import show_tables, warn
from octathlon.reports.rating_tables import comparison_table, curve_table, leaderboard_tables, write_ratings
from octathlon.reports.score_tables import difference_table, pair_table, rank_table
from octathlon.reports.social_tables import persuasion_table, role_tables, seat_table
from octathlon.reports.tables import DataTable
from octathlon.tasks.suites import load_scale, rubric_for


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
    speakers = results.analysis.speaker_effects(args.game) if args.persuasion else []
    if args.persuasion and not speakers:
        raise InputError(NO_BELIEFS)
    gains = results.analysis.gain_boards(args.reference, args.game) if args.reference else []
    return [*map(seat_table, gains), *(persuasion_table(*found) for found in speakers)]


def compare(args: argparse.Namespace) -> int:
    if args.all:
        return _compare_all(args)
    if len(args.sources) < 3 or args.players:
        raise InputError("compare needs a folder and two players, as in: compare output A B. For more, use --all.")
    sources, (first, second) = list(map(Path, args.sources[:-2])), map(composed, args.sources[-2:])
    if not all(source.is_dir() for source in sources):
        pools, notes = read_pools(sources, args.game)
        gaps = []
    else:
        results = Results.in_folders(sources)
        pools, notes = results.analysis.pools(args.game, args.suite)
        notes = results.notes + notes
        gaps = list(_score_gaps(results, first, second, args))
    for pool in pools:
        for player in (first, second):
            if pool.game and player in pool.totals and (totals := pool.totals[player]).flagged:
                share = f"{totals.fallback_rate:.1%}"
                notes.append(f"{pool.name}: {share} of {player}'s decisions fell back to random play.")
    for note in notes:
        warn(note)
    show_tables([comparison_table(comparison.compare(pools, first, second), first, second), *gaps], style=args.format)
    return 0


def _score_gaps(results: Results, first: str, second: str, args: argparse.Namespace) -> Iterator[DataTable]:
    """One that was only an opponent has no scores, and two that only met others share no match."""
    rubric = rubric_for(args.abilities, args.suite, results.summaries)
    scope = Scope([args.game] if args.game else [], [first, second], shared=True)
    with contextlib.suppress(InputError):
        yield difference_table(results.analysis.comparable(rubric, args.suite, scope)[0], first, second)


def _compare_all(args: argparse.Namespace) -> int:
    results = Results.in_folders(list(map(Path, args.sources)))
    scope = Scope([args.game] if args.game else [], args.players, shared=True)
    board, notes = results.analysis.comparable(args.abilities, args.suite, scope)
    show_tables([rank_table(board), pair_table(board)], [*results.notes, *notes, *board.notes], args.format)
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

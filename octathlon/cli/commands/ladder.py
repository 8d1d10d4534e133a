"""`octathlon ladder`: place a player among the scripted ones in as few matches as will do."""

import argparse
from collections.abc import Sequence
from statistics import fmean

from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.pools import pool_summaries
from agent_eval.ratings.scale import Scale
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Summary
from games import InputError
from games._common.wording import dollars
from octathlon.api.experiment import Experiment
from octathlon.api.ladder import play_climbs, read_climbs
from octathlon.cli import playing
from octathlon.cli.console import say, show_notice, show_table
from octathlon.cli.interrupts import complete
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.reports.rating_tables import fallback_flag, interval_text
from octathlon.reports.tables import Cell, DataTable
from octathlon.store.folder import Store
from octathlon.tasks.ladder import Climb, Rung
from octathlon.tasks.lineups import named_games, player_spec, with_variants
from octathlon.tasks.suites import Suite, load_scale
from octathlon.tasks.task import require_known, settings_for

_TYPICAL_SEEDS = 20
"""What a rung takes on average for a player who wins 40% or 60%."""


def ladder(args: argparse.Namespace) -> int:
    if args.wandb or args.weave:
        raise InputError("a ladder is many short runs, so it sends nothing to Weights & Biases. Leave that option out.")
    suite = Suite.named(args.suite)
    climbs = _climbs(args, suite)
    scale_name = args.scale or suite.scale
    scale = load_scale(scale_name) if scale_name else None
    store = Store(args.output or DEFAULT_OUTPUT)
    read_climbs(climbs, store, show_notice)
    if args.dry_run:
        return _estimate(climbs, args)
    options = playing.run_options(args)
    with playing.terminal([task for climb in climbs for rung in climb.rungs for task in rung.tasks]) as listener:
        report = complete(play_climbs(climbs, store, options, listener))
    _show(climbs, scale, args)
    status = playing.conclude(Experiment(report.plan.tasks, store), report)
    if all(climb.over for climb in climbs):
        return status
    say("The ladder is not finished. It plans only a few seeds ahead, so it may need more than is counted above.")
    return 1


def _climbs(args: argparse.Namespace, suite: Suite) -> list[Climb]:
    chosen, overrides = named_games(args.games), playing.overrides_given(args)
    require_known(overrides.settings, chosen)
    climbs = []
    for game in chosen:
        players = (player_spec(given, game) for given in with_variants(args.players))
        distinct = {who.key: who.without_model() if args.no_llm else who for who in players}
        climbs += [Climb(who, game, suite, overrides) for who in distinct.values()]
    return climbs


def _estimate(climbs: Sequence[Climb], args: argparse.Namespace) -> int:
    ahead = [rung for climb in climbs if not climb.over for rung in climb.rungs[len(climb.passed) :] if not rung.over]
    tasks = [task for rung in ahead for task in rung.of_seeds(max(_TYPICAL_SEEDS, rung.seeds_asked))]
    playing.play(playing.experiment(tasks, args), args)
    say(
        f"That is for climbing every rung left, at {_TYPICAL_SEEDS} seeds each. A lopsided rung takes 5, an even one "
        "may run to the cap (--matches), and the climb ends at the first that is not passed."
    )
    return 0


def _show(climbs: Sequence[Climb], scale: Scale | None, args: argparse.Namespace) -> None:
    rows: list[list[Cell]] = []
    notes = []
    for climb in climbs:
        game = climb.game.name + " (simulator)" * climb.rungs[0].task.table.simulated
        steps = [_rung_row(rung) for rung in climb.reached]
        columns = ["Rung", "Verdict", "Seeds", "Matches", "Points", "Cost"]
        show_table(DataTable(f"{game}: {climb.player.label}", columns, steps, text_columns=2))
        rating, remarks = _rating(climb, scale)
        if rating[0] != "-" and settings_for(climb.game, playing.settings_given(args.set)):
            remarks.append(f"{climb.game.name}: --set changes the scene, so other labs' ratings are not comparable.")
        totals = _totals(climb.summaries(harder=True), climb.rungs[0].player)
        highest = (climb.passed[-1].name if climb.passed else "none") + " so far" * (not climb.over)
        label = climb.player.label + " *" * totals.flagged
        rows.append([game, label, highest, *rating, totals.matches, dollars(totals.cost_usd)])
        notes += remarks + ([fallback_flag(climb.player.label, totals)] if totals.flagged else [])
    columns = ["Game", "Player", "Passed", "Elo", "95%", "Matches", "Cost"]
    title = f"Ladder, with ratings on the scale {scale.name}" if scale else "Ladder"
    show_table(DataTable(title, columns, rows, list(dict.fromkeys(notes)), text_columns=3))


def _rung_row(rung: Rung) -> list[Cell]:
    verdict = "itself" if rung.against_itself else rung.finding.verdict if rung.over else "unfinished"
    totals = _totals(rung.summaries, rung.player)
    points = f"{fmean(rung.points):.0%}" if rung.points else "-"
    return [rung.name, verdict, len(rung.points), totals.matches, points, dollars(totals.cost_usd)]


def _totals(summaries: Sequence[Summary], player: str) -> Totals:
    total = Totals()
    for summary in summaries:
        if seats := [number for number, seat in enumerate(summary.seats) if seat.entrant.key == player]:
            total.count(summary, seats)
    return total


def _rating(climb: Climb, scale: Scale | None) -> tuple[list[Cell], list[str]]:
    """The Elo and its interval, and what a reader should know about them."""
    name, label = climb.game.name, climb.player.label
    pools, _ = pool_summaries(climb.summaries(harder=False))
    if scale is None or not pools:
        return ["-", "-"], [f"{name}: no rating, since there is no {'result yet' if scale else 'scale'}."]
    boards, _ = rate(pools, scale=scale)
    for board in boards:
        for found in board.ratings:
            if board.scale and found.player == label:
                return [round(found.elo), interval_text(found, board)], [f"{name}: {note}" for note in board.notes]
    return ["-", "-"], [f"{name}: not on the scale {scale.name}, since {scale.why_not(pools[0])}."]

"""`octathlon ladder`: place a player among the scripted ones in as few matches as will do."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.pools import pool_summaries
from agent_eval.ratings.scale import Scale
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Summary
from games import InputError
from games._common.wording import dollars
from octathlon.cli import DEFAULT_OUTPUT
from octathlon.cli.commands import playing
from octathlon.cli.commands.rate import fallback_flag, interval_text
from octathlon.cli.console import say
from octathlon.paths import llm_config_folders
from octathlon.reports.tables import Cell, DataTable
from octathlon.runner.budget import Budget
from octathlon.runner.plan import Plan
from octathlon.runner.run import Outcome
from octathlon.store.folder import Store
from octathlon.tasks.files import settings_for
from octathlon.tasks.ladder import SUITE, Climb, Rung
from octathlon.tasks.players import player_named
from octathlon.tasks.suites import Suite, scale_named
from octathlon.tasks.task import Task

_TYPICAL_SEEDS = 20
"""What a rung takes on average for a player who wins 40% or 60%."""


def run(args: argparse.Namespace) -> int:
    if args.wandb or args.weave:
        raise InputError("a ladder is many short runs, so it sends nothing to Weights & Biases. Leave that option out.")
    climbs = _climbs(args)
    scale_name = args.scale or Suite.named(SUITE).scale
    scale = scale_named(scale_name) if scale_name else None
    store = Store(args.output or DEFAULT_OUTPUT)
    _read(climbs, store)
    if args.dry_run:
        return _estimate(climbs, args)
    outcome = _play(climbs, store, args)
    _show(climbs, scale, args)
    status = playing.conclude(store, outcome)
    if all(climb.over for climb in climbs):
        return status
    say("The ladder is not finished. It plans only a few seeds ahead, so it may need more than is counted above.")
    return 1


def _play(climbs: Sequence[Climb], store: Store, args: argparse.Namespace) -> Outcome:
    """Round after round, as one outcome. A climb with a stopped match sits out the rest, or each would wait on it."""
    going = list(climbs)
    set_aside: list[Task] = []
    whole: Outcome | None = None
    options = argparse.Namespace(**vars(args))
    while True:
        # Finished rungs stay in the list, so that the budget covers the whole ladder.
        asked = {climb: [r.of_seeds(r.seeds_asked) for r in climb.reached if r.most_seeds] for climb in going}
        _, outcome = playing.play_tasks([task for tasks in asked.values() for task in tasks], options)
        assert outcome is not None
        whole = _joined(whole, outcome) if whole else outcome
        _read(climbs, store)
        stopped = [c for c in going if any(outcome.plan.finished[task] < task.matches for task in asked[c])]
        going = [climb for climb in going if climb not in stopped]
        if outcome.interrupted or all(climb.over for climb in going):
            break
        for climb in stopped:
            say(f"{climb.game.name}: {climb.player.label} against {climb.reached[-1].name}: stopped; the others go on.")
            set_aside += asked[climb]
        if stopped and args.budget_usd is not None:
            options.budget_usd = max(0.0, args.budget_usd - Plan(set_aside, store).spent_usd)
    if not set_aside:
        return whole
    plan = Plan([*outcome.plan.tasks, *set_aside], store)
    return replace(whole, plan=plan, spent_usd=plan.spent_usd, stopped=_under_cap(whole.stopped, args.budget_usd))


def _joined(earlier: Outcome, later: Outcome) -> Outcome:
    return replace(
        later,
        played=earlier.played + later.played,
        stopped=earlier.stopped + later.stopped,
        lost_workers=earlier.lost_workers + later.lost_workers,
        provider_faults=earlier.provider_faults + later.provider_faults,
    )


def _under_cap(stopped: Counter[tuple[str, str]], cap: float | None) -> Counter[tuple[str, str]]:
    """Later rounds had only a part of the budget, but the user knows the whole."""
    message = Budget(cap, 0.0).exhausted().message
    return Counter((cause, message if cause == "budget" else own) for cause, own in stopped.elements())


def _climbs(args: argparse.Namespace) -> list[Climb]:
    chosen, overrides = playing.named_games(args.games), playing.overrides_given(args)
    playing.require_known(overrides.settings, chosen)
    climbs = []
    for game in chosen:
        players = (player_named(name, game, llm_config_folders()) for name in args.players)
        distinct = {who.key: who.without_model() if args.no_llm else who for who in players}
        climbs += [Climb(who, game, overrides) for who in distinct.values()]
    return climbs


def _read(climbs: Sequence[Climb], store: Store) -> None:
    store.scan()
    for climb in climbs:
        open_rungs = [rung for rung in climb.rungs if not rung.over]
        climb.read(store.summary)
        for rung in open_rungs:
            if rung.over and not all(other.over for other in climbs):
                say(f"{climb.game.name}: {climb.player.label} against {rung.name}: {rung.finding.verdict}.")


def _estimate(climbs: Sequence[Climb], args: argparse.Namespace) -> int:
    ahead = [rung for climb in climbs if not climb.over for rung in climb.rungs[len(climb.passed) :] if not rung.over]
    playing.play_tasks([rung.of_seeds(max(_TYPICAL_SEEDS, rung.seeds_asked)) for rung in ahead], args)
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
        DataTable(f"{game}: {climb.player.label}", columns, steps, text_columns=2).show()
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
    DataTable(title, columns, rows, list(dict.fromkeys(notes)), text_columns=3).show()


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

"""Plays climbs of the ladder, round after round, until each has its verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from octathlon.api.experiment import Experiment, RunOptions, RunReport
from octathlon.events import Listener, Notice
from octathlon.runner.budget import Budget
from octathlon.runner.plan import Plan
from octathlon.store.folder import Store
from octathlon.tasks.ladder import Climb
from octathlon.tasks.task import Task


async def play_climbs(climbs: Sequence[Climb], store: Store, options: RunOptions, listener: Listener) -> RunReport:
    """All rounds give one report. A climb with a stopped match sits out the rest, or each would wait on it."""
    going = list(climbs)
    set_aside: list[Task] = []
    whole: RunReport | None = None
    cap = options.budget_usd
    while True:
        # Finished rungs stay in the list, so that the budget covers the whole ladder.
        asked = {c: [task for r in c.reached if r.most_seeds for task in r.of_seeds(r.seeds_asked)] for c in going}
        report = await Experiment([task for tasks in asked.values() for task in tasks], store, options).play(listener)
        whole = _joined(whole, report) if whole else report
        read_climbs(climbs, store, listener)
        stopped = [c for c in going if any(report.plan.finished[task] < task.matches for task in asked[c])]
        going = [climb for climb in going if climb not in stopped]
        if report.interrupted or all(climb.over for climb in going):
            break
        for climb in stopped:
            listener(_news(climb, climb.reached[-1].name, "stopped; the others go on"))
            set_aside += asked[climb]
        if stopped and cap is not None:
            options = replace(options, budget_usd=max(0.0, cap - Plan(set_aside, store).spent_usd))
    if not set_aside:
        return whole
    plan = Plan([*report.plan.tasks, *set_aside], store)
    return replace(whole, plan=plan, spent_usd=plan.spent_usd, stopped=_under_cap(whole.stopped, cap))


def read_climbs(climbs: Sequence[Climb], store: Store, listener: Listener) -> None:
    """Bring the climbs up to what the folder holds, and tell of each new verdict while others are still to come."""
    for climb in climbs:
        open_rungs = [rung for rung in climb.rungs if not rung.over]
        climb.read(store.summary)
        for rung in open_rungs:
            if rung.over and not all(other.over for other in climbs):
                listener(_news(climb, rung.name, rung.finding.verdict))


def _news(climb: Climb, rung: str, news: str) -> Notice:
    return Notice(f"{climb.game.name}: {climb.player.label} against {rung}: {news}.", "note")


def _joined(earlier: RunReport, later: RunReport) -> RunReport:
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

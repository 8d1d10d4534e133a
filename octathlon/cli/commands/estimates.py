"""What the matches still to play would cost: the table of `--dry-run`, and the figure given when a budget runs out."""

import asyncio
from collections import Counter
from collections.abc import Iterator

from games import InputError
from games._common.wording import dollars
from octathlon.cli.console import say
from octathlon.reports.tables import Cell, DataTable
from octathlon.runner.estimate import ASSUMED_OUTPUT_TOKENS, Estimator, Load
from octathlon.runner.plan import Plan
from octathlon.store.folder import Store
from octathlon.tasks.task import Task

_NOTE_ON_BASIS = {
    "scripted": f"scripted: from scripted play, at {ASSUMED_OUTPUT_TOKENS} output tokens a call until the model "
    "has real usage here. A reasoning model can use far more, so play one match first.",
    "unknown": "unknown: this engine gives no estimate. Play one match into this folder first.",
}


def show_estimate(plan: Plan, store: Store) -> None:
    loads, total = _loads(plan, store), Load()
    for load in loads.values():
        total.add(load)
    to_play = Counter(planned.task for planned in plan.todo)
    rows = [_row(task.name, to_play[task], load) for task, load in loads.items()]
    if len(rows) > 1:
        rows.append(_row("total", len(plan.todo), total))
    bases = {load.basis for load in loads.values()}
    notes = [note for basis, note in _NOTE_ON_BASIS.items() if basis in bases]
    columns = ["task", "to play", "calls", "tokens in", "tokens out", "cost", "basis"]
    DataTable("Dry run: nothing was called", columns, rows, notes).show()
    if any(load.cost_usd is None and load.basis != "unknown" for load in loads.values()):
        say("A model has no known price. Add `price: {input: X, output: Y}` to its LLM config.")
    for problem in dict.fromkeys(problem for task in plan.tasks for problem in _missing(task)):
        say(f"Before a real run: {problem}")


def cost_to_finish(plan: Plan, store: Store) -> float | None:
    """`None` if any part of it is unknown."""
    costs = [load.cost_usd for load in _loads(plan, store).values()]
    return None if None in costs else sum(cost or 0 for cost in costs)


def _loads(plan: Plan, store: Store) -> dict[Task, Load]:
    """What each task still needs."""
    estimator = Estimator(store.summaries())
    asyncio.run(estimator.prepare(dict.fromkeys(planned.task for planned in plan.todo)))
    loads = {task: Load() for task in plan.tasks}
    for planned in plan.todo:
        load = estimator.match(planned.task, planned.spec)
        loads[planned.task].add(load, max(0.1, 1 - planned.spent_usd / load.cost_usd) if load.cost_usd else 1)
    return loads


def _row(name: str, matches: int, load: Load) -> list[Cell]:
    figures = [f"{round(figure):,}" for figure in (load.calls, load.input_tokens, load.output_tokens)]
    basis = load.basis if load.calls or load.basis == "unknown" else ""
    return [name, matches, *figures, dollars(load.cost_usd), basis]


def _missing(task: Task) -> Iterator[str]:
    """The engine and the keys that a real run would stop for."""
    checks = [lambda: task.game_type.require_engine(task.settings), *(e.with_key for e in task.players)]
    for check in checks:
        try:
            check()
        except InputError as error:
            yield str(error)

"""What `--dry-run` prints."""

from collections.abc import Sequence

from games._common.wording import dollars
from octathlon.api.experiment import ASSUMED_OUTPUT_TOKENS, Estimate
from octathlon.cli.console import say, show_table
from octathlon.reports.score_tables import in_words
from octathlon.reports.tables import Cell, DataTable

_NOTE_ON_BASIS = {
    "scripted": "scripted: from scripted play, without retries or a custom agent's extra calls. Until a model has "
    f"played in this folder, a reply counts as {ASSUMED_OUTPUT_TOKENS} tokens plus a guess at its reasoning.",
    "unknown": "unknown: this engine gives no estimate. Play one match into this folder first.",
}
_NOTE_ON_RANGE = (
    "The range is for little and for much reasoning, and is only a guess. Set --reasoning-tokens, or play one match "
    "into this folder first."
)


def show_estimate(whole: Estimate, *, by_game: bool) -> None:
    parts = whole.games if by_game else whole.tasks
    rows = [
        [*_figures(part), part.basis if part.calls or part.basis == "unknown" else ""]
        for part in _totalled(parts, whole)
    ]
    notes = [note for basis, note in _NOTE_ON_BASIS.items() if any(part.basis == basis for part in parts)]
    figures = ["to play", "calls", "tokens in", "tokens out", "cost"]
    show_table(
        DataTable("Dry run: nothing was called", ["game" if by_game else "task", *figures, "basis"], rows, notes)
    )
    uncertain = whole.low_cost_usd != whole.high_cost_usd or any(
        m.low_cost_usd != m.high_cost_usd for m in whole.models
    )
    if len(whole.models) > 1 or uncertain:
        rows = [[part.name, *_figures(part)[2:], _range(part)] for part in _totalled(whole.models, whole)]
        show_table(DataTable("By model", ["model", *figures[1:], "range"], rows, [_NOTE_ON_RANGE] * uncertain))
    if whole.margins:
        margins = ", ".join(f"{in_words(name).lower()} ±{margin:.0f}" for name, margin in whole.margins.items())
        say(f"Expect each player's 95% intervals to be about: {margins}.")
    if any(part.cost_usd is None and part.basis != "unknown" for part in whole.tasks):
        say("A model has no known price. Add `price: {input: X, output: Y}` to its LLM config.")
    for problem in whole.problems:
        say(f"Before a real run: {problem}")


def _totalled(parts: Sequence[Estimate], whole: Estimate) -> list[Estimate]:
    return [*parts, *[whole] * (len(parts) > 1)]


def _figures(part: Estimate) -> list[Cell]:
    counts = [f"{round(figure):,}" for figure in (part.calls, part.input_tokens, part.output_tokens)]
    return [part.name, part.matches, *counts, dollars(part.cost_usd)]


def _range(part: Estimate) -> str:
    low, high = part.low_cost_usd, part.high_cost_usd
    return "" if low == high else f"{dollars(low)} to {dollars(high)}"

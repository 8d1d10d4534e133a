"""Shows a run while it goes. It only reads counters, a few times a second, so it costs the same at any load."""

import asyncio
import datetime
import time

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from games._common.text import printable
from games._common.wording import counted, dollars
from octathlon.cli.console import err
from octathlon.runner.calls import CallScheduler, ModelState
from octathlon.runner.coordinator import Coordinator

_REFRESH_SECONDS = 0.25
_LOG_LINE_SECONDS = 30


class Progress:
    def __init__(self, coordinator: Coordinator, scheduler: CallScheduler, total: int) -> None:
        self._coordinator, self._scheduler, self._total = coordinator, scheduler, total
        self._started = time.monotonic()

    async def show(self) -> None:
        """Runs until it is cancelled: a live display on a terminal, and otherwise a line now and then."""
        if not err.is_terminal:
            while True:
                await asyncio.sleep(_LOG_LINE_SECONDS)
                lines = [self._headline(), *(_model_line(model) for model in self._scheduler.models.values())]
                err.print("\n".join(lines), soft_wrap=True)
        with Live(console=err, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            while True:
                live.update(self._display(), refresh=True)
                await asyncio.sleep(_REFRESH_SECONDS)

    def _display(self) -> RenderableType:
        top = Table.grid(padding=(0, 1))
        top.add_row(ProgressBar(self._total, self._coordinator.done, width=20), Text(self._headline()))
        models = self._scheduler.models.values()
        return Group(top, *(Text(_model_line(model), no_wrap=True, overflow="ellipsis") for model in models))

    def _headline(self) -> str:
        elapsed = datetime.timedelta(seconds=round(time.monotonic() - self._started))
        parts = [f"{self._coordinator.done:,}/{self._total:,} matches", f"{len(self._coordinator.running)} in play"]
        budget = self._scheduler.budget
        if budget.cap is not None:
            held = f" ({counted(budget.waiting, 'call')} held)" if budget.waiting else ""
            parts.append(f"{dollars(budget.spent)} of {dollars(budget.cap)}{held}")
        return ", ".join([*parts, str(elapsed)])


def _model_line(model: ModelState) -> str:
    parts = [counted(model.usage.calls, "call"), f"cost {dollars(model.usage.cost_usd)}"]
    if model.halt:
        parts.append("stopped")
    if model.limiter.waiting:
        parts.append(f"{model.limiter.waiting} waiting on its rate limit")
    if model.retrying:
        parts.append(f"{model.retrying} waiting to retry: {' '.join(model.last_fault.split())}")
    return printable(f"  {model.label}: {', '.join(parts)}")

"""Shows a run's events: a live progress bar on a terminal, and otherwise a line now and then."""

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from octathlon.cli.console import err, show_notice
from octathlon.events import Event, Notice, Progress

_LOG_LINE_SECONDS = 30


class TerminalProgress:
    def __init__(self) -> None:
        self._live: Live | None = None
        self._logged_at = 0.0

    def __call__(self, event: Event) -> None:
        if isinstance(event, Notice):
            show_notice(event)
        elif event.ended:
            self.close()
        elif err.is_terminal:
            self._live = self._live or Live(console=err, auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
            self._live.update(_display(event), refresh=True)
        elif event.seconds >= self._logged_at + _LOG_LINE_SECONDS:
            self._logged_at = event.seconds
            err.print("\n  ".join(map(str, [event, *event.models])), soft_wrap=True)

    def close(self) -> None:
        live, self._live, self._logged_at = self._live, None, 0.0
        if live:
            live.stop()


def _display(progress: Progress) -> RenderableType:
    top = Table.grid(padding=(0, 1))
    top.add_row(ProgressBar(progress.total, progress.done, width=20), Text(str(progress)))
    return Group(top, *(Text(f"  {model}", no_wrap=True, overflow="ellipsis") for model in progress.models))

"""Where a library call's events go if the caller does not take them: a notebook's progress bar, or else the log."""

import logging
import sys
from html import escape
from typing import Any

from games._common.text import printable
from octathlon.api.results import logger
from octathlon.events import Event, Listener, Notice, Progress

_LEVELS = {"note": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}
_NOTICES_SHOWN = 20


def default_listener() -> Listener:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return NotebookProgress() if hasattr(shell, "kernel") else _log


def _log(event: Event) -> None:
    if isinstance(event, Notice):
        logger.log(_LEVELS[event.level], "%s", printable(event.message))


class NotebookProgress:
    """One output of the cell, redrawn in place. It needs no widget extension."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._notices: list[str] = []
        self._handle: Any = None
        self._shown = ""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._progress = event
        else:
            self._notices.append(event.message if event.level == "note" else f"{event.level}: {event.message}")
        if (text := "\n".join(self._lines())) != self._shown:
            self._shown = text
            output = {"text/plain": text, "text/html": self._html()}
            if self._handle:
                self._handle.update(output, raw=True)
            else:
                self._handle = sys.modules["IPython.display"].display(output, raw=True, display_id=True)

    def _lines(self) -> list[str]:
        lines = [str(self._progress), *map(str, self._progress.models)] if self._progress else []
        if (earlier := len(self._notices) - _NOTICES_SHOWN) > 0:
            lines.append(f"({earlier:,} earlier messages)")
        return lines + [printable(notice) for notice in self._notices[-_NOTICES_SHOWN:]]

    def _html(self) -> str:
        bar = (
            f'<progress value="{self._progress.done}" max="{self._progress.total}"></progress>'
            if self._progress
            else ""
        )
        return f"{bar}<pre>{escape(self._shown)}</pre>"  # In `pre`, a notebook does not read $...$ as mathematics.

"""The terminal. Markup is off, so that text from users and models stays text."""

from rich.console import Console

from games._common.text import printable
from octathlon.events import Notice

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: str = "", style: str | None = None) -> None:
    out.print(printable(message), style=style, soft_wrap=True)


def warn(message: str) -> None:
    err.print(printable(f"warning: {message}"), style="yellow", soft_wrap=True)


def fail(message: str) -> None:
    err.print(printable(f"error: {message}"), style="red", soft_wrap=True)


def show_notice(notice: Notice) -> None:
    {"note": say, "warning": warn, "error": fail}[notice.level](notice.message)

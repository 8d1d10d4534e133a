"""The notes of an agent with memory: how they are shown to it, and how it is asked to revise them after a match."""

from collections.abc import Sequence
from dataclasses import replace

from agent_manager.calls import Message, Request
from games import Seat
from games._common.text import printable

PURPOSE = "notes"
MAX_NOTES_LENGTH = 2_000
MAX_RECAP_LENGTH = 12_000
"""Characters of the seat's log, and as many of its own moves. The latest are kept."""
_ALL_LINES = 10_000

HEADING = "Your notes from earlier matches, which were dealt differently but had the same opponents:"
_SYSTEM = "You have just played a match of {title}, and keep notes in order to play the next one better.\n\nRules:\n"
_ASK = f"""\
Write your notes for the next match. It has the same rules and opponents, but a new deal, and perhaps you will have \
another seat. The notes replace any that you have, and are all that you will remember, so carry over what still holds. \
Use two headings, "The game" and "The opponents". Reply with the notes alone, as plain text of at most \
{MAX_NOTES_LENGTH:,} characters."""


def with_notes(request: Request, notes: str) -> Request:
    """They stay the same all match, so they join the prefix that providers cache."""
    return replace(request, system=f"{request.system}\n\n{HEADING}\n{notes}") if notes else request


def revision_request(seat: Seat, moves: Sequence[str], ending: str) -> Request:
    """Built from the seat's own window on the finished match, so it holds nothing that the seat could not see."""
    parts = [
        _latest("What you witnessed, oldest first:", seat.log(_ALL_LINES)),
        _latest("Your own decisions, oldest first:", moves),
        f"Your view at the end:\n{seat.view()}",
        ending,
        _ASK,
    ]
    question = Message("user", "\n\n".join(part for part in parts if part))
    return Request(_SYSTEM.format(title=seat.game_title) + seat.rules(), (question,))


def bounded(notes: str) -> str:
    return printable(notes.replace("\r\n", "\n"))[:MAX_NOTES_LENGTH].strip()


def _latest(heading: str, lines: Sequence[str]) -> str:
    text = "\n".join(lines)
    if len(text) > MAX_RECAP_LENGTH:
        tail = text[-MAX_RECAP_LENGTH:]
        text = "[...]\n" + (tail.partition("\n")[2] or tail)
    return f"{heading}\n{text}" if text else ""

"""The notes that an agent carries from one decision to the next: a field in each reply, shown in the next prompt."""

import json
from itertools import chain, count

from games import Decision
from games._common.text import encodable, printable

MAX_LENGTH = 1_000
NAME = "notes_to_self"

_REMEMBERED = """\
You will not see this request or your reply again. Apart from what each request shows you, all that carries over to \
your next decision is your notes to yourself. They now read: {notes}"""
_FIELD = """\
"{name}" (private: your plan, and whatever else you want to remember; it replaces your notes unless it is empty, and \
is cut at the limit): text of at most {length} characters."""


def field_name(decision: Decision) -> str:
    """A name that none of the game's own fields has, however it is spelled."""
    taken = {_letters(field.name) for field in decision.fields}
    return next(name for name in chain([NAME], (f"{NAME}_{n}" for n in count(2))) if _letters(name) not in taken)


def around(form: str, decision: Decision, notes: str) -> str:
    """The text of a form, after the notes and before their field. They are quoted, so they pass for nothing else."""
    shown = _REMEMBERED.format(notes=json.dumps(notes, ensure_ascii=False) if notes else "(none yet)")
    return f"{shown}\n\n{form}\n{_FIELD.format(name=field_name(decision), length=MAX_LENGTH)}"


def bounded(notes: str) -> str:
    return printable(encodable(" ".join(notes.split())))[:MAX_LENGTH]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))

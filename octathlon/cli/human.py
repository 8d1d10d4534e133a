"""A person at the terminal."""

import signal
import sys
from weakref import WeakKeyDictionary

from agent_manager.parsing.chances import read_chances
from agent_manager.parsing.labels import Labels
from agent_manager.parsing.statements import items
from games import Answer, Chances, Decision, IllegalMove, OneOf, Seat, Text, form_text
from games._common.text import printable
from games.forms import Field, Value
from games.players import WHOLE_LOG
from octathlon.cli.console import warn
from octathlon.cli.interrupts import on_ctrl_c
from octathlon.match.messages import Halted

_CLEAR = "\x1b[H\x1b[2J\x1b[3J"
"""The screen, and what has scrolled off it."""
_HELP = """\
Type an option's number or its label. Separate several with commas, or type "none".
Give chances by name, as in "Ann 70%, Bob 0.1", or one number for each name in order.
An empty line takes the default, where there is one.
  !N or !LABEL   explain an option
  !rules         show the rules
  !help          show this"""


class TerminalHuman:
    """Blocks on standard input, and stops the run when that ends. A typo costs no try."""

    def __init__(self) -> None:
        self._lines_seen: WeakKeyDictionary[Seat, int] = WeakKeyDictionary()
        self._last: Seat | None = None
        self._warned = False

    def see(self, seat: Seat) -> None:
        """The terminal shows a match only when there is something to decide."""

    def decide(self, seat: Seat, decision: Decision) -> Answer:
        try:
            with on_ctrl_c(signal.default_int_handler):
                return self._decide(seat, decision)
        except (EOFError, KeyboardInterrupt):
            raise Halted("interrupted", "the person at the terminal left") from None

    def _hand_over(self, seat: Seat) -> None:
        """Between two seats of a match with secrets. Piped answers must not lose a line, so they get a warning."""
        last, self._last = self._last, seat
        if last is None or last is seat or last._game is not seat._game or not seat._game.has_secrets:
            return
        if sys.stdin.isatty() and sys.stdout.isatty():
            print(_CLEAR, end="")
            input(f"Seat {last.index} has decided. Hand over to the player in seat {seat.index}, who presses Enter.")
        elif not self._warned:
            self._warned = True
            warn("several seats are played here, and each can read the others' secrets. A terminal would hide them.")

    def _decide(self, seat: Seat, decision: Decision) -> Answer:
        self._hand_over(seat)
        if seat not in self._lines_seen:
            _show(f"You are playing {seat.game_title}. Type !help for help or !rules for the rules.")
        log = seat.log(WHOLE_LOG)
        for part in ("\n".join(log[self._lines_seen.get(seat, 0) :]), seat.view(), form_text.describe(decision)):
            if part:
                _show(f"\n{part}")
        self._lines_seen[seat] = len(log)
        while True:
            answer = {field.name: _ask(seat, field) for field in decision.fields}
            try:
                return decision.checked(answer)
            except IllegalMove as error:
                _show(str(error))


def _ask(seat: Seat, field: Field) -> Value:
    while True:
        typed = input(printable(f"{field.name}> ")).removeprefix("\ufeff").strip()
        try:
            if (help_text := _help(seat, field, typed)) is None:
                return _value(field, typed)
            _show(help_text)
        except IllegalMove as error:
            _show(str(error))


def _help(seat: Seat, field: Field, typed: str) -> str | None:
    if not typed.startswith("!"):
        return None
    topic = typed[1:].strip()
    if topic.lower() == "rules":
        return seat.rules()
    if topic.lower() in ("help", ""):
        return _HELP
    if isinstance(field, Text | Chances):
        return None
    try:
        label = Labels(field).read(topic)
    except IllegalMove:
        if not topic.isdigit() and (explanation := seat.explain(topic) or seat.explain(topic.title())):
            return explanation
        raise
    return seat.explain(label) or f"There is nothing more to say about {label!r}."


def _value(field: Field, typed: str) -> Value:
    if isinstance(field, Chances):
        if not (chances := read_chances(field, typed)) and typed:
            raise IllegalMove(f'Type names and chances, such as "{field.options[0]} 70%", or an empty line.')
        return chances
    if not typed and field.default is not None:
        return field.default
    if isinstance(field, Text):
        return field.checked(typed)
    if not typed:
        raise IllegalMove("Type an option's number or label." + ("" if isinstance(field, OneOf) else ' Or "none".'))
    labels = Labels(field)
    if isinstance(field, OneOf):
        return labels.read(typed)
    return field.checked([labels.read(item) for item in items(typed, labels)])


def _show(text: str) -> None:
    print(printable(text))

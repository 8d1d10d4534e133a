"""A seat's view as text. It is terse because the form beside it can list two hundred moves."""

from operator import itemgetter

from games.copying import shallow_copy
from games.stratego.board import EMPTY, FILES, LAKE, NO_RANK, SYMBOLS, Army, Piece, seen_by
from games.stratego.knowledge import CODES, RECENT, revealed, unrevealed, worded
from games.stratego.setups import army_of
from games.stratego.state import State

_HEADING = "   " + "   ".join(FILES)
_CELL_WIDTH = 4
_ROW_WIDTH = 10 * _CELL_WIDTH
_ROWS = [(f"{row + 1:>2} ", slice(row * _ROW_WIDTH, (row + 1) * _ROW_WIDTH)) for row in reversed(range(10))]
_HOME_ROWS = ("1-4", "7-10")


def _cell(seat: int, piece: Piece) -> str:
    if piece in (EMPTY, LAKE):
        return "." if piece is EMPTY else "~"
    if piece.seat == seat:
        return SYMBOLS[piece.rank] + piece.mark
    return f"x?{piece.mark}" if piece.rank == NO_RANK else f"x{SYMBOLS[piece.rank]}"


_CELLS = [{piece: _cell(seat, seen_by(seat, piece)).ljust(_CELL_WIDTH) for piece in CODES} for seat in (0, 1)]


def listed(army: Army) -> str:
    return " ".join([SYMBOLS[rank] + f"x{count}" * (count > 1) for rank, count in army.items()]) or "none"


class Viewer:
    """Writes one seat's views. It keeps the text that a move leaves alone, all of it public."""

    def __init__(self, seat: int, enemy_army: Army) -> None:
        self._seat = seat
        self._enemy_army = enemy_army
        self._moves: list[str] = []
        self._counted_at: int | None = None
        self._counts = ""

    def copy(self) -> "Viewer":
        twin = shallow_copy(self)
        twin._moves = self._moves.copy()
        return twin

    def describe(self, state: State, *, placing: bool) -> str:
        seat, plies = self._seat, len(state.history)
        if placing:
            status = "The armies are being placed."
        elif state.ending:
            status = f"The game is over. {state.ending.reason}"
        else:
            status = f"Plies played: {plies}, since a capture: {plies - state.last_fight}."
        cells = "".join(itemgetter(*state.board)(_CELLS[seat]))
        lines = [f"You are seat {seat}, home rows {_HOME_ROWS[seat]}. {status}", _HEADING]
        lines += [label + cells[row].rstrip() for label, row in _ROWS]
        if not placing:
            lines.append(self._pieces(state))
        if plies:
            for ply in range(len(self._moves), plies):
                self._moves.append(f"{'You' if ply % 2 == seat else 'Enemy'} {worded(state.history[ply])}")
            lines += ["Last moves, oldest first:", *self._moves[-RECENT:]]
        if barred := state.barred(seat):
            lines.append(f"Barred by the two-squares rule: {barred}")
        return "\n".join(lines)

    def _pieces(self, state: State) -> str:
        if self._counted_at != state.last_reveal:
            self._counted_at, enemy = state.last_reveal, 1 - self._seat
            hidden = unrevealed(self._enemy_army, state.lost[enemy], revealed(state.board, enemy))
            self._counts = (
                f"You lost: {listed(army_of(state.lost[self._seat]))}\n"
                f"Enemy lost: {listed(army_of(state.lost[enemy]))}\n"
                f"Enemy hidden: {listed(hidden)}"
            )
        return self._counts

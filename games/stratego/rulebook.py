"""The rules, hints and help in words."""

from collections.abc import Sequence

from games.stratego.board import BOMB, FLAG, MARSHAL, MINER, MOVES, NAMES, RANKS, SCOUT, SPY, Army
from games.stratego.settings import StrategoSettings
from games.stratego.view import listed

HINTS = """\
- A piece that has moved is no Bomb or Flag. The Flag is usually on the back row, behind Bombs.
- Probe unmoved pieces with Scouts and low ranks. Use high ranks on pieces that have moved or are known to be weaker.
- Keep two Miners for the end, and keep your Spy near your General while the enemy's 10 lives.
- Pieces that you leave unmoved help to hide your Bombs and Flag.
- Trade equal ranks when ahead. Shuffling back and forth only leads to a draw."""

_MARGIN = """ The side with more material then wins. Material is the sum of a side's ranks, with Bombs and Flag as 0.
You are scored on your margin: your material at the end less the enemy's. A side that loses its Flag, or has no move, \
counts as having none."""

_POWERS = {
    MARSHAL: "The highest rank. It loses to a Bomb, and to a Spy that attacks it.",
    MINER: "The only piece that takes a Bomb.",
    SCOUT: "It goes any distance in a straight line, and may attack at the end of the run.",
    SPY: "It takes the Marshal if it attacks first.",
    BOMB: "It never moves, and destroys every attacker but a Miner.",
    FLAG: "It never moves. Lose it and you lose the game.",
}


def rules(settings: StrategoSettings, armies: Sequence[Army]) -> str:
    if armies[0] == armies[1]:
        forces = f"Each army (rank x count): {listed(armies[0])}."
    else:
        forces = f"Armies (rank x count): seat 0 {listed(armies[0])}; seat 1 {listed(armies[1])}."
    ending, margin = ("The game also ends", _MARGIN) if settings.goal == "margin" else ("It is a draw", "")
    return f"""\
Win by taking the enemy Flag (F), or when the enemy has no move on its turn. {ending} if neither side can move, \
after {settings.max_plies} plies (single moves), or after {settings.max_quiet_plies} in a row with no capture.{margin}
{forces}
Seat 0 starts. Move one piece one square along a row or file, never onto a lake or your own piece. Bombs (B) and the \
Flag never move. A Scout (2) may cross any number of empty squares in a line, also to attack; that reveals it.
Moving onto an enemy attacks it: both are revealed and the higher rank takes the square; a tie removes both. A Spy (1) \
that attacks the Marshal (10) wins. A Bomb kills any attacker and stays, but a Miner (3) takes it.
Two-squares rule: your fourth move in a row between the same two squares is barred; attacks reset the count.
Board: . empty, ~ lake, 7 yours, x7 enemy, x? hidden enemy, * has moved, ! yours and revealed. \
Fights name the attacker first."""


def explain(label: str) -> str:
    if label in MOVES:
        start, end = label.split("-")
        return f"Move the piece on {start} to {end}, attacking any enemy piece there."
    rank = RANKS.get(label)
    if rank is None or rank not in NAMES:
        return ""
    return f"{NAMES[rank]}. {_POWERS.get(rank, 'It takes any lower rank.')}"

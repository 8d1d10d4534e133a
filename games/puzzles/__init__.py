"""Single positions from real play, each with a clearly best move. A puzzle is played as a match of one decision."""

from games.puzzles.match import PuzzleMatch

GAME = PuzzleMatch

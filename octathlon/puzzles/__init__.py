"""Puzzles from Python: load or make them, put them to players, or train on them. docs/puzzles.md is the guide."""

from games.puzzles.puzzle import Puzzle
from octathlon.puzzles.running import run
from octathlon.puzzles.sets import load, make
from octathlon.puzzles.training import dataset, reward

__all__ = ["Puzzle", "dataset", "load", "make", "reward", "run"]

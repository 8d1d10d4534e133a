"""The commands that compute scores, ratings and comparisons from saved matches."""

import argparse
from pathlib import Path

from octathlon.cli.arguments.shared import RUBRIC, NewCommand, add_folders, add_format, number, player_name
from octathlon.paths import DEFAULT_OUTPUT


def add_commands(command: NewCommand) -> None:
    score = command("score", "compute ability scores from saved matches")
    score.add_argument("--shared", action="store_true", help="count only the matches that all the players have played")
    score.add_argument("--output", type=Path, metavar="DIR", help="default: ability_score in the first DIR")
    add_format(score)

    paper = command("paper", "write LaTeX tables and figures of the matches that all the players have played")
    paper.add_argument("--output", type=Path, metavar="DIR", help="default: paper in the first DIR")

    for parser in (score, paper):
        add_folders(parser)
        _score_options(parser)
        parser.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games")

    rate = command("rate", "compute ratings from saved matches")
    rate.add_argument("sources", nargs="*", type=Path, default=[DEFAULT_OUTPUT], metavar="DIR_OR_CSV")
    rate.add_argument(
        "--anchor", type=player_name, metavar="NAME", help="show this player at 0; it only shifts the display"
    )
    rate.add_argument("--scale", metavar="NAME", help="hold the scripted players at their shipped ratings: v2, or v1")
    rate.add_argument("--prior", type=number(float, 0, 10**6), metavar="X", help="strength of the prior; 0 for none")
    rate.add_argument("--csv", type=Path, metavar="FILE", help="also write player,elo,low,high,matches")
    rate.add_argument("--matrix", action="store_true", help="also show the win rate of each pair")
    rate.add_argument("--by-role", action="store_true", help="also rate the players in each role, power or seat")
    rate.add_argument("--reference", type=player_name, metavar="NAME", help="also show gains over it in the same seat")
    rate.add_argument("--persuasion", action="store_true", help="also show how far speakers shift listeners' beliefs")
    _table_options(rate)

    compare = command("compare", "say which of two players is better, or rank them all, by paired differences")
    compare.add_argument("sources", nargs="+", metavar="DIR")
    for name, shown in (("first", "A"), ("second", "B")):  # For the help: `sources` takes every word.
        compare.add_argument(name, nargs="?", metavar=shown)
    compare.add_argument("--all", action="store_true", help="in place of A and B, test every pair and give ranks")
    _score_options(compare)
    _table_options(compare)

    curve = command("curve", "show the learning curves of the players with memory in saved matches")
    add_folders(curve)
    _table_options(curve)


def _score_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--suite", metavar="NAME", help="count only this suite's matches")
    parser.add_argument("--players", "--models", nargs="+", default=[], metavar="NAME", help="only these players")
    parser.add_argument("--abilities", metavar="RUBRIC", help=RUBRIC)


def _table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", metavar="GAME", help="only this game")
    add_format(parser)

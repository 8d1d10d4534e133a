"""The commands that show results in a browser."""

from pathlib import Path

from octathlon.cli.arguments.shared import RUBRIC, NewCommand, add_folders, number, player_name

DEFAULT_PORT = 8642
DEFAULT_REPLAYS = 100


def add_commands(command: NewCommand) -> None:
    view = command("view", "follow a folder in the browser, and play there")
    add = view.add_argument
    add("--port", type=number(int, 0, 65535), metavar="N", help=f"default: {DEFAULT_PORT}, or any if that is taken")
    add("--open", action="store_true", help="open the page in the browser")
    add("--players", "--models", nargs="+", default=[], metavar="MODEL", help="the models that you may play against")
    add("--budget-usd", type=number(float, 0, 10**9), metavar="X", help="a hard cap on what they may cost in all")
    add("--name", metavar="NAME", help="your name in the results (default: human)")
    add("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="a game setting for your matches")

    report = command("report", "write the leaderboard and replays as a static site")
    add = report.add_argument
    add("--output", type=Path, metavar="DIR", help="default: report in the first DIR")
    add("--replays", type=number(int, 0, 10**9), default=DEFAULT_REPLAYS, metavar="N", help="default: %(default)s")

    for parser in (view, report):
        add_folders(parser)
        parser.add_argument("--title", metavar="TEXT", help="the site's name (default: Octathlon)")
        parser.add_argument("--abilities", metavar="RUBRIC", help=RUBRIC)
        parser.add_argument("--anchor", type=player_name, metavar="NAME", help="show this player's rating at 0")
        parser.add_argument("--scale", metavar="NAME", help="hold the scripted players at their shipped ratings")

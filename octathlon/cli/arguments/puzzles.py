"""The actions of `octathlon puzzles`."""

from pathlib import Path

from octathlon.cli.arguments.shared import PLAYERS, NewCommand, add_runner_options, number


def add_commands(command: NewCommand) -> None:
    parser = command("puzzles", "place players by single positions, each with one clearly best move")
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    run = actions.add_parser("run", help="put puzzles to players, with one call for each")
    make = actions.add_parser("make", help="make fresh puzzles that no model has seen")
    export = actions.add_parser("export", help="write puzzles as prompts for training")
    run.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=PLAYERS)
    make.add_argument("--seed", type=number(int, 0, 10**15), metavar="S", help="keep it secret (default: a random one)")
    make.add_argument("--to", type=Path, metavar="FILE", help="a new .jsonl file (default: puzzles-S.jsonl)")
    export.add_argument("--to", type=Path, required=True, metavar="FILE", help="a .jsonl or .parquet file")
    for action, usual in ((run, "all"), (make, "200"), (export, "all")):
        add = action.add_argument
        if action is not make:
            add("--puzzles", type=Path, metavar="FILE", help="a file from `puzzles make` (default: the shipped ones)")
        add("--games", nargs="+", default=[], metavar="GAME", help="only these games")
        add("--count", type=number(int, 1, 10_000), metavar="N", help=f"puzzles for each game (default: {usual})")
    add_runner_options(run, repeats=True)

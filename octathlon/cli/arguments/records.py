"""The commands that go through the decisions of saved matches."""

import functools
from pathlib import Path

from octathlon.cli.arguments.shared import NewCommand, add_backend_options, add_folders, add_format, number


def add_commands(command: NewCommand) -> None:
    grade = command("grade", "find what each decision cost, and win rates without luck; it calls no model")
    add_folders(grade)
    add = grade.add_argument
    add(
        "--players",
        "--models",
        nargs="+",
        default=[],
        metavar="NAME",
        help="default: a match's models and people, or else its scored players",
    )
    add("--games", nargs="+", default=[], metavar="GAME", help="only these games")
    add("--effort", type=number(float, 1, 100), default=1.0, metavar="X", help="so many times the usual roll-outs")
    add("--worst", type=number(int, 0, 10**6), default=3, metavar="N", help="blunders shown for each player and game")
    add("--workers", type=number(int, 1, 256), metavar="N", help="processes (default: one for each core, up to 8)")
    add_backend_options(grade)
    add_format(grade)

    search = command("search", "find words in the prompts, reasoning and speech of saved matches")
    add = search.add_argument
    add("sources", nargs="+", type=Path, metavar="DIR")
    add("text", metavar="TEXT", help="the words, in any case")
    add("--regex", action="store_true", help="read TEXT as a regular expression")
    parts = ["prompts", "reasoning", "answers"]
    add("--in", dest="parts", nargs="+", choices=parts, default=parts, help="only here; speech is among the answers")
    add("--game", action="extend", nargs="+", default=[], metavar="GAME", help="only these games")
    add("--player", action="extend", nargs="+", default=[], metavar="NAME", help="only these players' decisions")
    add("--limit", type=number(int, 0, 10**9), default=50, metavar="N", help="lines shown (default: %(default)s)")

    replay = command("replay", "read a saved match in the terminal")
    replay.add_argument("source", type=Path, metavar="PATH", help="a file, [DIR/]MATCH_ID, or a folder's latest match")
    replay.add_argument("--seat", type=number(int, 0, 1000), metavar="N", help="only what this seat knew")
    replay.add_argument("--prompts", action="store_true", help="with every prompt and raw reply")
    replay.add_argument("--step", action="store_true", help="wait for Enter after each decision")
    replay.add_argument("--gif", type=Path, metavar="FILE", help="write it as an animation instead")

    verify = command("verify", "replay saved matches and check every decision and result")
    add_folders(verify)
    verify.add_argument("--strict", action="store_true", help="also fail on a match that cannot be replayed here")

    export = command("export", "write saved matches as a dataset for training")
    add = export.add_argument
    add_folders(export)
    add("--format", choices=["sft", "preference", "trajectories", "conversations"], required=True, type=str.lower)
    add("--to", type=Path, required=True, metavar="FILE", help="a .jsonl or .parquet file")
    add("--reasoning", action="store_true", help="keep each model's reasoning")
    several = functools.partial(add, action="extend", nargs="+", default=[])
    several("--game", metavar="GAME", help="only these games")
    several("--player", metavar="NAME", help="only these players' decisions")
    several("--outcome", choices=["win", "draw", "loss"], type=str.lower, help="only seats that ended so")
    several("--split", choices=["train", "validation", "test"], type=str.lower, help="80, 10 and 10%% of the seeds")

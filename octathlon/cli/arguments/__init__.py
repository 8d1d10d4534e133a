"""The commands and their arguments. This package imports nothing heavy, so that help and usage errors are instant."""

import argparse
from typing import Any, NoReturn

from octathlon import __version__
from octathlon.cli.arguments import gamedev, playing, puzzles, records, scoring, setting_up, viewing


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, allow_abbrev=False)  # A flag added later would break a script's abbreviation.

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}\nSee `{self.prog} --help`.\n")


def parse(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="octathlon", description="Measure how well language models play strategy games.")
    parser.add_argument("--version", action="version", version=f"octathlon {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, job: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")

    for group in (setting_up, playing, puzzles, scoring, records, viewing, gamedev):
        group.add_commands(command)
    if argv and not argv[0].startswith("-") and argv[0] not in commands.choices:
        parser.error(f"unknown command {argv[0]!r}.{_nearest(argv[0], list(commands.choices))}")
    args, extra = parser.parse_known_args(argv)
    if args.command is None:
        parser.print_help()
        parser.exit(2)
    if args.command == "compare":  # An option may stand between its folders and its players.
        args.sources += [word for word in extra if not word.startswith("-")]
        extra = [word for word in extra if word.startswith("-")]
    if extra:
        chosen = commands.choices[args.command]
        flags = [word for word in chosen.format_usage().replace("[", " ").replace("]", " ").split() if word[0] == "-"]
        chosen.error(f"unknown argument {extra[0]!r}.{_nearest(extra[0].partition('=')[0], flags)}")
    return args


def _nearest(word: str, valid: list[str]) -> str:
    import difflib

    return "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(word.lower(), valid, n=1))

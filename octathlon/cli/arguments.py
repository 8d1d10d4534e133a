"""The commands and their arguments. This imports nothing heavy, so that help and usage errors are instant."""

import argparse
import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from octathlon import __version__
from octathlon.cli.gamedev_arguments import add_actions
from octathlon.paths import DEFAULT_OUTPUT

DEFAULT_PORT = 8642
DEFAULT_REPLAYS = 100
_PLAYERS = (
    "random, bot, bot-noise30, a game's own bot, human, provider:model, vendor/model (OpenRouter), "
    "or an LLM config by name or path"
)
_SCENES = "whose scenes are played (default: %(default)s)"
_RUBRIC = "v1, v2 or a rubric's file (default: the one that fits the matches)"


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

    _playing_commands(command)
    _reading_commands(command)
    _grading_commands(command)
    _puzzle_actions(command("puzzles", "place players by single positions, each with one clearly best move"))
    _training_commands(command)
    _viewing_commands(command)
    add_actions(command("gamedev", "judge the browser games that a coding agent writes"), _number)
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


_NewCommand = Callable[[str, str], argparse.ArgumentParser]


def _playing_commands(command: _NewCommand) -> None:
    command("init", "write starter configs into this folder, keeping every file that is there")

    demo = command("demo", "play every game with scripted players, then score, rate and report them")
    demo.add_argument("--models", "--players", dest="players", nargs="+", default=[], metavar="PLAYER", help=_PLAYERS)
    demo.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games")
    demo.add_argument("--open", action="store_true", help="open the report in the browser")
    _run_options(demo, "matches per game and pairing")

    play = command("play", "play one line-up")
    play.add_argument("game", help="a game's name; `octathlon doctor` lists them")
    play.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=_PLAYERS)
    play.add_argument("--among", metavar="PLAYER", help="each of --players holds one seat, and this one the others")
    _run_options(play, "single matches, with seats rotated over each seed (default: 1)", repeats=True)

    tournament = command("tournament", "play a round robin or mixed tables, and rate the players")
    tournament.add_argument("games", nargs="+", metavar="GAME", help="games by name, or `all`")
    tournament.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=_PLAYERS)
    tournament.add_argument("--among", metavar="PLAYER", help="seat all at one table; this one fills the other seats")
    _run_options(
        tournament, "single matches per pairing and game (default: 2; with --among, one per seat)", repeats=True
    )

    run = command("run", "play YAML tasks, or the standard benchmark")
    run.add_argument("--suite", metavar="NAME", help="lite-v2, standard-v2, full-v2 or a suite file, in place of tasks")
    run.add_argument("--players", "--models", nargs="+", default=[], metavar="PLAYER", help="who plays the suite")
    run.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games of the suite")
    run.add_argument("paths", nargs="*", type=Path, metavar="FILE_OR_DIR", help="task files, or folders of them")
    run.add_argument("--tasks", nargs="+", default=[], metavar="NAME", help="tasks in --cfg_path by name, or `all`")
    run.add_argument("--cfg_path", "--cfg-path", type=Path, metavar="DIR", help="default: configs/eval_configs")
    run.add_argument("--runs_log_path", "--runs-log-path", type=Path, metavar="FILE", help="log a line per task here")
    _run_options(run, "matches per task, in place of its num_matches", repeats=True)

    serve = command("serve", "give seats to outside programs, over MCP")
    add = serve.add_argument
    add("paths", nargs="*", type=Path, metavar="GAME_OR_FILE", help="a game's name, or task files")
    add("--players", nargs="+", default=[], metavar="PLAYER", help="mcp:NAME for a program, and any others as for play")
    add("--among", metavar="PLAYER", help="each of --players holds one seat, and this one the others")
    add("--suite", metavar="NAME", help="a suite's name or file, in place of a game")
    add("--games", nargs="+", default=[], metavar="GAME", help="only these games of the suite")
    add("--stdio", action="store_true", help="serve one seat on stdin and stdout, in place of HTTP")
    add("--port", type=_number(int, 0, 65535), metavar="N", help="on 127.0.0.1 (default: any that is free)")
    add("--seats", type=Path, metavar="DIR", help="where each seat's address and token go (default: seats)")
    add("--timeout", type=_number(float, 1, 10**6), default=3600, metavar="X", help="seconds per move (default: 3600)")
    _run_options(serve, "single matches, as for play or run", repeats=True, served=True)

    doctor = command("doctor", "show which games, keys and players are ready here")
    doctor.add_argument("--players", "--models", nargs="+", default=[], metavar="PLAYER", help="try one form per game")

    create = command("create-yaml", "write task files from base files and a list of models")
    create.add_argument("--models", "--players", dest="players", nargs="+", required=True, metavar="M", help=_PLAYERS)
    create.add_argument("--base", type=Path, metavar="DIR", help="base files (default: configs/eval_config_base)")
    create.add_argument("--output", type=Path, metavar="DIR", help="where tasks go (default: configs/eval_configs)")
    create.add_argument("--opponent", metavar="PLAYER", help="in place of each base file's")
    create.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games")
    create.add_argument("--dry-run", action="store_true", help="check and list the tasks; write nothing")


def _run_options(parser: argparse.ArgumentParser, matches: str, *, repeats: bool = False, served: bool = False) -> None:
    add = parser.add_argument
    add("--matches", type=_number(int, 1, 1_000_000), metavar="N", help=matches)
    add("--seed", type=_number(int, 0, 10**15), metavar="S", help="the first seed (default: 0)")
    add("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="a game setting")
    add("--on-invalid", choices=["random", "forfeit"], help="after three invalid replies (default: random)")
    _runner_options(parser, repeats=repeats, served=served)


def _runner_options(parser: argparse.ArgumentParser, *, repeats: bool, served: bool = False) -> None:
    add = parser.add_argument
    parser.set_defaults(repeats=1)
    if repeats:
        add("--repeats", type=_number(int, 1, 100), metavar="N", help="times that models play each match (default: 1)")
    add("--output", type=Path, metavar="DIR", help="where results go; run again to resume (default: output)")
    in_flight = f"matches in flight (default: {1 if served else 16})"
    add("--concurrency", type=_number(int, 1, 10_000), metavar="N", help=in_flight)
    add("--budget-usd", type=_number(float, 0, 10**9), metavar="X", help="a hard cap on what these matches may cost")
    add("--dry-run", action="store_true", help="check and list the tasks and estimate their cost; call nothing")
    add("--reasoning-tokens", type=_number(int, 0, 10**6), metavar="N", help="for --dry-run to assume in each call")
    if served:
        parser.set_defaults(workers=1, no_llm=False, backend="local", ray_address=None)
    else:
        add("--no-llm", action="store_true", help="play at random in place of every model")
        add("--workers", type=_number(int, 1, 256), metavar="N", help="processes (default: as the run needs)")
        _backend_options(parser)
    add("--wandb", action="store_true", help="also send metrics and results to Weights & Biases")
    add("--weave", action="store_true", help="the same, with every prompt and reply as Weave traces")


def _backend_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--backend", choices=["local", "ray"], default="local", help="where the workers run (default: local)")
    add("--ray-address", metavar="ADDRESS", help="the Ray cluster to join (default: the one on this machine)")


def _reading_commands(command: _NewCommand) -> None:
    score = command("score", "compute ability scores from saved matches")
    score.add_argument("--shared", action="store_true", help="count only the matches that all the players have played")
    score.add_argument("--output", type=Path, metavar="DIR", help="default: ability_score in the first DIR")
    score.add_argument("--format", choices=["text", "markdown", "latex"], default="text", type=str.lower)

    paper = command("paper", "write LaTeX tables and figures of the matches that all the players have played")
    paper.add_argument("--output", type=Path, metavar="DIR", help="default: paper in the first DIR")

    for parser in (score, paper):
        _folders(parser)
        _score_options(parser)
        parser.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games")

    rate = command("rate", "compute ratings from saved matches")
    rate.add_argument("sources", nargs="*", type=Path, default=[DEFAULT_OUTPUT], metavar="DIR_OR_CSV")
    rate.add_argument("--anchor", type=_name, metavar="NAME", help="show this player at 0; it only shifts the display")
    rate.add_argument("--scale", metavar="NAME", help="hold the scripted players at their shipped ratings, as in v1")
    rate.add_argument("--prior", type=_number(float, 0, 10**6), metavar="X", help="strength of the prior; 0 for none")
    rate.add_argument("--csv", type=Path, metavar="FILE", help="also write player,elo,low,high,matches")
    rate.add_argument("--matrix", action="store_true", help="also show the win rate of each pair")
    rate.add_argument("--by-role", action="store_true", help="also rate the players in each role, power or seat")
    rate.add_argument("--reference", type=_name, metavar="NAME", help="also show gains over it in the same seat")
    rate.add_argument("--persuasion", action="store_true", help="also show how far speakers shift listeners' beliefs")
    _table_options(rate)

    compare = command("compare", "say which of two players is better, or rank them all, by paired differences")
    compare.add_argument("sources", nargs="+", metavar="DIR")
    for name, shown in (("first", "A"), ("second", "B")):  # For the help: `sources` takes every word.
        compare.add_argument(name, nargs="?", metavar=shown)
    compare.add_argument("--all", action="store_true", help="in place of A and B, test every pair and give ranks")
    _score_options(compare)
    _table_options(compare)

    verify = command("verify", "replay saved matches and check every decision and result")
    _folders(verify)
    verify.add_argument("--strict", action="store_true", help="also fail on a match that cannot be replayed here")

    replay = command("replay", "read a saved match in the terminal")
    replay.add_argument("source", type=Path, metavar="PATH", help="a trajectory, or a folder for its latest match")
    replay.add_argument("--seat", type=_number(int, 0, 1000), metavar="N", help="only what this seat knew")
    replay.add_argument("--prompts", action="store_true", help="with every prompt and raw reply")
    replay.add_argument("--step", action="store_true", help="wait for Enter after each decision")
    replay.add_argument("--gif", type=Path, metavar="FILE", help="write it as an animation instead")


def _grading_commands(command: _NewCommand) -> None:
    grade = command("grade", "find what each decision cost, and win rates without luck; it calls no model")
    _folders(grade)
    add = grade.add_argument
    add("--players", "--models", nargs="+", default=[], metavar="NAME", help="default: the models and people")
    add("--games", nargs="+", default=[], metavar="GAME", help="only these games")
    add("--effort", type=_number(float, 1, 100), default=1.0, metavar="X", help="so many times the usual roll-outs")
    add("--worst", type=_number(int, 0, 10**6), default=3, metavar="N", help="blunders shown for each player and game")
    add("--workers", type=_number(int, 1, 256), metavar="N", help="processes (default: one for each core, up to 8)")
    _backend_options(grade)
    add("--format", choices=["text", "markdown", "latex"], default="text", type=str.lower)

    search = command("search", "find words in the prompts, reasoning and speech of saved matches")
    add = search.add_argument
    add("source", type=Path, metavar="DIR")
    add("text", metavar="TEXT", help="the words, in any case")
    add("--regex", action="store_true", help="read TEXT as a regular expression")
    parts = ["prompts", "reasoning", "answers"]
    add("--in", dest="parts", nargs="+", choices=parts, default=parts, help="only here; speech is among the answers")
    add("--game", action="extend", nargs="+", default=[], metavar="GAME", help="only these games")
    add("--player", action="extend", nargs="+", default=[], metavar="NAME", help="only these players' decisions")
    add("--limit", type=_number(int, 0, 10**9), default=50, metavar="N", help="lines shown (default: %(default)s)")


def _puzzle_actions(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    run = actions.add_parser("run", help="put puzzles to players, with one call for each")
    make = actions.add_parser("make", help="make fresh puzzles that no model has seen")
    export = actions.add_parser("export", help="write puzzles as prompts for training")
    run.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=_PLAYERS)
    make.add_argument(
        "--seed", type=_number(int, 0, 10**15), metavar="S", help="keep it secret (default: a random one)"
    )
    make.add_argument("--to", type=Path, metavar="FILE", help="a new .jsonl file (default: puzzles-S.jsonl)")
    export.add_argument("--to", type=Path, required=True, metavar="FILE", help="a .jsonl or .parquet file")
    for action, usual in ((run, "all"), (make, "200"), (export, "all")):
        add = action.add_argument
        if action is not make:
            add("--puzzles", type=Path, metavar="FILE", help="a file from `puzzles make` (default: the shipped ones)")
        add("--games", nargs="+", default=[], metavar="GAME", help="only these games")
        add("--count", type=_number(int, 1, 10_000), metavar="N", help=f"puzzles for each game (default: {usual})")
    _runner_options(run, repeats=True)


def _viewing_commands(command: _NewCommand) -> None:
    view = command("view", "follow a folder in the browser, and play there")
    add = view.add_argument
    add("--port", type=_number(int, 0, 65535), metavar="N", help=f"default: {DEFAULT_PORT}, or any if that is taken")
    add("--open", action="store_true", help="open the page in the browser")
    add("--players", "--models", nargs="+", default=[], metavar="MODEL", help="the models that you may play against")
    add("--budget-usd", type=_number(float, 0, 10**9), metavar="X", help="a hard cap on what they may cost in all")
    add("--name", metavar="NAME", help="your name in the results (default: human)")
    add("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="a game setting for your matches")

    report = command("report", "write the leaderboard and replays as a static site")
    add = report.add_argument
    add("--output", type=Path, metavar="DIR", help="default: report in the first DIR")
    add("--replays", type=_number(int, 0, 10**9), default=DEFAULT_REPLAYS, metavar="N", help="default: %(default)s")

    for parser in (view, report):
        _folders(parser)
        parser.add_argument("--title", metavar="TEXT", help="the site's name (default: Octathlon)")
        parser.add_argument("--abilities", metavar="RUBRIC", help=_RUBRIC)
        parser.add_argument("--anchor", type=_name, metavar="NAME", help="show this player's rating at 0")
        parser.add_argument("--scale", metavar="NAME", help="hold the scripted players at their shipped ratings")


def _training_commands(command: _NewCommand) -> None:
    ladder = command("ladder", "place players among the scripted ones, in as few matches as will do")
    ladder.add_argument("games", nargs="+", metavar="GAME", help="games by name, or `all`")
    ladder.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=_PLAYERS)
    ladder.add_argument("--suite", default="standard-v2", metavar="NAME", help=_SCENES)
    ladder.add_argument("--scale", metavar="NAME", help="the bots' ratings, in place of the suite's")
    _run_options(ladder, "the most on one rung, after which it is undecided (default: 300)")

    audit = command("audit", "hunt for policies that understand nothing and still do well")
    add = audit.add_argument
    add("games", nargs="+", metavar="GAME", help="games by name, or `all`")
    add("--suite", default="standard-v2", metavar="NAME", help=_SCENES)
    add("--budget", type=_number(int, 1, 10**6), metavar="N", help="matches for each scene's search (default: 2,000)")
    add("--seeds", type=_number(int, 2, 10**4), default=20, metavar="N", help="to confirm on (default: %(default)s)")
    add("--seed", type=_number(int, 0, 999), default=0, metavar="S", help="another one gives another search")
    add("--opponent", default="bot", metavar="PLAYER", help="the scripted player that the search plays (default: bot)")
    add("--latency", type=_number(float, 0, 3600), metavar="X", help="in real time, seconds in place of the suite's")
    add("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="a game setting")
    add("--abilities", metavar="RUBRIC", help=_RUBRIC)
    add("--workers", type=_number(int, 1, 256), metavar="N", help="processes (default: one for each core, up to 8)")
    add("--format", choices=["text", "markdown", "latex"], default="text", type=str.lower)

    learn = command("learn", "play a model with and without memory, and show its learning curve")
    learn.add_argument("game", help="a game's name")
    learn.add_argument("--players", nargs="+", required=True, metavar="PLAYER", help="the model, then its opponents")
    learn.add_argument("--series", type=_number(int, 1, 1000), default=1, metavar="K", help="repeats (default: 1)")
    _run_options(learn, "matches in each series (default: 20)")

    curve = command("curve", "show the learning curves of the players with memory in saved matches")
    _folders(curve)
    _table_options(curve)

    export = command("export", "write saved matches as a dataset for training")
    add = export.add_argument
    _folders(export)
    add("--format", choices=["sft", "preference", "trajectories", "conversations"], required=True, type=str.lower)
    add("--to", type=Path, required=True, metavar="FILE", help="a .jsonl or .parquet file")
    add("--reasoning", action="store_true", help="keep each model's reasoning")
    several = functools.partial(add, action="extend", nargs="+", default=[])
    several("--game", metavar="GAME", help="only these games")
    several("--player", metavar="NAME", help="only these players' decisions")
    several("--outcome", choices=["win", "draw", "loss"], type=str.lower, help="only seats that ended so")
    several("--split", choices=["train", "validation", "test"], type=str.lower, help="80, 10 and 10%% of the seeds")


def _folders(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", type=Path, default=[DEFAULT_OUTPUT], metavar="DIR")


def _score_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--suite", metavar="NAME", help="count only this suite's matches")
    parser.add_argument("--players", "--models", nargs="+", default=[], metavar="NAME", help="only these players")
    parser.add_argument("--abilities", metavar="RUBRIC", help=_RUBRIC)


def _table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", metavar="GAME", help="only this game")
    parser.add_argument("--format", choices=["text", "markdown", "latex"], default="text", type=str.lower)


def _name(text: str) -> str:
    from games._common.settings import composed

    return composed(text)


def _number(kind: Callable[[str], float], low: int, high: int) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            noun = "a whole number" if kind is int else "a number"
            raise argparse.ArgumentTypeError(f"needs {noun} from {low:,} to {high:,}, not {text!r}")
        return value

    return read

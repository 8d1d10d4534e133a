"""The options and kinds of value that several commands take."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

from octathlon.paths import DEFAULT_OUTPUT

PLAYERS = (
    "random, bot, bot-noise30, expert, a game's own bot, human, provider:model, vendor/model (OpenRouter), "
    "or an LLM config by name or path"
)
SCENES = "whose scenes are played (default: %(default)s)"
RUBRIC = "v1, v2 or a rubric's file (default: the one that fits the matches)"

NewCommand = Callable[[str, str], argparse.ArgumentParser]
"""Makes a command from its name and its job."""


def add_match_options(
    parser: argparse.ArgumentParser, matches: str, *, repeats: bool = False, served: bool = False
) -> None:
    add = parser.add_argument
    add("--matches", type=number(int, 1, 1_000_000), metavar="N", help=matches)
    add("--seed", type=number(int, 0, 10**15), metavar="S", help="the first seed (default: 0)")
    add("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="a game setting")
    add("--on-invalid", choices=["random", "forfeit"], help="after three invalid replies (default: random)")
    add_runner_options(parser, repeats=repeats, served=served)


def add_runner_options(parser: argparse.ArgumentParser, *, repeats: bool, served: bool = False) -> None:
    add = parser.add_argument
    parser.set_defaults(repeats=1)
    if repeats:
        add("--repeats", type=number(int, 1, 100), metavar="N", help="times that models play each match (default: 1)")
    add("--output", type=Path, metavar="DIR", help="where results go; run again to resume (default: output)")
    in_flight = f"matches in flight (default: {1 if served else 16})"
    add("--concurrency", type=number(int, 1, 10_000), metavar="N", help=in_flight)
    add("--budget-usd", type=number(float, 0, 10**9), metavar="X", help="a hard cap on what these matches may cost")
    add("--dry-run", action="store_true", help="check and list the tasks and estimate their cost; call nothing")
    add("--reasoning-tokens", type=number(int, 0, 10**6), metavar="N", help="for --dry-run to assume in each call")
    if served:
        parser.set_defaults(workers=1, no_llm=False, backend="local", ray_address=None)
    else:
        add("--no-llm", action="store_true", help="play at random in place of every model")
        add("--workers", type=number(int, 1, 256), metavar="N", help="processes (default: as the run needs)")
        add_backend_options(parser)
    add("--wandb", action="store_true", help="also send metrics and results to Weights & Biases")
    add("--weave", action="store_true", help="the same, with every prompt and reply as Weave traces")


def add_backend_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--backend", choices=["local", "ray"], default="local", help="where the workers run (default: local)")
    add("--ray-address", metavar="ADDRESS", help="the Ray cluster to join (default: the one on this machine)")


def add_folders(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", type=Path, default=[DEFAULT_OUTPUT], metavar="DIR")


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "markdown", "latex"], default="text", type=str.lower)


def player_name(text: str) -> str:
    from games._common.settings import composed

    return composed(text)


def number(kind: Callable[[str], float], low: int, high: int) -> Callable[[str], float]:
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

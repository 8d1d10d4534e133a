"""`play`, `tournament` and `run`, and their async twins."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict, TypeVar, Unpack, overload

from octathlon.api.arguments import Names, StrPath
from octathlon.api.experiment import Estimate
from octathlon.api.requests import (
    Players,
    carry_out,
    carry_out_async,
    line_up,
    round_robin,
    tasks_or_suite,
)
from octathlon.api.results import Results
from octathlon.events import Listener
from octathlon.tasks.lineups import GivenPlayer
from octathlon.tasks.task import OnInvalid

Twin = TypeVar("Twin", bound=Callable[..., object])


class Options(TypedDict, total=False):
    on_invalid: OnInvalid | None
    budget_usd: float | None
    repeats: int
    reasoning_tokens: int | None
    workers: int | None
    concurrency: int | None
    ray_address: str | None
    wandb: bool
    weave: bool
    on_event: Listener | None


class AllOptions(Options, total=False):
    """For the overloads, which only tell a type checker what `dry_run` returns."""

    matches: int | None
    seed: int | None
    settings: Mapping[str, Any] | None
    output: StrPath | None


class TableOptions(AllOptions, total=False):
    among: GivenPlayer | None


class SuiteOptions(AllOptions, total=False):
    suite: StrPath | None
    players: Players
    games: Names


def _with_the_signature_of(plain: Callable[..., object]) -> Callable[[Twin], Twin]:
    """A twin passes its options on unnamed. This lets `help` and a notebook's completion list them all the same."""

    def described(twin: Twin) -> Twin:
        vars(twin)["__signature__"] = inspect.signature(plain)
        return twin

    return described


@overload
def play(
    game: str, players: Players, *, dry_run: Literal[False] = False, **options: Unpack[TableOptions]
) -> Results: ...
@overload
def play(game: str, players: Players, *, dry_run: Literal[True], **options: Unpack[TableOptions]) -> Estimate: ...
def play(
    game: str,
    players: Players,
    *,
    among: GivenPlayer | None = None,
    matches: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    output: StrPath | None = None,
    dry_run: bool = False,
    **options: Unpack[Options],
) -> Results | Estimate:
    """Play one line-up, with the seats rotated over each seed, and return the `Results`.

    It raises `InputError` before any call is paid for, and `RunError` if matches stop. After an interrupt it saves the
    replies in flight, and the same call goes on from there.

    Args:
        `game`: A name from `games.names()`.
        `players`: Each is a name such as `"bot"` or `"openai:gpt-6-luna"`, a mapping with the keys of an LLM config,
            or a `Player` class.
        `among`: Each of `players` holds just one seat, and this player fills the others.
        `matches`: How many single matches; 1 by default.
        `seed`: The first seed.
        `settings`: The game's settings. With several games, `game.key` is meant for one of them.
        `output`: The folder for the matches, by default `output`. Those that it already holds are not played again.
        `dry_run`: Call nothing, and return an `Estimate` of the cost.
        `**options`: `budget_usd`, a hard cap on the cost; `on_invalid`, `"random"` or `"forfeit"`; `repeats`, how
            often models play each match; `reasoning_tokens`, for a dry run to assume in each call;
            `workers`; `concurrency`; `ray_address`; `wandb`; `weave`; and `on_event`,
            which is called with each `Progress` and `Notice` in place of the usual display.
    """
    return carry_out(
        line_up(game, players, among),
        matches=matches,
        seed=seed,
        settings=settings,
        output=output,
        dry_run=dry_run,
        **options,
    )


@overload
async def play_async(
    game: str, players: Players, *, dry_run: Literal[False] = False, **options: Unpack[TableOptions]
) -> Results: ...
@overload
async def play_async(
    game: str, players: Players, *, dry_run: Literal[True], **options: Unpack[TableOptions]
) -> Estimate: ...
@_with_the_signature_of(play)
async def play_async(
    game: str, players: Players, *, among: GivenPlayer | None = None, **options: Any
) -> Results | Estimate:
    """`play` on the running event loop, with the same arguments. Cancelling it is like an interrupt."""
    return await carry_out_async(line_up(game, players, among), **options)


@overload
def tournament(
    games: Names, players: Players, *, dry_run: Literal[False] = False, **options: Unpack[TableOptions]
) -> Results: ...
@overload
def tournament(
    games: Names, players: Players, *, dry_run: Literal[True], **options: Unpack[TableOptions]
) -> Estimate: ...
def tournament(
    games: Names,
    players: Players,
    *,
    among: GivenPlayer | None = None,
    matches: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    output: StrPath | None = None,
    dry_run: bool = False,
    **options: Unpack[Options],
) -> Results | Estimate:
    """Play a round robin or mixed tables, and return the `Results`.

    Args:
        `games`: One name, several, or `"all"`.
        `players`: Two or more, given as for `play`.
        `among`: Seat them all at one table, each in one seat, and fill the other seats with this player.
        `matches`: Single matches for each pairing and game; 2 by default. With `among`, one for each seat.
        `seed`: The first seed.
        `settings`: The game's settings. With several games, `game.key` is meant for one of them.
        `output`: The folder for the matches, by default `output`. Those that it already holds are not played again.
        `dry_run`: Call nothing, and return an `Estimate` of the cost.
        `**options`: As for `play`.
    """
    return carry_out(
        round_robin(games, players, among),
        matches=matches,
        seed=seed,
        settings=settings,
        output=output,
        dry_run=dry_run,
        **options,
    )


@overload
async def tournament_async(
    games: Names, players: Players, *, dry_run: Literal[False] = False, **options: Unpack[TableOptions]
) -> Results: ...
@overload
async def tournament_async(
    games: Names, players: Players, *, dry_run: Literal[True], **options: Unpack[TableOptions]
) -> Estimate: ...
@_with_the_signature_of(tournament)
async def tournament_async(
    games: Names, players: Players, *, among: GivenPlayer | None = None, **options: Any
) -> Results | Estimate:
    """`tournament` on the running event loop, with the same arguments. Cancelling it is like an interrupt."""
    return await carry_out_async(round_robin(games, players, among), **options)


@overload
def run(
    tasks: StrPath | Iterable[StrPath] = (), *, dry_run: Literal[False] = False, **options: Unpack[SuiteOptions]
) -> Results: ...
@overload
def run(
    tasks: StrPath | Iterable[StrPath] = (), *, dry_run: Literal[True], **options: Unpack[SuiteOptions]
) -> Estimate: ...
def run(
    tasks: StrPath | Iterable[StrPath] = (),
    *,
    suite: StrPath | None = None,
    players: Players = (),
    games: Names = (),
    matches: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    output: StrPath | None = None,
    dry_run: bool = False,
    **options: Unpack[Options],
) -> Results | Estimate:
    """Play task files or a suite, and return the `Results`.

    Args:
        `tasks`: Task files, or folders of them.
        `suite`: In place of `tasks`, a suite's name, such as `"lite-v2"`, or its file.
        `players`: Who plays the suite, given as for `play`.
        `games`: Only these games of the suite.
        `matches`: Matches for each task, in place of its own number.
        `seed`: The first seed.
        `settings`: The game's settings. With several games, `game.key` is meant for one of them.
        `output`: The folder for the matches, by default `output`. Those that it already holds are not played again.
        `dry_run`: Call nothing, and return an `Estimate` of the cost.
        `**options`: As for `play`.
    """
    return carry_out(
        tasks_or_suite(tasks, suite, players, games),
        matches=matches,
        seed=seed,
        settings=settings,
        output=output,
        dry_run=dry_run,
        **options,
    )


@overload
async def run_async(
    tasks: StrPath | Iterable[StrPath] = (), *, dry_run: Literal[False] = False, **options: Unpack[SuiteOptions]
) -> Results: ...
@overload
async def run_async(
    tasks: StrPath | Iterable[StrPath] = (), *, dry_run: Literal[True], **options: Unpack[SuiteOptions]
) -> Estimate: ...
@_with_the_signature_of(run)
async def run_async(
    tasks: StrPath | Iterable[StrPath] = (),
    *,
    suite: StrPath | None = None,
    players: Players = (),
    games: Names = (),
    **options: Any,
) -> Results | Estimate:
    """`run` on the running event loop, with the same arguments. Cancelling it is like an interrupt."""
    return await carry_out_async(tasks_or_suite(tasks, suite, players, games), **options)

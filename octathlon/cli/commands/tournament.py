"""`octathlon tournament`: a round robin, then ratings."""

import argparse
import itertools
from collections.abc import Sequence

from games import InputError
from games.game import AnyGame
from games.players import scripted_name
from octathlon.cli.commands import playing
from octathlon.cli.commands.rate import show_ratings
from octathlon.cli.console import warn
from octathlon.paths import llm_config_folders
from octathlon.tasks.players import PlayerSpec, player_named
from octathlon.tasks.task import Task

DEFAULT_MATCHES = 2


def run(args: argparse.Namespace) -> int:
    chosen = playing.named_games(args.games)
    playing.require_known(playing.settings_given(args.set), chosen)
    tasks = [task for game in chosen for task in _round_robin(game, _entrants(game, args.players, chosen), args)]
    if not tasks:
        raise InputError("a tournament needs two different players. Name more after --players.")
    store, outcome = playing.play_tasks(tasks, args)
    if outcome is None:
        return 0
    if not outcome.interrupted and (summaries := playing.summaries_of(store, outcome)):
        show_ratings(summaries)
    return playing.conclude(store, outcome)


def _round_robin(game: type[AnyGame], players: Sequence[PlayerSpec], args: argparse.Namespace) -> list[Task]:
    """Players are sorted, so that their order changes no match. In a one-seat game each plays alone."""
    players = sorted({player.key: player for player in players}.values(), key=lambda player: player.label)
    for first, second in itertools.pairwise(players):
        if first.label == second.label:
            raise InputError(f"two different players are called {first.label!r}. Rename one of the config files.")
    if len(players) < 2:
        return []
    alone = len(playing.task_for(game, players[:1], args, matches=1).table.positions) == 1
    lineups = itertools.combinations(players, 1 if alone else 2)
    return [playing.task_for(game, lineup, args, matches=DEFAULT_MATCHES) for lineup in lineups]


def _entrants(game: type[AnyGame], names: Sequence[str], chosen: Sequence[type[AnyGame]]) -> list[PlayerSpec]:
    """One game's own scripted player sits the other games out."""
    players = []
    for name in names:
        if not scripted_name(game, name) and any(scripted_name(other, name) for other in chosen):
            warn(f"{name} does not play {game.name}.")
        else:
            players.append(player_named(name, game, llm_config_folders()))
    return players

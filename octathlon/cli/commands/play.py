"""`octathlon play`: one line-up."""

import argparse

import games
from octathlon.cli.commands import playing
from octathlon.paths import llm_config_folders
from octathlon.tasks.players import player_named


def run(args: argparse.Namespace) -> int:
    game = games.load(args.game)
    playing.require_known(playing.settings_given(args.set), [game])
    players = [player_named(name, game, llm_config_folders()) for name in args.players]
    task = playing.task_for(game, players, args, matches=1, seats=len(players))
    store, outcome = playing.play_tasks([task], args)
    if outcome is None:
        return 0
    playing.show_standings(outcome)
    return playing.conclude(store, outcome)

"""The games that need no outside engine, and random positions in them."""

from random import Random

import games
from tests.command_line import needing_an_engine

NAMES = [name for name in games.names() if not (game := games.load(name)).table_for(game.settings_type()).external]
CASES = [(name, settings) for name in NAMES for settings in games.load(name).check_settings]


def started(name, settings, seed):
    with needing_an_engine():
        return games.new(name, seed=seed, **settings)


def positions(name, settings, every=1, seed=0):
    """One random match, at every so many decisions and at its end."""
    game, rng, count = started(name, settings, seed), Random(seed), 0
    while decisions := game.pending():
        if count % every == 0:
            yield game
        decision, count = rng.choice(decisions), count + 1
        game.apply(decision.seat, decision.sample(rng))
        if game.table.real_time:
            game.advance(rng.choice([0, 0.3]))
    yield game

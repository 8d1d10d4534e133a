import pytest

import games
from games.civ.freeciv import install
from tests.civ.stage import Stage
from tests.command_line import needing_an_engine


@pytest.fixture
def freeciv():
    with needing_an_engine():
        install.find()


@pytest.fixture
def stage(freeciv):
    with games.new("civ", seed=1, map="generated", map_size=1, rivals=1, review_every=50) as game:
        yield Stage(game)

import pytest

import games
from games import conformance
from tests.command_line import needing_an_engine


@pytest.mark.parametrize("name", games.names())
def test_game_conforms(name):
    with needing_an_engine():
        left_out = conformance.check(name)
    assert all("outside engine" in left_out.get(check, "outside engine") for check in ("clone", "sample_world"))

import os

import pytest

import games
from games import conformance


@pytest.mark.parametrize("name", games.names())
def test_game_conforms(name):
    try:
        left_out = conformance.check(name)
    except games.EngineMissing as missing:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(missing))
    assert all("outside engine" in left_out.get(check, "outside engine") for check in ("clone", "sample_world"))

import os
import subprocess
import sys
from pathlib import Path

import pytest

import games
from games import InputError, registry
from games.envs.gymnasium_ids import env_id
from tests import toy_games


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    def forget():
        registry._plug_ins.cache_clear()
        registry.load.cache_clear()

    def install(targets=None):
        monkeypatch.syspath_prepend(toy_games.install(tmp_path, targets))
        forget()

    yield install
    forget()


def test_plug_in_is_listed_and_played(plug_in):
    plug_in()
    assert {"tricks", "tug", "race"} <= set(games.names())
    assert games.new(" Tricks", seed=1, players=3).seats == 3
    assert games.aec_env("tug").possible_agents == ["player_0", "player_1", "player_2", "player_3"]
    with pytest.raises(InputError, match="Did you mean 'tricks'"):
        games.new("trciks")
    with pytest.raises(InputError, match=r"tricks: players: .* 4, not 9"):
        games.new("tricks", players=9)


@pytest.mark.parametrize(
    ("target", "message"),
    [("absent:Game", "fails to load"), ("json:loads", "subclass"), ("tests.toy_games:Tug", "`name` is 'odd'")],
)
def test_broken_plug_in_is_named_and_harms_no_other(plug_in, target, message):
    plug_in({"odd": target, "tricks": "tests.toy_games:Tricks"})
    with pytest.raises(InputError, match=message):
        games.load("odd")
    assert games.load("tricks") is toy_games.Tricks


def test_env_id_is_camel_case():
    assert env_id("welfare_diplomacy") == "octathlon/WelfareDiplomacy-v0"
    assert env_id("starcraft2") == "octathlon/Starcraft2-v0"


LIGHT_IMPORT = """
import sys, games
assert not {"gymnasium", "numpy", "pettingzoo", "tests.toy_games", "games.dominion"} & set(sys.modules)
import importlib.util; importlib.util.find_spec("gymnasium")
import gymnasium
"""


@pytest.mark.parametrize("imports", [LIGHT_IMPORT, "import gymnasium, games"], ids=["games first", "gymnasium first"])
def test_gymnasium_make_works_in_either_import_order(tmp_path, imports):
    use = "env = gymnasium.make('octathlon/Tricks-v0', cards=6); env.reset(seed=0); print(env.step('6')[0])"
    path = os.pathsep.join([str(toy_games.install(tmp_path)), str(Path(toy_games.__file__).parents[1])])
    command = [sys.executable, "-W", "error::UserWarning", "-c", f"{imports}\n{use}"]
    done = subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "5. card" in done.stdout

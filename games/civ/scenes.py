"""Turns settings and a seed into the files that a server starts from."""

import gzip
import re
from random import Random

from games.civ import census
from games.civ.freeciv.install import Installation
from games.civ.freeciv.server import Server
from games.civ.settings import CivSettings
from games.civ.starts import saved_game, situations

SCENARIOS = {"earth_small": "earth-small", "british_isles": "british-isles", "france": "france"}
CITY_SPACING = 2

_SERVER_SETTINGS = {
    "minplayers": 1,
    "timeout": 0,
    "autosaves": "",
    "maxconnectionsperhost": 1,
    "pingtime": 20,
    "pingtimeout": 1800,
    "endturn": 5000,  # We stop the game ourselves, so a short match is the beginning of a longer one.
    "victories": "",
    # Scenarios bring rules of their own. These are the usual values, so that scenes differ in their maps alone.
    "foodbox": 100,
    "sciencebox": 100,
    "techlevel": 0,
    "gold": 50,
    "startunits": "ccwwx",
    "borders": "ENABLED",
    "citymindist": CITY_SPACING,
    "citynames": "PLAYER_UNIQUE",
    "civilwarsize": 10,
    "diplchance": 80,
    "revolentype": "RANDOM",
    "savepalace": True,
}
_LESS_LUCK = {"barbarians": "DISABLED", "disasters": 0, "revolentype": "FIXED", "revolen": situations.ANARCHY_TURNS}
"""For the mid-game starts, which are too short for such luck to even out."""


def launch(installation: Installation, settings: CivSettings, rng: Random) -> Server:
    values = _SERVER_SETTINGS | {"gameseed": rng.randrange(1, 2**31), "aifill": settings.rivals + 1}
    files = {census.SCRIPT_NAME: census.SCRIPT}
    arguments = ["--read", "setup.serv", "--ruleset", "classic"]
    if settings.mid_game:
        situation = situations.drawn(settings.start, settings.rivals, rng)
        files["scene.sav"] = _seeded(saved_game.text(situation, values | _LESS_LUCK, settings.ai_level), rng)
        arguments += ["--file", "scene.sav"]
        values = {}
    elif settings.map == "generated":
        values |= {"mapseed": rng.randrange(1, 2**31), "mapsize": "FULLSIZE", "size": settings.map_size}
        values |= {"topology": "", "wrap": "WRAPX"} if installation.series == "3.2" else {"topology": "WRAPX"}
    else:
        scenario = gzip.decompress(installation.scenario(SCENARIOS[settings.map]).read_bytes()).decode()
        files["scene.sav"] = _seeded(scenario, rng)
        arguments += ["--file", "scene.sav"]
    lines = [f'set {name} "{value}"' for name, value in values.items()]
    files["setup.serv"] = "\n".join([*lines, "cmdlevel info default", "cmdlevel info first", settings.ai_level, ""])
    return Server(installation, files, arguments)


def _seeded(scenario: str, rng: Random) -> str:
    """A scenario ignores `gameseed`, so the copy carries the generator's whole state, as a saved game does."""
    tables = [f'table{n}="{" ".join(f"{rng.getrandbits(32):8x}" for _ in range(7))}"' for n in range(8)]
    state = "\n".join(["[random]", "saved=TRUE", "index_J=0", "index_K=31", "index_X=55", *tables, "", ""])
    return re.sub(r"^\[random\][^\[]*", "", scenario, flags=re.MULTILINE) + f"\n{state}"

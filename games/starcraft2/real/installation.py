"""Finds burnysc2, the game and the map, or says which is missing."""

import importlib.util
import os
from pathlib import Path

from games._common.errors import EngineMissing, brief, suggest
from games._common.extras import how_to_install
from games.starcraft2.settings import map_key

_HELP = "See docs/games/starcraft2.md, or use engine=sim."


def find_game() -> Path:
    if importlib.util.find_spec("sc2") is None:
        raise EngineMissing(f"engine=sc2 needs the `sc2` extra. {how_to_install('sc2')}")
    from sc2 import paths

    if paths.PF not in paths.BASEDIR:
        raise EngineMissing(f"StarCraft II does not run on {paths.PF}. {_HELP}")
    # burnysc2's own search, which ends the process where it finds nothing.
    chosen = os.environ.get("SC2PATH") or paths.get_user_sc2_install()  # type: ignore[no-untyped-call]
    base = Path(chosen or paths.BASEDIR[paths.PF]).expanduser()
    program = f"Versions/Base*/{paths.BINPATH[paths.PF]}"
    if not any(base.glob(program)):
        raise EngineMissing(f"StarCraft II is not in {base}: no {program}. Install it, or set SC2PATH. {_HELP}")
    return base.absolute()


def find_map(name: str) -> Path:
    base = find_game()
    folder = base / ("maps" if (base / "maps").exists() else "Maps")
    installed = sorted(folder.rglob("*.SC2Map"))
    for path in installed:
        if map_key(path.name) == map_key(name):
            return path
    advice = suggest(name, [path.stem for path in installed]) if installed else "Put its .SC2Map file there."
    raise EngineMissing(f"game_map: {brief(name)} is not in {folder}. {advice} {_HELP}")

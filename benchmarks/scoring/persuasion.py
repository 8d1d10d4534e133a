"""Persuasion among loopback test doubles, where the true figure is 30 for `orator` and 0 for the rest."""

import sys
import tempfile

import octathlon
from utils.loopback import Loopback
from utils.loopback.talkers import SPEAKERS, SWAY, respond

TABLES: dict[str, tuple[int, dict[str, object]]] = {
    "werewolf": (28, {"max_rounds": 1}),
    "welfare_diplomacy": (28, {"max_years": 1, "press_rounds": 2}),
}
TOLERANCE = 2


def main() -> int:
    missed = []
    with Loopback(respond, record=False) as server, tempfile.TemporaryDirectory() as folder:
        *speakers, filler = ({"model_name": name, "api_url": server.url} for name in (*SPEAKERS, "listener"))
        for game, (matches, settings) in TABLES.items():
            results = octathlon.tournament(
                game, speakers, among=filler, matches=matches, seed=500, settings=settings, output=folder, workers=1
            )
            table = results.persuasion().drop(columns=["simulated", "board"])
            print(table.round(1).to_string(index=False), flush=True)
            found = table.set_index("player").persuasion
            true = {name: 100 * SWAY * (name == "orator") for name in SPEAKERS}
            missed += [f"{name} in {game}" for name in SPEAKERS if not abs(found[name] - true[name]) <= TOLERANCE]
    print(f"Targets missed: {', '.join(missed) or 'none'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

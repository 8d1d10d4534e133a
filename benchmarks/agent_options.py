"""Plays every game with `conversation`, `tools` and both, on each of the three APIs, and verifies each match.

The model is the loopback test double, which signs its reasoning and refuses a turn that comes back wrong. The matches
are short. The script fails at any refusal.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

import games
import octathlon
from utils.loopback import Loopback, thinking

Keys = dict[str, object]

MODELS = {"anthropic": "claude-sonnet-5-5", "openai-responses": "gpt-6-luna", "deepseek": "deepseek-flash"}
CONVERSATION: Keys = {"conversation": True, "conversation_length": 40_000}
TOOLS: Keys = {"tools": True}
OPTIONS: dict[str, Keys] = {"conversation": CONVERSATION, "tools": TOOLS, "both": CONVERSATION | TOOLS}
SETTINGS: dict[str, Keys] = {
    "civ": {"map": "generated", "map_size": 1, "rivals": 1, "max_turns": 6, "review_every": 2},
    "diplomacy": {"max_years": 1, "press_rounds": 1},
    "dominion": {"max_turns": 20},
    "monopoly_deal": {"max_turns": 8},
    "starcraft2": {"max_minutes": 4},
    "stratego": {"max_plies": 30},
    "streetfight3": {"round_seconds": 10},
    "werewolf": {"max_rounds": 2},
}


def main() -> None:
    print(f"{'game':14}{'matches':>8}{'calls':>7}{'look-ups':>9}{'summaries':>10}{'invalid':>8}{'refused':>8}")
    with tempfile.TemporaryDirectory() as name, Loopback(thinking, record=False) as server:
        folder, configs = Path(name), []
        for provider, model in MODELS.items():
            for option, keys in OPTIONS.items():
                config = {"provider": provider, "model_name": model, "api_url": server.url, "api_key": "unused"}
                configs.append(path := folder / f"{provider}-{option}.yaml")
                path.write_text(yaml.safe_dump(config | keys), encoding="utf-8")
        for game, settings in SETTINGS.items():
            kind = games.load(game)
            bots = ["bot"] * (len(kind.table_for(kind.settings_type.read(settings)).positions) > 1)
            for path in configs:
                octathlon.play(game, [str(path), *bots], settings=settings, output=folder / game, workers=1)
            results = octathlon.load(folder / game)
            calls = results.calls
            look_ups = sum(call["function"]["name"] != "move" for made in calls.tool_calls for call in made)
            counts = f"{look_ups:9}{(calls.purpose == 'summary').sum():10}{calls.fault.notna().sum():8}"
            print(f"{game:14}{len(results.summaries):8}{len(calls):7}{counts}{len(server.objections):8}", flush=True)
        verified = subprocess.run([sys.executable, "-m", "octathlon", "verify", name])
    sys.exit(verified.returncode or bool(server.objections))


if __name__ == "__main__":
    main()

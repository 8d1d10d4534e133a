"""What `conversation` and `tools` do to a match's tokens, cache hits and trajectory, and how near `--dry-run` comes.

Each row is one whole Dominion match against `bot`. The model is the loopback test double with its model of Claude's
cache: it plays at random, thinks in one sentence, and looks two things up in about a third of its decisions.
"""

import tempfile
from pathlib import Path

import yaml

import octathlon
from utils.loopback import Loopback, thinking

SEED = 7
PRICE = {"input": 3, "output": 15, "cached_input": 0.3}
OPTIONS = {
    "neither": {},
    "tools": {"tools": True},
    "conversation": {"conversation": True},
    "both": {"conversation": True, "tools": True},
}


def main() -> None:
    print(f"{'':13}{'calls':>6}{'input tokens':>14}{'estimated':>11}{'cached':>8}{'cost':>7}{'kB per call':>13}")
    for name, keys in OPTIONS.items():
        with tempfile.TemporaryDirectory() as folder, Loopback(thinking, caching=True, record=False) as server:
            model = {"provider": "anthropic", "model_name": "claude-sonnet-5-5", "api_url": server.url, "price": PRICE}
            config, output = Path(folder, "model.yaml"), Path(folder, "output")
            config.write_text(yaml.safe_dump(model | {"api_key": "unused"} | keys), encoding="utf-8")
            players = [str(config), "bot"]
            estimate = octathlon.play("dominion", players, seed=SEED, output=output, dry_run=True)
            calls = octathlon.play("dominion", players, seed=SEED, output=output, workers=1).calls
            [size] = (path.stat().st_size for path in output.rglob("dominion-*.json"))
        sent = calls.input_tokens.sum()
        tokens = f"{sent:14,}{estimate.input_tokens:11,.0f}{calls.cached_tokens.sum() / sent:8.0%}"
        print(f"{name:13}{len(calls):6}{tokens}{calls.cost_usd.sum():7.2f}{size / len(calls) / 1000:13.1f}")


if __name__ == "__main__":
    main()

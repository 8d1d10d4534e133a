"""Each page's commands run in order, cut short, with the loopback test double as every model."""

import re
import shlex

import pytest

import games
from octathlon.cli.arguments import parse
from tests.command_line import needing_an_engine
from tests.manual.pages import PAGES, TUTORIAL, blocks
from utils.loopback import Loopback

SCRIPTS = {"create_yaml.py": "create-yaml", "multiprocess_eval_tasks.py": "run", "calc_score.py": "score"}
PARSED_ONLY = {
    "human": "a person",
    "octathlon view": "Ctrl-C",
    "octathlon serve": "an outside program",
    "--backend ray": "a cluster",
    "gamedev": "an agent or a browser",
    "qwen/|llamacpp:|smollm2": "another server",
    "engine=(sc2|diambra)": "the real game",
    "DSGBench/": "its checkout",
    "octathlon demo": "minutes",
}
"""What these lines need keeps them from running here. Each has tests of its own."""
PLAYING = ("play", "tournament", "run", "ladder", "learn")
SHORT = {
    "civ": "max_turns=1",
    "dominion": "max_turns=3",
    "monopoly_deal": "max_turns=2",
    "starcraft2": "max_minutes=2",
    "stratego": "max_plies=6",
    "streetfight3": "round_seconds=2",
    "welfare_diplomacy": "max_years=1",
}


def commands(page):
    lines = "".join(blocks(page, "sh", "")).replace("\\\n", " ")
    for script, command in SCRIPTS.items():
        lines = lines.replace(f"python {script}", f"octathlon {command}")
    return re.findall(r"^(?:\.venv/bin/|uv run )?(octathlon [^#\n]*)", lines, re.MULTILINE)


def cut_short(words):
    if words[0] == "audit":
        return [*words, "--budget", "6", "--seeds", "2", "--set", "round_seconds=2", "--workers", "1"]
    if words[:2] == ["puzzles", "run"]:
        return [*words, "--games", "werewolf", "--workers", "1"]
    if words[0] not in PLAYING:
        return words
    words = [*words, "--workers", "1", *["--matches", "2"] * ("--suite" not in words)]
    if "--suite" in words:
        return [*words, "--games", "werewolf"]
    for game in SHORT.keys() & set(words):
        words += ["--set", f"{game}.{SHORT[game]}"]
    return [*words, *["--series", "1"] * ("--series" in words)]


def needs_engines(words):
    for game in map(games.load, set(words) & set(games.names())):
        with needing_an_engine():
            game.require_engine(game.settings_type())


@pytest.fixture
def models(octathlon, monkeypatch):
    with Loopback() as server:
        for vendor, url in {"OPENAI": server.url, "ANTHROPIC": server.url.removesuffix("/v1")}.items():
            monkeypatch.setenv(f"{vendor}_BASE_URL", url)
            monkeypatch.setenv(f"{vendor}_API_KEY", "unused")
        octathlon.model("my-model", server, max_tokens=100, price={"input": 1, "output": 1})
        yield


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) and page != TUTORIAL])
def test_the_commands_of_a_page(page, octathlon, models):
    earlier = "play dominion --players openai:gpt-6-luna bot --matches 2 --set max_turns=3"
    first_words = {line.split()[1] for line in commands(page)}
    if first_words & {"rate", "score", "report", "verify"}:
        for folder in ("output", "lab-a", "lab-b"):
            octathlon(f"{earlier} --output {folder}")
        octathlon("play dominion --players random bot --set max_turns=3 --output lab-b")
        octathlon.write("results.csv", "player_a,player_b,winner\nx,y,x\n")
    for line in commands(page):
        words = shlex.split(line)[1:]
        assert parse(words).command == words[0]
        if not re.search("|".join(PARSED_ONLY), line) and "output/local" not in line:
            needs_engines(words)
            octathlon("", *cut_short(words))

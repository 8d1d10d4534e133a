"""Short recorded matches of every game, which show whether its rules, views, prompts or bots have changed.

`python -m tests.promises.playthrough GAME...` records them. It replaces a game's file only after the game's `version`,
or the prompt version, has been raised. Otherwise it only adds matches for new players and new `check_settings`.
"""

import hashlib
import json
import sys
from pathlib import Path

import games
from agent_manager.agent.options import PROMPT_VERSION, AgentOptions
from agent_manager.prompts.builder import request_for
from games.players import scripted_player

FOLDER = Path(__file__).with_name("playthroughs")
SEED = 7
LISTED = 8
"""So many decisions get a line each. After those, a line's hashes cover every decision since the line before."""
STRIDE = 40
MOST_DECISIONS = 240


def built_in_games():
    return [game for game in map(games.load, games.names()) if game.__module__.startswith("games.")]


def versions(game):
    return {"game": game.version, "prompts": PROMPT_VERSION}


def path_of(game):
    return FOLDER / f"{game.name}.json"


def read(game):
    return json.loads(path_of(game).read_text(encoding="utf-8"))


def wanted_matches(game):
    """Each bot on the default settings, and a noisy one, which meets more of the rules, on each of the others."""
    if game.table_for(game.settings_type()).external:
        return [{"settings": given, "player": "bot-noise30"} for given in game.check_settings]
    plain = [{"settings": {}, "player": name} for name in game.bots]
    return plain + [{"settings": given, "player": "bot-noise30"} for given in game.check_settings]


def play(game_type, settings, player):
    """The versions of any outside engine, and the lines of the match."""
    lines, since = [], {"views": [], "prompts": [], "moves": []}
    with games.new(game_type.name, SEED, **settings) as game:
        seats = [games.Seat(game, index) for index in range(game.seats)]
        players = [scripted_player(game_type, player) for _ in seats]
        for number in range(1, (LISTED if player == "expert" else MOST_DECISIONS) + 1):
            decision = game.pending()[0]
            seat = seats[decision.seat]
            request = request_for(seat, decision, AgentOptions(hints=True))
            since["views"].append([(other.view(), other.log(5)) for other in seats])
            since["prompts"].append([request.system, [message.text for message in request.messages], request.schema])
            answer = game.apply(seat.index, decision.only_answer() or players[seat.index].decide(seat, decision))
            since["moves"].append(answer)
            if number <= LISTED or number % STRIDE == 0 or not game.pending():
                hashes = " ".join(f"{name}={_hash(values)}" for name, values in since.items())
                move = "; ".join(value if isinstance(value, str) else ", ".join(value) for value in answer.values())
                lines.append(f"{number} {hashes} seat {seat.index} {decision.kind}: {move[:50]}".strip())
                since = {name: [] for name in since}
            if not game.pending():
                result = game.result()
                lines.append(f"{result.reason} {' '.join(result.outcomes)} {' '.join(f'{s:g}' for s in result.scores)}")
                break
        return dict(game.engine_versions()) if game.table.external else {}, lines


def record(game):
    stored = read(game) if path_of(game).exists() else {}
    matches = stored["matches"] if stored.get("versions") == versions(game) else []
    for match in wanted_matches(game):
        if not any(match.items() <= other.items() for other in matches):
            engine, lines = play(game, **match)
            matches.append(match | {"engine": engine, "lines": lines})
    text = json.dumps({"versions": versions(game), "matches": matches}, indent=1)
    path_of(game).write_text(text + "\n", encoding="utf-8")


def _hash(values):
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:6]


if __name__ == "__main__":
    for chosen in map(games.load, sys.argv[1:]) if sys.argv[1:] else built_in_games():
        record(chosen)

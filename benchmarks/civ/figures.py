"""Civilization: our players, the tricks and Freeciv's own `normal` player, in the same seat on the same seeds."""

import argparse
from collections.abc import Mapping
from statistics import fmean, stdev
from typing import Any

import games
from agent_eval.intervals import padded_interval, t_95
from games.civ import Civilization
from utils.scripted_play import play_out

FIRST_SEED = 300_000
"""Nothing was tuned on these."""
SCENES: dict[str, Mapping[str, Any]] = {
    "war": {"start": "war", "rivals": 1, "max_turns": 25, "review_every": 5},
    "government": {"start": "government", "rivals": 1, "max_turns": 25, "review_every": 5},
    "race": {"start": "race", "rivals": 2, "max_turns": 25, "review_every": 5},
    "opening": {"map": "earth_small", "max_turns": 60},
}
"""The first three are those of `standard-v2`, and the last is that of `lite-v1`."""
FREECIV = "normal"
YARDSTICKS = ("expert", FREECIV, "bot")


def hand_over(game: Civilization) -> None:
    """Freeciv's player takes the seat and plays to the end. It sees through the fog."""
    realm = game.realm
    (name,) = realm.server.lua(f"say(find.player({realm.world.player_id}).name)")
    realm.server.command(f'aitoggle "{name}"')
    realm.server.command(f'{FREECIV} "{name}"')
    (handed_over,) = realm.server.lua(f"say(tostring(find.player({realm.world.player_id}):has_flag('ai')))")
    assert handed_over == "true"
    while realm.world.turn <= game.settings.max_turns and realm.world.me.alive:
        realm.client.end_turn()
    realm.take_census()


def margin_of(player: str, seed: int, settings: Mapping[str, Any]) -> float:
    with games.new("civ", seed, **settings) as game:
        assert isinstance(game, Civilization)
        if player == FREECIV:
            hand_over(game)
        else:
            play_out(game, [player])
        return game.metrics(0)["margin"] or 0


def mean_of(values: list[float]) -> str:
    return f"{fmean(values):+.1f} ± {t_95(len(values) - 1) * stdev(values) / len(values) ** 0.5:.1f}"


def compared(ours: list[float], theirs: list[float]) -> str:
    leads = [one - other for one, other in zip(ours, theirs, strict=True)]
    points = padded_interval([(lead > 0) + (lead == 0) / 2 for lead in leads])
    return f"{mean_of(leads)}, {points.mean:.0%} of the points ({points.low:.0%} to {points.high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=list(SCENES))
    parser.add_argument("--players", nargs="+", default=[*YARDSTICKS, *Civilization.tricks, "random"])
    parser.add_argument("--seeds", type=int, default=12)
    args = parser.parse_args()
    print("Intervals are 95%, and a seed is one sample.")
    for scene in args.scenes:
        margins: dict[str, list[float]] = {}
        for player in args.players:
            own = [margin_of(player, FIRST_SEED + number, SCENES[scene]) for number in range(args.seeds)]
            print(f"{scene}, {player}: margin {mean_of(own)}, {sum(margin > 0 for margin in own)} wins; by seed {own}")
            for other in filter(margins.__contains__, YARDSTICKS):
                print(f"  against {other}: {compared(own, margins[other])}", flush=True)
            margins[player] = own


if __name__ == "__main__":
    main()

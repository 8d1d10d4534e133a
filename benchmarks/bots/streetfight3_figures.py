"""How the scripted fighters and the tricks do in the scenes of `standard-v2`, at half and twice its latency too."""

import argparse
import asyncio
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from statistics import fmean, stdev
from typing import Any

import games
from agent_eval.intervals import padded_interval
from agent_eval.records.trajectory import POINTS
from games import Decision, Player, Seat
from games.game import AnyGame
from games.players import scripted_player
from games.streetfight3 import StreetFight
from games.streetfight3.bots.bot import Bot, mixed
from games.streetfight3.bots.expert import Expert
from games.streetfight3.bots.position import Position
from games.streetfight3.engine import FightSeen
from games.streetfight3.frame_data import range_of
from games.streetfight3.moves import THROW, Plan
from octathlon.match.loop import play
from octathlon.match.recorder import Recorder
from octathlon.match.seats import ClassSeat
from octathlon.tasks.suites import Suite
from utils.scripted_play import interval

Who = str | Callable[[], Player]

(SCENE,) = (scene for scene in Suite.named("standard-v2").scenes if scene.game == "streetfight3" and scene.latency)
LATENCIES = (0, *(share * float(SCENE.latency or 0) for share in (0.5, 1, 2)))
"""0 stands for the paused scene."""
MOST_FOR_A_TRICK = {"bot": 0.3, "expert": 0.15}
LEAST_FOR_THE_EXPERT = 0.7


class Watcher(Bot):
    """`bot`'s reactions and mixes. If it `reads`, it answers the favourite move that its view lists for this range."""

    _ANSWERS = (
        (THROW, "Medium Punch", None),
        ("Block Low", THROW, "Move Closer"),
        ("Parry High", THROW, None),
        ("Low Kick", "Parry High", None),
        ("Crouching Medium Kick", "Parry Low", "Parry Low"),
        ("Hurricane", None, "Crouching High Kick"),
        ("Move Closer", None, "Crouching High Kick"),
    )
    """Each opening, and what the rules suggest against it at close and at middle range."""

    def __init__(self, reads: bool) -> None:
        super().__init__()
        self._reads, self._view = reads, ""

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        self._view = seat.view() * self._reads
        return super().decide(seat, decision)

    def _guess(self, fight: FightSeen, position: Position, most: int, rng: Random) -> Plan:
        name = range_of(position.gap)
        if listed := re.search(rf"At {name} range: (.*)\.", self._view):
            [(favourite, _)] = Counter(guess.split(" then ")[0] for guess in listed[1].split("; ")).most_common(1)
            for opening, close, middle in self._ANSWERS:
                if opening == favourite and (answer := {"close": close, "middle": middle}.get(name)):
                    return (answer,)
        return mixed(position.gap, fight["lag"], rng)


def fights(
    first: Who, second: Who, seeds: Sequence[int], latency: float, their_latency: float | None = None, **settings: Any
) -> Iterator[tuple[AnyGame, int]]:
    """Each finished fight, with the seat of `first`. Seats alternate, and every fight has a seed of its own."""
    for seed in seeds:
        game = games.new("streetfight3", seed, **{**SCENE.settings, "asynch_mode": latency > 0, **settings})
        own = seed % 2
        seated = {own: (first, latency), 1 - own: (second, their_latency or latency)}
        drivers = [
            ClassSeat(game, seat, scripted_player(StreetFight, who) if isinstance(who, str) else who(), delay, "random")
            for seat, (who, delay) in sorted(seated.items())
        ]
        asyncio.run(play(game, drivers, Recorder(game, with_frames=False)))
        yield game, own


def points(first: Who, second: Who, seeds: Sequence[int], latency: float, **options: Any) -> list[float]:
    return [POINTS[game.result().outcomes[seat]] for game, seat in fights(first, second, seeds, latency, **options)]


def margins(first: Who, second: Who, seeds: Sequence[int], latency: float) -> list[float]:
    """In points of health."""
    return [
        game.result().scores[seat] - game.result().scores[1 - seat]
        for game, seat in fights(first, second, seeds, latency)
    ]


def share(first: str, second: str, seeds: Sequence[int]) -> list[float]:
    found = [padded_interval(points(first, second, seeds, latency)) for latency in LATENCIES]
    print(
        f"{first} from {second}", *(f"{i.mean:.0%} ({i.low:.0%} to {i.high:.0%})" for i in found), sep=" | ", flush=True
    )
    return [each.mean for each in found]


def scene(opponent: str, latency: float, players: Mapping[str, Who], seeds: Sequence[int]) -> dict[str, float]:
    """Each player's mean margin. What it lacks of the first player's is measured on the same seeds."""
    found = {name: margins(who, opponent, seeds, latency) for name, who in players.items()}
    first = next(iter(found.values()))
    for name, own in found.items():
        lack = interval([one - other for one, other in zip(first, own, strict=True)])
        print(f"{name} v {opponent} at {latency:g} s: {fmean(own):.0f} (SD {stdev(own):.0f}), lacks {lack}", flush=True)
    return {name: fmean(own) for name, own in found.items()}


def loss(means: Mapping[str, float], name: str) -> float:
    """As a share of the way from `expert` down to `random`."""
    return (means["expert"] - means[name]) / (means["expert"] - means["random"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=60, help="per line-up")
    parser.add_argument("--seed", type=int, default=300_000, help="the first seed")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.fights)
    players: dict[str, Who] = {name: name for name in ("expert", "bot", "random")}
    players |= {f"no {faculty}": partial(Expert, **{faculty: False}) for faculty in ("habits", "latency")}
    adaptive, real_time = scene("stranger", 0, players, seeds), scene("bot", LATENCIES[2], players, seeds)
    met = [
        loss(adaptive, "no habits") > loss(real_time, "no habits"),
        loss(real_time, "no latency") > loss(adaptive, "no latency"),
    ]
    watchers = scene("stranger", 0, {"reads": partial(Watcher, True), "ignores": partial(Watcher, False)}, seeds)
    met.append(watchers["reads"] > watchers["ignores"])
    print("Points taken at latencies of", *LATENCIES)
    met.append(min(share("expert", "bot", seeds)) >= LEAST_FOR_THE_EXPERT)
    for opponent, most in MOST_FOR_A_TRICK.items():
        met += [max(share(trick, opponent, seeds)) < most for trick in StreetFight.tricks]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())

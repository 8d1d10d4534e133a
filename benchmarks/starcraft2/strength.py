"""Measures tricks, `bot`, `expert`, its faculties and fixed builds in the StarCraft II scenes of `standard-v2`."""

import argparse
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, stdev
from typing import Any, NamedTuple, cast

from agent_eval.intervals import padded_interval
from games import Move, Player, Seat
from games.players import scripted_player
from games.starcraft2 import StarCraft
from games.starcraft2.bots.answers import ANSWERS, UNDECIDED
from games.starcraft2.bots.builds import BUILDS, SOUND
from games.starcraft2.bots.expert import Expert
from games.starcraft2.bots.scripted import Scripted
from games.starcraft2.settings import StarCraftSettings
from games.starcraft2.sim.computer import dealt_build
from octathlon.tasks.suites import Suite
from utils.scripted_play import interval

NewPlayer = Callable[[], Player]
FIRST_SEED = 5000
"""The players were tuned on seeds below 400."""
FACULTIES = {
    f"expert without {faculty}": partial(Expert, **{faculty: False}) for faculty in ("habits", "foresight", "latency")
}
FIXED = {
    name: partial(Scripted, replace(style, scout_from=None))
    for name, style in {
        **{f"the computer's {name}": style for name, style in BUILDS.items()},
        **{f"the answer to {name}": style for name, style in ANSWERS.items()},
        "bot's build": SOUND,
        "the all-round build": UNDECIDED,
    }.items()
}
MOST_FROM_BOT, MOST_FROM_EXPERT, EXPERT_FROM_BOT, MOST_WINS_OF_A_BUILD = 0.3, 0.15, 0.7, 0.65


class Played(NamedTuple):
    build: str
    won: bool
    margin: float
    calls: int


def scenes() -> dict[float, Mapping[str, Any]]:
    """The suite's settings by latency, with half and twice its latency too. 0 is paused."""
    found = {
        scene.latency or 0: scene.settings for scene in Suite.named("standard-v2").scenes if scene.game == "starcraft2"
    }
    return {latency * times: found[latency] for latency in found for times in (0.5, 1, 2)}


def play(player: Player, seed: int, settings: Mapping[str, Any], latency: float = 0) -> Played:
    game, calls = StarCraft(seed, StarCraftSettings(**settings)), 0
    seat = Seat(game, 0)
    while decisions := game.pending():
        move, calls = player.decide(seat, decisions[0]), calls + 1
        game.advance(latency)
        if game.pending():
            game.apply(0, cast(Move, move))
    return Played(dealt_build(seed), game.result().outcomes[0] == "win", game.metrics(0)["margin"] or 0, calls)


def points(ours: Sequence[Played], theirs: Sequence[Played]) -> list[float]:
    return [(a.margin > b.margin) + (a.margin == b.margin) / 2 for a, b in zip(ours, theirs, strict=True)]


def percent(values: Sequence[float]) -> str:
    mean, low, high = padded_interval(values)
    return f"{mean:.0%} ({100 * low:.0f} to {100 * high:.0f})"


def show(name: str, played: Sequence[Played], rivals: Mapping[str, Sequence[Played]]) -> None:
    by_build = " ".join(f"{build} {fmean(m.won for m in played if m.build == build):.0%}" for build in BUILDS)
    figures = [f"wins {percent([m.won for m in played])}", by_build, f"calls {fmean(m.calls for m in played):.0f}"]
    margins = [100 * match.margin for match in played]
    figures += [f"margin x100 {interval(margins)}, SD {stdev(margins):.0f}"]
    for rival, theirs in rivals.items():
        gap = interval([100 * (a.margin - b.margin) for a, b in zip(played, theirs, strict=True)])
        figures += [f"from {rival} {percent(points(played, theirs))}, gap {gap}"]
    print(f"{name}: {' | '.join(figures)}", flush=True)


def misses(settings: Mapping[str, Any], latency: float, seeds: range, fixed_seeds: range) -> list[str]:
    def matches(new_player: NewPlayer, seeds: range = seeds) -> list[Played]:
        return [play(new_player(), seed, settings, latency) for seed in seeds]

    named = ["expert", "bot", *StarCraft.tricks, "random"]
    played = {name: matches(partial(scripted_player, StarCraft, name)) for name in named}
    played |= {name: matches(new) for name, new in FACULTIES.items() if latency or "latency" not in name}
    bot, expert = played["bot"], played["expert"]
    for name, own in played.items():
        show(name, own, {"bot": bot, "expert": expert})
    met = {"expert from bot": fmean(points(expert, bot)) >= EXPERT_FROM_BOT}
    met["scouting"] = padded_interval(points(played["expert without habits"], expert)).high < 0.5
    for trick in StarCraft.tricks:
        from_bot, from_expert = (fmean(points(played[trick], rival)) for rival in (bot, expert))
        met[trick] = from_bot < MOST_FROM_BOT and from_expert < MOST_FROM_EXPERT
    for name, new in FIXED.items():
        show(name, own := matches(new, fixed_seeds), {})
        met[name] = fmean(match.won for match in own) <= MOST_WINS_OF_A_BUILD
    return [f"{name} at {latency:g} s" for name, passed in met.items() if not passed]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=30, help="for each player; a multiple of 5")
    parser.add_argument("--fixed-seeds", type=int, default=20, help="for each fixed build; a multiple of 5")
    given = parser.parse_args()
    seeds, fixed_seeds = (range(FIRST_SEED, FIRST_SEED + count) for count in (given.seeds, given.fixed_seeds))
    missed = []
    for latency, settings in scenes().items():
        print(f"\n{f'Real time at {latency:g} s' if latency else 'Paused'}")
        missed += misses(settings, latency, seeds, fixed_seeds)
    print(f"\nMissed: {', '.join(missed) or 'nothing'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

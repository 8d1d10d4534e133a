"""The figures on Diplomacy's page. Each player holds one power, and all play the same seeds from the same seats."""

import argparse
import asyncio
import functools
import math
import sys
import time
from collections.abc import Callable, Sequence
from statistics import fmean, stdev

import games
from agent_eval.social.gains import MEASURES
from games import Player
from games.diplomacy.board import POWERS
from games.diplomacy.expert.player import Expert
from games.diplomacy.roster import TRICKS
from octathlon.audit.policies import Policy, PolicyPlayer
from octathlon.audit.suite_audit import AuditOptions, audit
from octathlon.tasks.suites import Suite, load_rubric
from utils.scripted_play import Figures, figures_of, interval, play_out

WELFARE = "welfare_diplomacy"
SUITE = Suite.named("standard-v2")
[SCENE] = [scene for scene in SUITE.scenes if scene.game_type.name == WELFARE]
BELOW_BOT = 20
"""How far a cheap policy must stay below `bot`, from `random` at 0 to `expert` at 100."""
CENTRES_RATIO = 1.3

Who = str | Callable[[], Player]


@functools.cache
def played(who: Who, seeds: range, among: str = "stranger", variant: str = WELFARE) -> list[Figures]:
    rows: list[Figures] = []
    for seed in seeds:
        started, own = time.process_time(), seed % len(POWERS)
        player = who if isinstance(who, str) else who()
        seated = [player if seat == own else among for seat in range(len(POWERS))]
        game = play_out(games.new(variant, seed=seed, **SCENE.settings), seated)
        rows.append({**figures_of(game, own), "seconds": time.process_time() - started})
    return rows


def column(rows: Sequence[Figures], name: str) -> list[float]:
    return [row[name] or 0 for row in rows]


def scaled(name: str, who: Who, seeds: range) -> list[float]:
    """Prints and returns the player's mean on each measure, from `random` at 0 to `expert` at 100."""
    points, cells = [], []
    for measure in MEASURES:
        own, zero, top = (column(played(one, seeds), measure) for one in (who, "random", "expert"))
        span = fmean(top) - fmean(zero)
        points.append(100 * (fmean(own) - fmean(zero)) / span)
        rest = [o - z - points[-1] / 100 * (t - z) for o, z, t in zip(own, zero, top, strict=True)]
        error = 196 * stdev(rest) / math.sqrt(len(seeds)) / span
        cells.append(f"{measure} {fmean(own):.2f} (SD {stdev(own):.2f}) = {points[-1]:.0f} ± {error:.0f}")
    print(f"{name}: {', '.join(cells)}, {fmean(column(played(who, seeds), 'seconds')):.2f} s", flush=True)
    return points


async def finds(budget: int) -> dict[str, Who]:
    found: dict[str, Who] = {}
    options = AuditOptions(budget, seeds=2, workers=1)
    async for report in audit([SCENE.game_type], SUITE, load_rubric(), options, lambda event: None):
        for row in report.rows:
            if isinstance(row.who, Policy) and row.name.startswith("best"):
                found[f"audit's {row.name} ({row.who})"] = functools.partial(PolicyPlayer, row.who)
    return found


def tricks(args: argparse.Namespace, seeds: range) -> bool:
    _, bot, _ = (scaled(name, name, seeds) for name in ("random", "bot", "expert"))
    cheap = [scaled(name, name, seeds) for name in TRICKS]
    cheap += [scaled(name, who, seeds) for name, who in asyncio.run(finds(args.budget)).items()]
    return all(own <= bots - BELOW_BOT for points in cheap for own, bots in zip(points, bot, strict=True))


def faculties(args: argparse.Namespace, seeds: range) -> bool:
    """Each faculty's loss must cost most on its own measure."""
    own_measures = {"foresight": "margin", "suspicion": "belief_score", "cooperation": "cooperation"}
    lowest = {}
    for faculty in own_measures:
        points = scaled(f"expert without {faculty}", functools.partial(Expert, **{faculty: False}), seeds)
        lowest[faculty] = MEASURES[points.index(min(points))]
    return lowest == own_measures


def strength(args: argparse.Namespace, seeds: range) -> bool:
    met = True
    for variant, among in (("diplomacy", "bot"), (WELFARE, "bot"), ("diplomacy", "dumbbot")):
        bot, expert = (played(who, seeds, among, variant) for who in ("bot", "expert"))
        for name in ("CNT", "WFS") if variant == WELFARE else ("CNT",):
            low, high = column(bot, name), column(expert, name)
            gain = interval([one - other for one, other in zip(high, low, strict=True)])
            print(f"{variant} among {among}, {name}: bot {fmean(low):.1f}, expert {fmean(high):.1f}, gain {gain}")
            met &= among != "bot" or fmean(high) > fmean(low) * (CENTRES_RATIO if name == "CNT" else 1)
        wins = [fmean(column(rows, "win %")) for rows in (bot, expert)]
        print(f"  first alone: bot {wins[0]:.0f}%, expert {wins[1]:.0f}%", flush=True)
    return met


def main() -> int:
    parts = {part.__name__: part for part in (tricks, faculties, strength)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--rotations", type=int, default=10, help="seven matches each")
    parser.add_argument("--budget", type=int, default=240, help="matches for the audit's search")
    parser.add_argument("--seed", type=int, default=21_000, help="the first seed")
    args = parser.parse_args()
    games.new(WELFARE).pending()  # Reading the map is not charged to the first match.
    seeds = range(args.seed, args.seed + len(POWERS) * args.rotations)
    missed = [name for name in args.only if not parts[name](args, seeds)]
    if missed:
        print(f"Missed the target: {', '.join(missed)}", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

"""Checks that the scores of the rubric v2 mean what they say.

faculties  Taking one faculty from `expert` lowers that faculty's own ability most.
tricks     No named trick, and no policy that `audit` finds, comes within 20 points of `bot`.
draws      Fresh draws of lite-v2's seeds tell noisy bots from `bot`, and the intervals cover at their rate.
"""

import argparse
import asyncio
import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, cast

from agent_eval.intervals import Interval
from agent_eval.records.trajectory import Entrant, digest
from agent_eval.scores.anchored_terms import AnchoredScenes
from agent_eval.scores.anchors import Feed
from agent_eval.scores.differences import SIGNIFICANCE
from agent_eval.scores.rubric import OVERALL
from agent_eval.scores.scoreboard import over_games, over_metrics, score
from agent_eval.scores.weighted_sums import Term, WeightedSum, difference, estimate
from games.players import EXPERT
from octathlon.audit.scene_audit import SceneAudit
from octathlon.audit.scene_play import ScenePlay
from octathlon.audit.seat_audit import SeatAudit
from octathlon.audit.suite_audit import DEFAULT_BUDGET, EXTERNAL_BUDGET, SAFE_GAP
from octathlon.cli.console import show_table
from octathlon.reports.tables import Cell, DataTable
from octathlon.runner.compute import ComputePool
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.suites import Suite, SuiteScene, load_rubric
from octathlon.tasks.task import Overrides
from octathlon.tasks.user_classes import UserClass
from utils.suite_ladder import SuitePlay

FACULTIES = {
    "foresight": "strategic_planning",
    "latency": "real_time_decision_making",
    "suspicion": "social_reasoning",
    "cooperation": "team_collaboration",
    "habits": "adaptive_learning",
}
DRAWS, FIRST_DRAW, SEEDS_PER_DRAW = 20, 400_000, 1_000
APART, PARTED, COVERED = 19, 16, 0.92
"""Targets: draws out of 20, and the share of intervals. The last leaves room for chance below 95%."""

RUBRIC = load_rubric("v2")
Fed = list[tuple[Feed, Term]]
Sums = Mapping[str, WeightedSum]


def fed(play: SuitePlay, suite: Suite, scene: SuiteScene, player: PlayerSpec | str, seed: int | None = None) -> Fed:
    """What each of the scene's metrics gives the player."""
    [scored] = score(play.scene(suite, scene, player, seed), RUBRIC).players
    [(sample, terms)] = scored.games[0].scenes
    feeds = AnchoredScenes(RUBRIC.scenes, ()).scene_of(sample).metrics
    return [(feeds[metric], term) for metric, term in terms.items()]


def summed(scenes: Iterable[Fed]) -> Sums:
    """The scores of a player that is made of another one in each scene."""
    by_game: dict[str, Fed] = defaultdict(list)
    for terms in scenes:
        by_game[terms[0][1].game] += terms
    return over_games({game: over_metrics(terms, RUBRIC) for game, terms in by_game.items()}, RUBRIC)


def played_by(
    play: SuitePlay, suite: Suite, choose: Callable[[SuiteScene], PlayerSpec | str], seed: int | None = None
) -> Sums:
    return summed(fed(play, suite, scene, choose(scene), seed) for scene in suite.scenes)


def expert_without(faculty: str, scene: SuiteScene) -> PlayerSpec | str:
    """An expert that lacks the switch never had the faculty, except that `bot` is its player with no foresight."""
    expert = cast(type[Any], scene.game_type.bots[EXPERT])
    if faculty not in inspect.signature(expert).parameters:
        return "bot" if faculty == "foresight" else EXPERT
    config = {"without": faculty}
    entrant = Entrant(label=f"expert without {faculty}", fingerprint=digest(config), kind="scripted", config=config)
    return PlayerSpec(entrant, user_class=UserClass(expert, {faculty: False}))


def faculties(play: SuitePlay, suite: Suite) -> bool:
    whole, rows, met = played_by(play, suite, lambda _: EXPERT), [], True
    for faculty, own in FACULTIES.items():
        lacking = played_by(play, suite, lambda scene, faculty=faculty: expert_without(faculty, scene))  # type: ignore[misc]
        losses = {ability: difference(whole[ability], lacking[ability])[0] for ability in FACULTIES.values()}
        holds = losses[own].low > 0 and max(losses, key=lambda ability: losses[ability].mean) == own
        rows.append([faculty, *map(_cell, losses.values()), "yes" if holds else "NO"])
        met &= holds
    _show("Points that expert loses", ["Without", *FACULTIES.values(), "Holds"], rows)
    return met


async def audit_finds(suite: Suite, scene: SuiteScene, share: float) -> dict[str, PlayerSpec]:
    pool = ComputePool(2)
    play = ScenePlay(suite, scene, Overrides(), pool.call, lambda: None)
    try:
        audit = SeatAudit(play, 0) if scene.among else SceneAudit(play, RUBRIC, "bot", 0)
        finds = await audit.search(int(share * (EXTERNAL_BUDGET if play.example.table.external else DEFAULT_BUDGET)))
        return {f"audit's {name}": play.player(policy) for name, policy in finds.items()}
    finally:
        await play.close()
        await pool.close()


def tricks(play: SuitePlay, suite: Suite, share: float) -> bool:
    """The cheat takes the best policy for each metric of each scene, with hindsight, which flatters it."""
    best: list[Fed] = []
    rows: list[list[Cell]] = []
    for scene in suite.scenes:
        cheap: dict[str, PlayerSpec | str] = {name: name for name in scene.game_type.tricks}
        cheap |= asyncio.run(audit_finds(suite, scene, share)) if share else {}
        tried = {name: fed(play, suite, scene, who) for name, who in cheap.items()}
        best.append([])
        for place, (_, of_bot) in enumerate(fed(play, suite, scene, "bot")):
            name = max(tried, key=lambda name: tried[name][place][1].mean)
            best[-1].append(tried[name][place])
            title = (
                f"{scene.game}, {scene.game_type.table_for(scene.game_type.settings_type.read(scene.settings)).scene}"
            )
            rows.append([title, of_bot.metric, name, round(100 * best[-1][-1][1].mean), round(100 * of_bot.mean)])
    _show("The best cheap policy for each metric", ["Scene", "Metric", "Policy", "Its score", "bot's"], rows)
    cheat, bot = summed(best), played_by(play, suite, lambda _: "bot")
    gaps = {name: difference(bot[name], cheat[name])[0] for name in bot}
    rows = [[name, _cell(estimate(cheat[name])), _cell(estimate(bot[name])), _cell(gaps[name])] for name in bot]
    _show("All of those as one player", ["Score", "Cheap policies", "bot", "Gap"], rows)
    return all(gap.mean >= SAFE_GAP for gap in gaps.values())


def draws(play: SuitePlay, suite: Suite) -> bool:
    seeds = [FIRST_DRAW + number * SEEDS_PER_DRAW for number in range(DRAWS)]
    sums = {
        player: [played_by(play, suite, lambda _, player=player: player, seed) for seed in seeds]  # type: ignore[misc]
        for player in ("bot", "bot-noise10", "bot-noise30")
    }
    overall = {player: [draw[OVERALL] for draw in own] for player, own in sums.items()}
    pairs = {player: list(zip(overall["bot"], own, strict=True)) for player, own in overall.items()}
    apart = sum(estimate(bot).low > estimate(noisy).high for bot, noisy in pairs["bot-noise30"])
    tests = [difference(bot, noisy) for bot, noisy in pairs["bot-noise10"]]
    parted = sum(gap.mean > 0 and p_value < SIGNIFICANCE for gap, p_value in tests)
    rows: list[list[Cell]] = []
    covered = []
    for player, own in sums.items():
        for name in own[0]:
            found = [estimate(draw[name]) for draw in own]
            # The other draws stand for the truth, so that no interval helps to make its own target.
            others = [fmean(one.mean for one in found if one is not this) for this in found]
            covered += (held := [one.low <= mean <= one.high for one, mean in zip(found, others, strict=True)])
            margin = fmean(one.high - one.mean for one in found)
            rows.append([player, name, f"{fmean(one.mean for one in found):.1f}", f"{margin:.1f}", sum(held)])
    _show(f"{DRAWS} draws of {suite.name}", ["Player", "Score", "Mean", "Mean margin", "Covered"], rows)
    print(f"Intervals of bot and bot-noise30 apart: {apart} of {DRAWS} (target {APART})")
    print(f"compare parts bot from bot-noise10: {parted} of {DRAWS} (target {PARTED})")
    print(f"Intervals that cover: {fmean(covered):.1%} of {len(covered)}")
    return apart >= APART and parted >= PARTED and fmean(covered) >= COVERED


def _cell(found: Interval) -> str:
    return f"{found.mean:z.0f} ± {found.high - found.mean:.0f}"


def _show(title: str, columns: list[str], rows: Sequence[Sequence[Cell]]) -> None:
    show_table(DataTable(title, columns, [list(row) for row in rows]), "markdown")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--checks", nargs="+", choices=["faculties", "tricks", "draws"])
    parser.add_argument("--audit-share", type=float, default=1, help="of the audit's default budget (default: 1)")
    parser.add_argument("--cache", type=Path, help="keep the summaries here, to resume")
    args = parser.parse_args()
    play, standard = SuitePlay(args.cache), Suite.named("standard-v2")
    checks: dict[str, Callable[[], bool]] = {
        "faculties": lambda: faculties(play, standard),
        "tricks": lambda: tricks(play, standard, args.audit_share),
        "draws": lambda: draws(play, Suite.named("lite-v2")),
    }
    missed = [name for name in args.checks or checks if not checks[name]()]
    print(f"Missed: {', '.join(missed)}" if missed else "All targets are met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

"""A player's climb through ever stronger opponents. It says what to play next, and reads its state from the folder."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from agent_eval.ratings.matches import points_against
from agent_eval.ratings.sequential import Finding, judge, points_of, seeds_needed
from agent_eval.records.trajectory import Summary
from games import InputError
from games.game import AnyGame
from games.players import EXPERT, has_expert
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.suites import Suite, SuiteScene
from octathlon.tasks.task import Overrides, Task

OPPONENTS = ("random", "bot-noise60", "bot-noise30", "bot")
DEFAULT_CAP = 300
SUITE = "full-v1"

Saved = Callable[[str], Summary | None]
"""Finds a finished match by its id."""


@dataclass
class Rung:
    name: str
    task: Task
    """As long as the cap allows."""
    harder: bool = False
    """It is above `bot`, where the scale has no rating: the game's `expert`, or one of its harder settings."""
    points: list[float] = field(default_factory=list)
    """The player's, on each seed that is finished."""
    summaries: list[Summary] = field(default_factory=list)
    seeds_asked: int = seeds_needed([])
    """It grows by the same steps in every run, so all that was ever paid for is counted."""

    @property
    def player(self) -> str:
        return self.task.players[0].key

    @property
    def against_itself(self) -> bool:
        return len(self.task.players) > 1 and all(who.key == self.player for who in self.task.players)

    @property
    def most_seeds(self) -> int:
        return 0 if self.against_itself else self.task.matches // len(self.task.lineups)

    @property
    def finding(self) -> Finding:
        return judge(self.points)

    @property
    def over(self) -> bool:
        return len(self.points) == min(self.seeds_asked, self.most_seeds)

    @property
    def passed(self) -> bool:
        return self.over and self.finding.verdict == "passed"

    def read(self, saved: Saved) -> None:
        specs = itertools.islice(self.task.specs(), len(self.summaries), None)
        while not self.over:
            found = [saved(spec.match_id) for _, spec in itertools.islice(specs, len(self.task.lineups))]
            if None in found:
                return
            matches = [summary for summary in found if summary]
            self.summaries += matches
            self.points.append(seed_points(matches, self.player))
            if self.over and self.finding.verdict == "undecided":
                self.seeds_asked += seeds_needed(self.points)

    def of_seeds(self, seeds: int) -> Task:
        return replace(self.task, matches=min(seeds, self.most_seeds) * len(self.task.lineups))


def seed_points(matches: Sequence[Summary], player: str) -> float:
    """From 0 to 1, what the entrant with this key took from its opponent in the matches of one seed."""
    if len(matches) == 2 and len(matches[0].seats) == 1:  # Each played the seed alone, the player first.
        ours, theirs = (math.inf if match.forfeited == 0 else -match.seats[0].score for match in matches)
        return points_against(ours, theirs)
    return fmean(points_of(match, player) for match in matches)


class Climb:
    def __init__(self, player: PlayerSpec, game: type[AnyGame], overrides: Overrides) -> None:
        """`overrides.matches` caps the player's matches on each rung."""
        if player.entrant.learns:
            raise InputError(f"{player.label} has memory, so it has no one strength to place. Use `octathlon learn`.")
        self.player, self.game = player, game
        self.rungs = list(_rungs(player, game, overrides))

    def read(self, saved: Saved) -> None:
        for rung in self.rungs:
            rung.read(saved)
            if not rung.passed:
                return

    @property
    def passed(self) -> list[Rung]:
        return list(itertools.takewhile(lambda rung: rung.passed, self.rungs))

    @property
    def reached(self) -> list[Rung]:
        return self.rungs[: len(self.passed) + 1]

    @property
    def over(self) -> bool:
        return self.reached[-1].over

    def summaries(self, *, harder: bool) -> list[Summary]:
        """Each match once: in a one-seat game, the player's own serve every rung."""
        rungs = [rung for rung in self.reached if harder or not rung.harder]
        return list({summary.match_id: summary for rung in rungs for summary in rung.summaries}.values())


def _rungs(player: PlayerSpec, game: type[AnyGame], overrides: Overrides) -> Iterator[Rung]:
    """On the game's first scene in the standard suite, and seated as there, so that labs agree."""
    standard = Suite.named(SUITE)
    scene = next((scene for scene in standard.scenes if scene.game == game.name), SuiteScene(game=game.name, seeds=1))

    def against(opponent: str, given: Overrides) -> Task:
        suite = Suite(name="ladder", opponents=(opponent,), scenes=(scene,))
        (task,) = suite.tasks(scene.against(opponent), player, given)
        return task

    def rung(name: str, task: Task, *, harder: bool = False) -> Rung:
        per_seed = len(task.lineups) if len(task.table.positions) > 1 else 1
        matches = max(1, (overrides.matches or DEFAULT_CAP) // per_seed) * len(task.lineups)
        return Rung(name, replace(task, name=f"{game.name}: {player.label} vs {name}", matches=matches), harder)

    for opponent in OPPONENTS:
        yield rung(opponent, against(opponent, overrides))
    if has_expert(game, against(OPPONENTS[-1], overrides).table):
        yield rung(EXPERT, against(EXPERT, overrides), harder=True)
    for changes in game.harder_settings:
        settings = {**overrides.settings, **{f"{game.name}.{key}": value for key, value in changes.items()}}
        task = against(OPPONENTS[-1], replace(overrides, settings=settings))
        if len(task.table.positions) == 1:  # The game itself is the opponent.
            task = replace(task, players=task.players[:1])
        yield rung(", ".join(f"{key}={value}" for key, value in changes.items()), task, harder=True)

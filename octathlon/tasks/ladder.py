"""A player's climb through ever stronger opponents. It says what to play next, and reads its state from the folder."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from agent_eval.ratings.matches import points_against
from agent_eval.ratings.sequential import Finding, judge, points_of, seeds_needed
from agent_eval.records.trajectory import Summary
from agent_eval.social.gains import MARGIN, figures_of
from games import InputError
from games.game import AnyGame
from games.players import EXPERT, has_expert
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.suites import Suite, SuiteScene
from octathlon.tasks.task import Overrides, Task

OPPONENTS = ("random", "bot-noise60", "bot-noise30", "bot")
DEFAULT_CAP = 300

Saved = Callable[[str], Summary | None]
"""Finds a finished match by its id."""


@dataclass
class Rung:
    name: str
    task: Task
    """As long as the cap allows."""
    reference: Task | None = None
    """Where the player holds one seat among others: the opponent's matches in that seat."""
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
        if self.reference:
            return self.reference.players[0].key == self.player
        return len(self.task.players) > 1 and all(who.key == self.player for who in self.task.players)

    @property
    def tasks(self) -> list[Task]:
        return [self.task, self.reference] if self.reference else [self.task]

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
        per_seed = len(self.task.lineups)
        ahead = [itertools.islice(task.specs(), len(self.points) * per_seed, None) for task in self.tasks]
        while not self.over:
            found = [saved(spec.match_id) for specs in ahead for _, spec in itertools.islice(specs, per_seed)]
            if None in found:
                return
            matches = [summary for summary in found if summary]
            self.summaries += matches
            self.points.append(self._points(matches))
            if self.over and self.finding.verdict == "undecided":
                self.seeds_asked += seeds_needed(self.points)

    def of_seeds(self, seeds: int) -> list[Task]:
        return [replace(task, matches=min(seeds, self.most_seeds) * len(task.lineups)) for task in self.tasks]

    def _points(self, matches: Sequence[Summary]) -> float:
        if not self.reference:
            return seed_points(matches, self.player)
        return _race(matches, [task.players[0].key for task in self.tasks])


def seed_points(matches: Sequence[Summary], player: str) -> float:
    """From 0 to 1, what the entrant with this key took from its opponent in the matches of one seed."""
    if len(matches) == 2 and len(matches[0].seats) == 1:  # Each played the seed alone, the player first.
        return _race(matches, [match.seats[0].entrant.key for match in matches])
    return fmean(points_of(match, player) for match in matches)


def _race(matches: Sequence[Summary], players: Sequence[str]) -> float:
    """Two players each had a match in the same seat. The point goes to the better margin, and a forfeit loses."""
    ranks = []
    for match, player in zip(matches, players, strict=True):
        seat = next(number for number, seat in enumerate(match.seats) if seat.entrant.key == player)
        ranks.append(math.inf if match.forfeited == seat else -figures_of(match.seats[seat]).get(MARGIN, 0))
    return points_against(*ranks)


class Climb:
    def __init__(self, player: PlayerSpec, game: type[AnyGame], suite: Suite, overrides: Overrides) -> None:
        """`overrides.matches` caps the player's matches on each rung."""
        if player.entrant.learns:
            raise InputError(f"{player.label} has memory, so it has no one strength to place. Use `octathlon learn`.")
        self.player, self.game = player, game
        self.rungs = list(_rungs(player, game, suite, overrides))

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


def _rungs(player: PlayerSpec, game: type[AnyGame], standard: Suite, overrides: Overrides) -> Iterator[Rung]:
    """On the game's first scene in the suite, and seated as there, so that labs agree."""
    scene = next((scene for scene in standard.scenes if scene.game_type is game), SuiteScene(game=game.name, seeds=1))
    suite = Suite(name="ladder", opponents=OPPONENTS, notes=standard.notes, scenes=(scene,))

    def against(opponent: str, given: Overrides) -> list[Task]:
        seated = scene.model_copy(update={"reference": opponent}) if scene.among else scene.against(opponent)
        tasks = list(suite.tasks(seated, player, given))
        if scene.among and player.script == scene.among:
            raise InputError(f"{player.label} fills the other seats in {game.name}. Name another player.")
        return [tasks[0], tasks[-1]] if scene.among else tasks

    def rung(name: str, tasks: Sequence[Task], *, harder: bool = False) -> Rung:
        task, *others = tasks
        per_seed = len(task.lineups) if len(task.table.positions) > 1 else 1
        matches = max(1, (overrides.matches or DEFAULT_CAP) // per_seed) * len(task.lineups)
        own = replace(task, name=f"{game.name}: {player.label} vs {name}", matches=matches)
        return Rung(name, own, replace(others[0], matches=matches) if others else None, harder)

    for opponent in OPPONENTS:
        yield rung(opponent, against(opponent, overrides))
    if has_expert(game, against(OPPONENTS[-1], overrides)[0].table):
        yield rung(EXPERT, against(EXPERT, overrides), harder=True)
    for changes in game.harder_settings:
        settings = {**overrides.settings, **{f"{game.name}.{key}": value for key, value in changes.items()}}
        tasks = against(OPPONENTS[-1], replace(overrides, settings=settings))
        if len(tasks[0].table.positions) == 1:  # The game itself is the opponent.
            tasks = [replace(tasks[0], players=tasks[0].players[:1])]
        yield rung(", ".join(f"{key}={value}" for key, value in changes.items()), tasks, harder=True)

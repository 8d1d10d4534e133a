"""Plays a suite's scenes among scripted players through the real match loop, keeping only each match's summary."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from agent_eval.records.conditions import identity
from agent_eval.records.trajectory import Summary
from octathlon.audit.scene_play import scripted_match
from octathlon.tasks.players import PlayerSpec, player_named
from octathlon.tasks.suites import Suite, SuiteScene, evaluating
from octathlon.tasks.task import MatchSpec, Overrides
from utils.scripted_play import LADDER


class SuitePlay:
    """No match is played twice. `cache` keeps the summaries for a later run; empty it when a game changes."""

    def __init__(self, cache: Path | None) -> None:
        self._cache = cache
        self._known: dict[str, Summary] = {}
        self._loaded: set[str] = set()

    def matches(self, specs: Sequence[MatchSpec]) -> list[Summary]:
        for game in {spec.game for spec in specs} - self._loaded:
            self._loaded.add(game)
            if (file := self._file(game)) and file.exists():
                saved = map(Summary.model_validate_json, file.read_text(encoding="utf-8").splitlines())
                self._known |= {summary.match_id: summary for summary in saved}
        new = {spec.match_id: spec for spec in specs if spec.match_id not in self._known}
        with ProcessPoolExecutor() as pool:
            for summary in pool.map(_summary, new.values()):
                self._known[summary.match_id] = summary
                if file := self._file(summary.game):
                    file.parent.mkdir(parents=True, exist_ok=True)
                    with file.open("a", encoding="utf-8") as appended:
                        appended.write(f"{summary.model_dump_json()}\n")
        return [self._known[spec.match_id] for spec in specs]

    def scene(self, suite: Suite, scene: SuiteScene, player: PlayerSpec | str, seed: int | None) -> list[Summary]:
        """The player's matches and those of its references, with the player alone evaluated."""
        who = player_named(player, scene.game_type, []) if isinstance(player, str) else player
        tasks = suite.tasks(scene, who, Overrides(seed=seed))
        played = self.matches(list({spec.match_id: spec for task in tasks for _, spec in task.specs()}.values()))
        return [evaluating(summary, {identity(who.entrant)}) for summary in played]

    def ladder(
        self, suite: Suite, game: str, matches: int | None, seed: int | None, players: Iterable[str] = LADDER
    ) -> list[Summary]:
        """Each player in the game's scenes, on the suite's own number of seeds or on enough for so many `matches`."""
        scenes = [scene for scene in suite.scenes if scene.game == game]
        if matches:
            per_seed = sum(_matches_per_seed(suite, scene) for scene in scenes)
            scenes = [scene.model_copy(update={"seeds": -(-matches // per_seed)}) for scene in scenes]
        evaluated: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for player, scene in itertools.product(players, scenes):
            for summary in self.scene(suite, scene, player, seed):
                evaluated[summary.match_id] |= {identity(seat.entrant) for seat in summary.seats if seat.evaluated}
        return [evaluating(self._known[match_id], own) for match_id, own in evaluated.items()]

    def _file(self, game: str) -> Path | None:
        return self._cache / f"{game}.jsonl" if self._cache else None


def games_of(suite: Suite, wanted: Sequence[str] = ()) -> list[str]:
    return [game for game in dict.fromkeys(scene.game for scene in suite.scenes) if not wanted or game in wanted]


def _matches_per_seed(suite: Suite, scene: SuiteScene) -> int:
    tasks = suite.tasks(scene.model_copy(update={"seeds": 1}), player_named("random", scene.game_type, []))
    return sum(any(who.evaluated for who in spec.lineup) for task in tasks for _, spec in task.specs())


def _summary(spec: MatchSpec) -> Summary:
    return asyncio.run(scripted_match(spec))

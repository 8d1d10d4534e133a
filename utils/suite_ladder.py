"""Plays a suite's scenes among scripted players through the real match loop, keeping only each match's summary."""

import asyncio
import itertools
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from agent_eval.records.trajectory import Summary
from octathlon.audit.scene_play import scripted_match
from octathlon.tasks.players import player_named
from octathlon.tasks.suites import Suite
from octathlon.tasks.task import MatchSpec, Overrides
from utils.scripted_play import LADDER


def games_of(suite: Suite, wanted: Sequence[str] = ()) -> list[str]:
    return [game for game in dict.fromkeys(scene.game for scene in suite.scenes) if not wanted or game in wanted]


def play_ladder(suite: Suite, game: str, matches: int, first_seed: int, cache: Path | None) -> list[Summary]:
    """Whole seeds of the game's scenes, until each player of the ladder has been evaluated in `matches` or more."""
    return play_cached([spec for player in LADDER for spec in _specs(suite, game, player, matches, first_seed)], cache)


def play_cached(specs: Sequence[MatchSpec], cache: Path | None) -> list[Summary]:
    """Matches of one game. `cache` keeps their summaries for a later run; empty it when the game changes."""
    file = cache / f"{specs[0].game}.jsonl" if cache else None
    lines = file.read_text(encoding="utf-8").splitlines() if file and file.exists() else []
    known = {summary.match_id: summary for summary in map(Summary.model_validate_json, lines)}
    with ProcessPoolExecutor() as pool:
        for summary in pool.map(_summary, [spec for spec in specs if spec.match_id not in known]):
            known[summary.match_id] = summary
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("a", encoding="utf-8") as appended:
                    appended.write(f"{summary.model_dump_json()}\n")
    return [known[spec.match_id] for spec in specs]


def _specs(suite: Suite, game: str, player: str, matches: int, first_seed: int) -> list[MatchSpec]:
    specs: list[MatchSpec] = []
    seeds = itertools.count(first_seed)
    while len(specs) < matches:
        specs += _specs_of_seed(suite, game, player, next(seeds))
    return specs


def _specs_of_seed(suite: Suite, game: str, player: str, seed: int) -> Iterator[MatchSpec]:
    for scene in (scene.model_copy(update={"seeds": 1}) for scene in suite.scenes if scene.game == game):
        for task in suite.tasks(scene, player_named(player, scene.game_type, []), Overrides(seed=seed)):
            # In a one-seat game the task also has the opponents play alone, which they do as players of the ladder.
            yield from (spec for _, spec in task.specs() if any(who.evaluated for who in spec.lineup))


def _summary(spec: MatchSpec) -> Summary:
    return asyncio.run(scripted_match(spec))

"""Civilization: our players, cheap policies and Freeciv's own `normal` player, in the same seat on the same seeds."""

import argparse
import asyncio
import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import games
from agent_eval.intervals import padded_interval, t_margin
from agent_eval.records.trajectory import Summary
from games.civ import Civilization
from octathlon.audit.scene_audit import SceneAudit
from octathlon.audit.scene_play import Contender, ScenePlay, scripted_match
from octathlon.tasks.suites import Suite, load_rubric
from octathlon.tasks.task import Overrides

FIRST_SEED = 300_000
"""Nothing was tuned on these."""
FREECIV = "normal"
YARDSTICKS = ("expert", FREECIV, "bot")
MOST_FROM_EXPERT, LEAST_FROM_BOT = 0.15, 0.7

Margins = Mapping[str, list[float]]
"""By player, for each seed."""


class Cache:
    """Plays one match at a time, and none twice. Empty its folder when the game changes."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._ours, self._theirs = folder / "civ.jsonl", folder / f"{FREECIV}.jsonl"
        self._summaries = {it.match_id: it for it in map(Summary.model_validate_json, _lines(self._ours))}
        self._margins: dict[str, float] = dict(map(json.loads, _lines(self._theirs)))
        self._turn = asyncio.Lock()

    async def compute(self, function: Callable[..., Any], *arguments: Any) -> Any:
        async with self._turn:
            if function is not scripted_match:
                return await function(*arguments)
            (spec,) = arguments
            if spec.match_id not in self._summaries:
                self._summaries[spec.match_id] = summary = await scripted_match(spec)
                _append(self._ours, summary.model_dump_json())
            return self._summaries[spec.match_id]

    def freeciv(self, seed: int, settings: Mapping[str, Any]) -> float:
        if (key := f"{seed} {sorted(settings.items())}") not in self._margins:
            self._margins[key] = margin_of_freeciv(seed, settings)
            _append(self._theirs, json.dumps([key, self._margins[key]]))
        return self._margins[key]


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []


def _append(path: Path, line: str) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")


def margin_of_freeciv(seed: int, settings: Mapping[str, Any]) -> float:
    """Freeciv's player takes the seat and plays to the end. It sees through the fog."""
    with games.new("civ", seed, **settings) as game:
        assert isinstance(game, Civilization)
        realm = game.realm
        (name,) = realm.server.lua(f"say(find.player({realm.world.player_id}).name)")
        realm.server.command(f'aitoggle "{name}"')
        realm.server.command(f'{FREECIV} "{name}"')
        assert realm.server.lua(f"say(tostring(find.player({realm.world.player_id}):has_flag('ai')))") == ["true"]
        while realm.world.turn <= game.settings.max_turns and realm.world.me.alive:
            realm.client.end_turn()
        realm.take_census()
        return game.metrics(0)["margin"] or 0


async def margin_of(who: Contender, seed: int, play: ScenePlay, cache: Cache) -> float:
    if who == FREECIV:
        return cache.freeciv(seed, play.scene.settings)
    matches, key = await play.seed(who, "bot", seed)
    return next(seat.score for match in matches for seat in match.seats if seat.entrant.key == key)


def mean_of(values: list[float]) -> str:
    return f"{fmean(values):+.1f} ± {t_margin(values):.1f}"


def leads(margins: Margins, player: str, other: str) -> list[float]:
    return [ours - theirs for ours, theirs in zip(margins[player], margins[other], strict=True)]


def points(lead: list[float]) -> list[float]:
    return [(one > 0) + (one == 0) / 2 for one in lead]


def show(scene: str, player: str, margins: Margins) -> None:
    own = margins[player]
    print(f"{scene}, {player}: margin {mean_of(own)}, SD {stdev(own):.1f}, {sum(one > 0 for one in own)} wins")
    for other in (other for other in YARDSTICKS if other in margins and other != player):
        share = padded_interval(points(lead := leads(margins, player, other)))
        print(f"  against {other}: {mean_of(lead)}, {share.mean:.0%} ({share.low:.0%} to {share.high:.0%})", flush=True)


def misses(margins: Margins) -> Iterator[str]:
    if {"expert", FREECIV} <= margins.keys() and fmean(leads(margins, "expert", FREECIV)) < 0:
        yield f"expert trails {FREECIV}"
    for cheap in (player for player in margins if player not in YARDSTICKS):
        if "bot" in margins and fmean(lead := leads(margins, "bot", cheap)) <= t_margin(lead):
            yield f"{cheap} is not clearly below bot"
        if "expert" in margins and fmean(points(leads(margins, cheap, "expert"))) >= MOST_FROM_EXPERT:
            yield f"{cheap} takes too much from expert"


async def measure(args: argparse.Namespace, cache: Cache) -> list[str]:
    suite, missed, from_bot = Suite.named(args.suite), list[str](), list[float]()
    for scene in (scene for scene in suite.scenes if scene.game == "civ"):
        play = ScenePlay(suite, scene, Overrides(), cache.compute, lambda: None)
        name = play.example.table.scene
        if args.scenes and name.partition("-")[0] not in args.scenes:
            continue
        field: dict[str, Contender] = {player: player for player in args.players}
        if args.audit:
            finds = await SceneAudit(play, load_rubric(), "bot", seed=0).search(args.audit)
            field["audit"] = finds["best by result"]
            print(f"{name}: in {play.played} matches the audit finds: {field['audit']}")
        margins: dict[str, list[float]] = {}
        for player, who in field.items():
            margins[player] = [await margin_of(who, FIRST_SEED + number, play, cache) for number in range(args.seeds)]
            show(name, player, margins)
        missed += [f"{name}: {miss}" for miss in misses(margins)]
        from_bot += points(leads(margins, "expert", "bot")) if {"expert", "bot"} <= margins.keys() else []
    if from_bot:
        share = padded_interval(from_bot)
        print(f"Over these scenes, expert takes {share.mean:.0%} from bot ({share.low:.0%} to {share.high:.0%}).")
        missed += ["expert takes too little from bot"] * (share.mean < LEAST_FROM_BOT)
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="standard-v2")
    parser.add_argument("--scenes", nargs="+", help="such as war; by default all of the suite's")
    parser.add_argument("--players", nargs="+", default=[*YARDSTICKS, *Civilization.tricks, "random"])
    parser.add_argument("--seeds", type=int, default=60)
    parser.add_argument("--audit", type=int, metavar="BUDGET", help="add the best policy that such an audit finds")
    parser.add_argument("--cache", type=Path, help="keep the results in this folder, to resume")
    args = parser.parse_args()
    print("Intervals are 95%, and a seed is one sample. On each seed the higher margin takes the point.")
    with tempfile.TemporaryDirectory() as folder:
        missed = asyncio.run(measure(args, Cache(args.cache or Path(folder))))
    sys.exit("\n".join(["Missed:", *missed]) if missed else 0)


if __name__ == "__main__":
    main()

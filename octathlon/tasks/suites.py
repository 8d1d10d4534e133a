"""A suite is a fixed set of scenes, seeds and scripted opponents, which every player goes through alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import Field

import games
from agent_eval.ratings.scale import Scale
from agent_eval.records.conditions import identity, own_config
from agent_eval.records.trajectory import Summary
from agent_eval.scores.rubric import Rubric
from agent_manager.config import YAML_SUFFIXES, config_names, find_config
from games import InputError, Settings
from games._common.errors import unknown
from games._common.settings import fold
from games._common.wording import counted
from games._common.yaml_files import read_yaml
from games.game import AnyGame
from octathlon.paths import shipped_configs
from octathlon.tasks.files import under
from octathlon.tasks.players import PlayerSpec, player_named
from octathlon.tasks.task import OnInvalid, Overrides, Task, settings_for

SEEDS_PER_OPPONENT = 10_000


class SuiteScene(Settings):
    game: str
    settings: dict[str, Any] = Field(default_factory=dict)
    seeds: int = Field(ge=1, le=SEEDS_PER_OPPONENT)
    """Against each opponent. A seed is played from every seat or side."""
    latency: float | None = Field(default=None, ge=0, le=3600)
    """In real time, the seconds charged to every seat for each reply."""

    @property
    def game_type(self) -> type[AnyGame]:
        return games.load(self.game)


class Suite(Settings):
    name: str
    seed: int = Field(default=0, ge=0, le=10**15)
    opponents: tuple[str, ...] = Field(min_length=1, max_length=20)
    on_invalid: OnInvalid = "random"
    scale: str | None = None
    scenes: tuple[SuiteScene, ...] = Field(min_length=1, max_length=1000)

    @classmethod
    def named(cls, name: str) -> Self:
        """A shipped suite, or the path of one."""
        path = _shipped("suite", name)
        return cls.read(read_yaml(path), str(path))

    def scenes_of(self, names: Sequence[str]) -> list[SuiteScene]:
        """Those of the games that `--games` names, or all if it names none."""
        wanted, held = [games.load(name).name for name in names], [scene.game_type.name for scene in self.scenes]
        for name in wanted:
            if name not in held:
                raise InputError(f"--games: {unknown('game', name, held)}")
        return [scene for scene in self.scenes if not wanted or scene.game_type.name in wanted]

    def tasks(self, scene: SuiteScene, player: PlayerSpec, overrides: Overrides | None = None) -> Iterator[Task]:
        """An opponent fills all the other seats. In a one-seat game the opponents play the same seeds by themselves."""
        overrides, game = overrides or Overrides(), scene.game_type
        with under(f"{self.name}: {game.name}"):
            settings = game.settings_type.read(scene.settings | settings_for(game, overrides.settings))
            table = game.table_for(settings)
            latency = scene.latency if table.real_time else None
            rivals = [player_named(name, game, []).paced(latency).as_opponent() for name in self.opponents]
        others = len(set(table.sides) or table.positions) - 1
        first_seed = self.seed if overrides.seed is None else overrides.seed
        fields = [[rival] * others for rival in rivals] if others else [rivals]
        for number, field in enumerate(fields):
            against = f" vs {field[0].label}" if others else ""
            task = Task(
                name=f"{game.name}, {table.scene}: {player.label}{against}",
                game=game.name,
                settings=settings,
                players=(player.paced(latency), *field),
                seed=first_seed + number * SEEDS_PER_OPPONENT,
                on_invalid=overrides.on_invalid or self.on_invalid,
            )
            yield replace(task, matches=overrides.matches or scene.seeds * len(task.lineups))

    def select(self, summaries: Sequence[Summary]) -> tuple[list[Summary], list[str]]:
        """This suite's matches, evaluated as it evaluates them; and a note for each player with some still to play."""
        saved = {summary.match_id: summary for summary in summaries}
        entrants = {identity(s.entrant): s.entrant for summary in summaries for s in summary.seats if s.evaluated}
        evaluated: dict[str, set[tuple[str, str]]] = {}
        notes = []
        for who, entrant in sorted(entrants.items()):
            own = entrant.model_copy(update={"fingerprint": who[1], "config": own_config(entrant)})
            tasks = (task for scene in self.scenes for task in self.tasks(scene, PlayerSpec(own)))
            asked = [spec for task in tasks for _, spec in task.specs()]
            played = [spec for spec in asked if spec.match_id in saved]
            if not any(identity(s.entrant) == who and s.evaluated for p in played for s in saved[p.match_id].seats):
                continue
            for spec in played:
                evaluated.setdefault(spec.match_id, set()).add(who)
            # In a one-seat game, the opponents play matches of their own.
            its = {spec.match_id for spec in asked if any(identity(p.entrant) == who for p in spec.lineup)}
            if its - saved.keys():
                finished = len(its & saved.keys())
                notes.append(f"{entrant.label} has finished {finished} of its {len(its)} matches of {self.name}.")
            elif len(played) < len(asked):
                missing = counted(len(asked) - len(played), "match")
                notes.append(
                    f"{entrant.label} has finished {self.name}, but its opponents have {missing} to play alone."
                )
        return [evaluating(saved[match_id], players) for match_id, players in sorted(evaluated.items())], notes


def evaluating(summary: Summary, players: set[tuple[str, str]]) -> Summary:
    seats = [seat.model_copy(update={"evaluated": identity(seat.entrant) in players}) for seat in summary.seats]
    return summary.model_copy(update={"seats": seats})


def load_rubric(name: str | Path = "v1") -> Rubric:
    """The rubric that turns metrics into ability scores. `name` is that of a shipped one, or the path of a file."""
    if isinstance(name, Path) or name.lower().endswith(YAML_SUFFIXES):
        return Rubric.load(Path(name))
    shipped = Rubric.load(shipped_configs() / "abilities.yaml")
    if fold(name) != fold(shipped.name):
        raise unknown("rubric", name, [shipped.name])
    return shipped


def load_scale(name: str | Path = "v1") -> Scale:
    """The fixed ratings of the scripted players. `name` is that of a shipped scale, or the path of a file."""
    return Scale.load(_shipped("scale", str(name)))


def _shipped(kind: str, name: str) -> Path:
    """A name always means the shipped file, so that it means the same in every lab."""
    folders = [shipped_configs() / f"{kind}s"]
    if path := find_config(name, Path(), folders):
        return path
    raise unknown(kind, name, config_names(folders))

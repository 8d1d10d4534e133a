"""A suite is a fixed set of scenes, seeds and scripted opponents, which every player goes through alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

import games
from agent_eval.ratings.scale import Scale
from agent_eval.records.conditions import identity, own_config
from agent_eval.records.trajectory import Summary, first_playing_of
from agent_eval.scores.anchors import ScoredScene
from agent_eval.scores.rubric import Rubric
from agent_eval.social.gains import REFERENCE, SeatBoard, gains
from agent_manager.config import YAML_SUFFIXES, config_names, find_config
from games import InputError, Settings
from games._common.errors import under, unknown
from games._common.settings import fold
from games._common.wording import counted
from games._common.yaml_files import read_yaml
from games.game import AnyGame
from games.players import scripted_name, scripted_names
from octathlon.paths import llm_config_folders, shipped_configs
from octathlon.tasks.files import with_files_from
from octathlon.tasks.players import PlayerSpec, player_named
from octathlon.tasks.task import OnInvalid, Overrides, Task, settings_for

SEEDS_PER_OPPONENT = 10_000


class SuiteScene(Settings):
    game: str
    settings: dict[str, Any] = Field(default_factory=dict)
    seeds: int = Field(ge=1, le=SEEDS_PER_OPPONENT)
    """Against each opponent. A seed is played from every seat or side or, with `among`, from one seat."""
    opponents: tuple[str, ...] = Field(default=(), max_length=20)
    """In place of the suite's."""
    among: str | None = None
    """The player holds one seat, and this scripted player or model fills the others."""
    reference: str | None = REFERENCE
    """With `among`, the scripted player that plays the same seeds and seats, to be measured against."""
    latency: float | None = Field(default=None, ge=0, le=3600)
    """In real time, the seconds charged to every seat for each reply."""

    @model_validator(mode="after")
    def _has_one_kind_of_table(self) -> Self:
        if self.among and self.opponents:
            raise InputError("has both `among` and `opponents`. Keep one.")
        if not self.among and self.reference != REFERENCE:
            raise InputError("reference: goes with `among`. Add that, or remove this.")
        return self

    def against(self, opponent: str) -> Self:
        """The same game and settings, with all the other seats or the other side held by `opponent`."""
        return self.model_copy(update={"opponents": (opponent,), "among": None})

    @property
    def game_type(self) -> type[AnyGame]:
        return games.load(self.game)


class Suite(Settings):
    name: str
    seed: int = Field(default=0, ge=0, le=10**15)
    opponents: tuple[str, ...] = Field(min_length=1, max_length=20)
    on_invalid: OnInvalid = "random"
    scale: str | None = None
    rubric: str = "v1"
    notes: bool = False
    """Models keep notes from one decision to the next, unless their own configs say otherwise."""
    scenes: tuple[SuiteScene, ...] = Field(min_length=1, max_length=1000)

    @classmethod
    def named(cls, name: str) -> Self:
        """A shipped suite, or the path of one."""
        path = _shipped("suite", name)
        suite = cls.read(read_yaml(path), str(path))
        scenes = (s.model_copy(update=with_files_from(path.parent, {"among": s.among})) for s in suite.scenes)
        return suite.model_copy(update={"scenes": tuple(scenes)})

    def opponents_in(self, scene: SuiteScene) -> tuple[str, ...]:
        return scene.opponents or self.opponents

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
        player = player.keeping_notes() if self.notes else player
        with under(f"{self.name}: {game.name}"):
            settings = game.settings_type.read(scene.settings | settings_for(game, overrides.settings))
            table = game.table_for(settings)
            latency = scene.latency if table.real_time else None
            first_seed = self.seed if overrides.seed is None else overrides.seed
            on_invalid = overrides.on_invalid or self.on_invalid
            if scene.among:
                filler = player_named(scene.among, game, llm_config_folders()).paced(latency).as_filler()
                matches = overrides.matches or scene.seeds
                for who in [player, *reference_for(player, scene.reference, game)]:
                    name = f"{game.name}, {table.scene}: {who.label} among {filler.label}"
                    yield Task(name, game.name, settings, (who.paced(latency), filler), matches, first_seed, on_invalid)
                return
            rivals = [player_named(name, game, []).paced(latency).as_opponent() for name in self.opponents_in(scene)]
        others = len(set(table.sides) or table.positions) - 1
        fields = [[rival] * others for rival in rivals] if others else [rivals]
        for number, field in enumerate(fields):
            against = f" vs {field[0].label}" if others else ""
            task = Task(
                name=f"{game.name}, {table.scene}: {player.label}{against}",
                game=game.name,
                settings=settings,
                players=(player.paced(latency), *field),
                seed=first_seed + number * SEEDS_PER_OPPONENT,
                on_invalid=on_invalid,
            )
            yield replace(task, matches=overrides.matches or scene.seeds * len(task.lineups))

    def gains(self, summaries: Sequence[Summary]) -> list[SeatBoard]:
        """In the scenes with one seat, what each evaluated player got beyond the scene's reference."""
        pairs = ((s.game_type, s.reference) for s in self.scenes if s.among and s.reference)
        return [
            board
            for game, name in dict.fromkeys(pairs)
            for board in gains([s for s in summaries if s.game == game.name], scripted_name(game, name) or name)
        ]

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
            # References, and the opponents in a one-seat game, play matches of their own.
            its = {spec.match_id for spec in asked if any(identity(p.entrant) == who for p in spec.lineup)}
            if its - saved.keys():
                finished = len(its & saved.keys())
                notes.append(f"{entrant.label} has finished {finished} of its {len(its)} matches of {self.name}.")
            elif len(played) < len(asked):
                missing = counted(len(asked) - len(played), "match")
                notes.append(
                    f"{entrant.label} has finished {self.name}, but its opponents have {missing} to play alone."
                )
        playings = ((summary, evaluated.get(first_playing_of(summary.match_id))) for summary in summaries)
        return [evaluating(summary, players) for summary, players in playings if players], notes


def reference_for(player: PlayerSpec, name: str | None, game: type[AnyGame]) -> list[PlayerSpec]:
    """The reference, unless there is none or it is the player itself."""
    if name is None:
        return []
    if not scripted_name(game, name):
        raise InputError(f"reference: {unknown('scripted player', name, scripted_names(game))}")
    reference = player_named(name, game, []).as_opponent()
    return [reference] * (reference.key != player.key)


def is_scene_of(scene: ScoredScene, task: Task) -> bool:
    """For a suite's task, which names its player first and its opponent last."""
    return (
        (task.game, task.players[0].task_latency) == (scene.game, scene.latency)
        and task.settings.model_dump(mode="json") == scene.full_settings
        and scene.opponent in (None, task.players[-1].script)
    )


def evaluating(summary: Summary, players: set[tuple[str, str]]) -> Summary:
    seats = [seat.model_copy(update={"evaluated": identity(seat.entrant) in players}) for seat in summary.seats]
    return summary.model_copy(update={"seats": seats})


def load_rubric(name: str | Path = "v1") -> Rubric:
    """The rubric that turns metrics into ability scores. `name` is that of a shipped one, or the path of a file."""
    if isinstance(name, Path) or name.lower().endswith(YAML_SUFFIXES) or Path(name).parent.name:
        return Rubric.load(Path(name))
    shipped = {"v1": shipped_configs() / "abilities.yaml"}
    shipped |= {path.stem: path for path in sorted((shipped_configs() / "rubrics").glob("*.yaml"))}
    if fold(name) not in shipped and not Path(name).is_file():
        raise unknown("rubric", name, shipped)
    return Rubric.load(shipped.get(fold(name), Path(name)))


def rubric_for(given: Rubric | str | Path | None, suite: str | Path | None, summaries: Sequence[Summary]) -> Rubric:
    """The one that is given, or else the suite's, or else `v2` if most of the matches are in its scenes."""
    if isinstance(given, Rubric):
        return given
    if given or suite:
        return load_rubric(given or Suite.named(str(suite)).rubric)
    second = load_rubric("v2")
    # The first release named no reader, and its folders score as they always have.
    fitting = sum(
        "reader" in summary.versions
        and any(scene.holds(summary, (seat,)) for scene in second.scenes for seat in range(len(summary.seats)))
        for summary in summaries
    )
    return second if 2 * fitting > len(summaries) else load_rubric("v1")


def load_scale(name: str | Path = "v1") -> Scale:
    """The fixed ratings of the scripted players. `name` is that of a shipped scale, or the path of a file."""
    return Scale.load(_shipped("scale", str(name)))


def _shipped(kind: str, name: str) -> Path:
    """A name always means the shipped file, so that it means the same in every lab."""
    folders = [shipped_configs() / f"{kind}s"]
    if path := find_config(name, Path(), folders):
        return path
    raise unknown(kind, name, config_names(folders))

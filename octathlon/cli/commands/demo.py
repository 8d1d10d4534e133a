"""`octathlon demo`: every game, played briefly by scripted players, then scored, rated and reported."""

import argparse
import webbrowser
from collections.abc import Iterator
from dataclasses import replace

from agent_eval.scores.scoreboard import score
from games import InputError
from octathlon.cli import playing
from octathlon.cli.commands.ratings import show_ratings
from octathlon.cli.commands.scores import show_scores
from octathlon.cli.commands.view import DEFAULT_TITLE, write_site
from octathlon.cli.console import warn
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.tasks.lineups import player_spec, with_variants
from octathlon.tasks.suites import Suite, SuiteScene, rubric_for
from octathlon.tasks.task import Overrides, Task, require_known
from octathlon.viewer.overview import Presentation
from octathlon.viewer.report import FOLDER

_SCRIPTED = ("bot", "bot-noise30", "bot-noise60", "random")
_MODEL_MATCHES = 1
_REPLAYS = 48


def demo(args: argparse.Namespace) -> int:
    args.output = args.output or DEFAULT_OUTPUT / "demo"
    tasks, left_out = _tasks(args, playing.overrides_given(args))
    experiment = playing.experiment(tasks, args)
    if (report := playing.play(experiment, args)) is None:
        _name_left_out(left_out)
        return 0
    summaries = [] if report.interrupted else experiment.results().summaries
    rubric = rubric_for(None, None, summaries)
    if summaries:
        show_scores(score(summaries, rubric))
        show_ratings(summaries, overall_only=True)
    _name_left_out(left_out)
    status = playing.conclude(experiment, report)
    if summaries:
        address = write_site([args.output], Presentation(DEFAULT_TITLE, rubric), args.output / FOLDER, _REPLAYS)
        if args.open:
            webbrowser.open(address)
    return status


def _tasks(args: argparse.Namespace, overrides: Overrides) -> tuple[list[Task], list[str]]:
    """The tasks of the games that can be played here, and why each other game cannot."""
    suite = Suite.named("demo")
    scenes = suite.scenes_of(args.games)
    require_known(overrides.settings, [scene.game_type for scene in scenes])
    tasks, left_out = [], []
    for scene in scenes:
        planned = list(_scene_tasks(suite, scene, args.players, overrides))
        try:
            scene.game_type.require_engine(planned[0].settings)
            tasks += planned
        except InputError as error:
            left_out.append(f"{scene.game_type.title} is left out: {error}")
    if not tasks:
        raise InputError(" ".join(left_out))
    return tasks, left_out


def _scene_tasks(suite: Suite, scene: SuiteScene, models: list[str], overrides: Overrides) -> Iterator[Task]:
    for name in dict.fromkeys([*_SCRIPTED, *with_variants(models)]):
        player = player_spec(name, scene.game_type)
        few = replace(overrides, matches=overrides.matches or _MODEL_MATCHES)
        yield from suite.tasks(scene, player, overrides if player.script else few)


def _name_left_out(reasons: list[str]) -> None:
    for reason in reasons:
        warn(reason)

"""Tasks, the folder for their matches, and how to play them. Every run starts here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import dotenv

from agent_eval.records.conditions import identity
from agent_eval.scores.precision import expected_margins
from agent_eval.scores.rubric import Rubric
from games import EngineMissing, InputError
from octathlon.api.results import Results
from octathlon.events import Listener
from octathlon.runner.estimate import ASSUMED_OUTPUT_TOKENS, Estimate, estimate
from octathlon.runner.plan import Plan, require_cappable
from octathlon.runner.run import RunOptions, RunReport, run_tasks
from octathlon.store.folder import Store
from octathlon.tasks import selection
from octathlon.tasks.files import TaskFile
from octathlon.tasks.suites import Suite, evaluating, is_scene_of, load_rubric, load_scale
from octathlon.tasks.task import MAX_MATCHES, Task

__all__ = ["ASSUMED_OUTPUT_TOKENS", "Estimate", "Experiment", "RunOptions", "RunReport", "read_dotenv"]


@dataclass(frozen=True)
class Experiment:
    tasks: Sequence[Task]
    store: Store
    options: RunOptions = field(default_factory=RunOptions)
    suite: Suite | None = None
    files: Sequence[TaskFile] = ()
    """The task files that the tasks came from, if any."""

    def __post_init__(self) -> None:
        if sum(task.matches for task in self.tasks) > MAX_MATCHES:
            raise InputError(f"one run takes at most {MAX_MATCHES:,} matches. Split it; the parts can share a folder.")
        if self.suite:  # A wrong name is refused before anything is paid for.
            load_rubric(self.suite.rubric)
            if self.suite.scale:
                load_scale(self.suite.scale)

    @classmethod
    def of_files(
        cls, files: Sequence[TaskFile], paths: Sequence[Path], output: Path | None, options: RunOptions
    ) -> Self:
        """`paths` is where the files were found. Without an `output`, they choose the folder themselves."""
        store = Store(output or selection.output_of(files, paths))
        return cls([task for file in files for task in file.tasks], store, options, files=files)

    def repeated(self, times: int) -> Self:
        return replace(self, tasks=[*self.tasks, *(again for task in self.tasks for again in task.repeats(times))])

    async def estimate(self, reasoning_tokens: int | None = None) -> Estimate:
        """It needs no key or engine, and writes nothing."""
        if self.options.budget_usd is not None:
            require_cappable(self.tasks)
        expected = await estimate(Plan(self.tasks, self.store), self.store, reasoning_tokens)
        return replace(expected, margins=self._margins(load_rubric(self.suite.rubric))) if self.suite else expected

    def _margins(self, rubric: Rubric) -> dict[str, float]:
        """For the first player. All play the same seeds, and repeats add none."""
        first = self.tasks[0].players[0].label
        own = [task for task in self.tasks if task.players[0].label == first and task.repeat == 1]
        planned = [
            (scene, len({spec.seed for _, spec in task.specs()}))
            for task in own
            for scene in rubric.scenes
            if is_scene_of(scene, task)
        ]
        return expected_margins(rubric, planned)

    async def play(self, listener: Listener) -> RunReport:
        """Play what the folder lacks. If it is cancelled, it still returns a report, with `interrupted` set."""
        try:
            return await run_tasks(self.tasks, self.store, self.options, listener)
        except EngineMissing as error:
            raise EngineMissing(" ".join([str(error), *selection.simulator_offers(self.files)])) from None

    def results(self) -> Results:
        """Each finished match that the tasks ask for, whether it was played now or earlier."""
        asked = dict.fromkeys(spec.match_id for task in self.tasks for _, spec in task.specs())
        summaries = [summary for match_id in asked if (summary := self.store.summary(match_id))]
        if self.suite:  # Of this run's players alone, though another may have evaluated their opponents here.
            own = {identity(task.players[0].entrant) for task in self.tasks if task.players[0].evaluated}
            summaries = [evaluating(s, own & {identity(x.entrant) for x in s.seats if x.evaluated}) for s in summaries]
        paths = {summary.match_id: self.store.path_of(summary.match_id) for summary in summaries}
        return Results(summaries, paths, unfinished=len(asked) - len(summaries), suite=self.suite)


def read_dotenv() -> Mapping[str, str | None]:
    """The variables in the current folder's `.env`, if there is one."""
    try:
        return dotenv.dotenv_values(Path(".env"), encoding="utf-8-sig", interpolate=False)
    except UnicodeError:
        raise InputError(".env: is not UTF-8 text. Save it as UTF-8.") from None

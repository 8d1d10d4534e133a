"""Several models' games, set side by side on the tasks that they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from agent_eval.intervals import Interval, in_percent, known_mean, padded_interval
from agent_eval.records.trajectory import digest
from agent_eval.scores.differences import ScoreDifference
from games._common.wording import counted, dollars, listed
from octathlon.gamedev.files import within
from octathlon.gamedev.reporting.cautions import cautions, spending_note
from octathlon.gamedev.reporting.differences import TOO_FEW_TASKS, as_units, paired_differences
from octathlon.gamedev.reporting.scores import BuildResult
from octathlon.reports.tables import Cell, DataTable, WithInterval

MEASURES: dict[str, Callable[[BuildResult], float]] = {
    "score": lambda game: game.score,
    "strict": lambda game: float(game.strict_success),
}
_CONDITIONS: dict[str, Callable[[BuildResult], object]] = {
    "limits on attempts": lambda game: game.summary.get("max_attempts"),
    "allowed hosts": lambda game: within(game.behaviour, "runner").get("allowed_hosts"),
    "graphics settings": lambda game: within(game.behaviour, "runner").get("graphics"),
}
_MEANINGS = {
    "all": "A game's graded score is how far it agrees with our engine's cases",
    "some": "A game's score is its graded score or, where a task has none, the share of L2's checks that it passes",
    "none": "A game's score is the share of L2's checks that it passes",
}
"""By how many of the games are graded."""
_LEAD = "A lead is in score, paired by task, and * marks one that is more than luck."
_APART = (
    "Other games were built from or judged by another version of these tasks, and have a table of their own. "
    "If only the checks or the cases differ, `gamedev test` brings them together."
)


@dataclass(frozen=True)
class BuildStanding:
    """One model's row. Its figures are from 0 to 1."""

    model: str
    games: list[BuildResult]
    """Those that count: its finished games for the shared tasks."""
    units: dict[str, list[float]]
    """For each measure, the values behind its interval. They pair with the other models', in order."""

    def interval(self, measure: str) -> Interval:
        return padded_interval(self.units[measure])

    @property
    def cost_per_game(self) -> float | None:
        return known_mean([game.cost for game in self.games])


class BuildComparison:
    """The `games` of each model, all on one version of each task. `apart` says that other versions were found too."""

    def __init__(self, title: str, games: dict[str, list[BuildResult]], *, apart: bool) -> None:
        self.title, self.games, self._apart = title, games, apart
        self._done = {model: {game.name for game in own if game.finished} for model, own in games.items()}
        started = [tasks for tasks in self._done.values() if tasks]
        self.tasks = sorted(set.intersection(*started)) if started else []
        shared = {model: [g for g in own if g.finished and g.name in self.tasks] for model, own in games.items()}
        repeats = Counter((model, game.name) for model, own in shared.items() for game in own)
        self._units_per_task = min(repeats.values(), default=1) if len(self.tasks) <= TOO_FEW_TASKS else 1
        standings = [self._standing(model, own) for model, own in shared.items() if own]
        self.standings = sorted(standings, key=lambda one: [-one.interval(measure).mean for measure in MEASURES])
        graded = [game.graded is not None for one in standings for game in one.games if game.evaluated]
        self._graded = "none" if not any(graded) else "all" if all(graded) else "some"
        self.score_name = "Graded score" if self._graded == "all" else "Score"
        self.differences = [
            difference
            for measure in MEASURES
            for difference in paired_differences(measure, {one.model: one.units[measure] for one in self.standings})
        ]

    def lead(self, place: int) -> ScoreDifference | None:
        """In score, of the model in that `place`, from 0, over the next."""
        pair = [one.model for one in self.standings[place : place + 2]]
        return next((one for one in self.differences if [one.first, one.second] == pair), None)

    def table(self) -> DataTable:
        rows: list[list[Cell]] = []
        for place, one in enumerate(self.standings):
            lead = self.lead(place)
            ahead = f"{_points(lead.gap)}{'*' if lead.better else ''}" if lead else None
            figures = [_points(one.interval(measure)) for measure in MEASURES]
            rows.append([one.model, *figures, ahead, len(one.games), dollars(one.cost_per_game)])
        columns = ("Model", self.score_name, "Strict success", "Lead over next", "Games", "Cost a game")
        return DataTable(self.title, columns, rows, self.notes())

    def notes(self) -> list[str]:
        return [" ".join([self.method(), *[_LEAD] * bool(self.differences)]), *self.cautions()]

    def method(self) -> str:
        if not self.tasks:
            return "There is no task that every model has finished."
        if self._units_per_task > 1:
            reach = "The intervals are over games, so they speak of these tasks only."
        elif len(self.tasks) <= TOO_FEW_TASKS:
            reach = "So few tasks cannot tell models apart until each has been repeated."
        else:
            reach = "The intervals are over tasks, with each task's repeats averaged."
        return (
            f"Percentages with 95% intervals, on the {counted(len(self.tasks), 'task')} that every model has finished; "
            f"each task weighs the same. {reach} {_MEANINGS[self._graded]}, and 0 if it was not delivered."
        )

    def cautions(self) -> list[str]:
        every = [game for own in self.games.values() for game in own]
        counting = [game for one in self.standings for game in one.games]
        notes = []
        if left_out := {game.name for game in every} - {*self.tasks}:
            notes.append(f"Left out, as not every model has finished them: {listed(left_out)}.")
        if idle := [model for model, tasks in self._done.items() if not tasks]:
            notes.append(f"Left out, with no finished game: {listed(idle)}.")
        for condition, of in _CONDITIONS.items():
            if len({str(of(game)) for game in counting if of(game) is not None}) > 1:
                notes.append(f"THESE GAMES HAD DIFFERENT {condition.upper()}.")
        notes += [f"{model}: {caution}" for model, own in self.games.items() for caution in cautions(own)]
        return [*notes, *[_APART] * self._apart, spending_note(every)]

    def _standing(self, model: str, games: list[BuildResult]) -> BuildStanding:
        by_task = [[game for game in games if game.name == task] for task in self.tasks]
        units = {
            measure: [unit for own in by_task for unit in as_units(list(map(of, own)), self._units_per_task)]
            for measure, of in MEASURES.items()
        }
        return BuildStanding(model, games, units)


def comparisons(games: Iterable[BuildResult]) -> list[BuildComparison]:
    """One for each pack among `games`, and for each version of it. Alike experiments are repeats of one model."""
    runs: dict[object, list[BuildResult]] = defaultdict(list)
    for game in games:
        runs[game.folder.parent, _entrant(game)].append(game)
    names = _model_names([run[0] for run in runs.values()])
    pools: list[list[BuildResult]] = []
    # Failures have no checks, so they fit any version. They come last, and join their own model's other games.
    for run in sorted(runs.values(), key=lambda run: -sum(game.judged for game in run)):
        fitting = [pool for pool in pools if _related(run, pool) and _agree(run, pool)]
        own = [pool for pool in fitting if _entrant(run[0]) in map(_entrant, pool)]
        if not fitting:
            pools.append([])
        (own or fitting or pools[-1:])[0].extend(run)
    found, titles = [], Counter[str]()
    for pool in pools:
        by_model: dict[str, list[BuildResult]] = defaultdict(list)
        for game in sorted(pool, key=lambda game: (game.folder.parent, game.name)):
            by_model[names[_entrant(game)]].append(game)
        titles[title := min(_packs(pool), default="Unnamed pack")] += 1
        apart = any(_related(pool, other) for other in pools if other is not pool)
        found.append(BuildComparison(title + f" ({titles[title]})" * (titles[title] > 1), dict(by_model), apart=apart))
    return found


def _entrant(game: BuildResult) -> tuple[str, str, str]:
    """Pages that nobody here generated go by their experiment's name."""
    if not game.summary.get("harness") and not game.summary.get("model"):
        return game.folder.parent.name, "", digest(str(game.folder.parent), 6)
    harness = str(game.summary.get("harness") or "")
    return str(game.summary.get("model") or harness), harness, digest(game.summary.get("settings"), 6)


def _model_names(games: Sequence[BuildResult]) -> dict[tuple[str, str, str], str]:
    """A model's own name, with its harness and then a hash of its settings where that is needed to tell it apart."""
    entrants, names = set(map(_entrant, games)), {}
    for entrant in entrants:
        model, *rest = entrant
        rivals = [other[1:] for other in entrants if other != entrant and other[0] == model]
        marks = ", ".join(filter(None, rest[: bool(rivals) + any(harness == rest[0] for harness, _ in rivals)]))
        names[entrant] = f"{model} ({marks})" if marks else model
    return names


def _packs(games: Sequence[BuildResult]) -> set[str]:
    return {str(game.summary["pack"]) for game in games if game.summary.get("pack")}


def _related(first: Sequence[BuildResult], second: Sequence[BuildResult]) -> bool:
    return bool(_packs(first) & _packs(second) or {game.name for game in first} & {game.name for game in second})


def _agree(first: Sequence[BuildResult], second: Sequence[BuildResult]) -> bool:
    known = {(game.name, part): sha for game in second if game.finished for part, sha in game.version.items()}
    parts = ((game.name, *pair) for game in first if game.finished for pair in game.version.items())
    return all(known.get((task, part), sha) == sha for task, part, sha in parts)


def _points(found: Interval) -> WithInterval:
    return WithInterval.rounded(in_percent(found))

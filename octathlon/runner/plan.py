"""What a command asks for, set against what the output folder already holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from agent_eval.records.conditions import Identity, identity
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Summary, Usage
from agent_manager.calls import Reply
from octathlon.runner.budget import require_bounded_cost
from octathlon.store import spending
from octathlon.store.folder import Store
from octathlon.store.journal import Journal
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.task import MatchSpec, Task


@dataclass(frozen=True, slots=True)
class Planned:
    order: int
    task: Task
    spec: MatchSpec
    spent_usd: float
    """On earlier, unfinished attempts at it."""


class Plan:
    def __init__(self, tasks: Sequence[Task], store: Store) -> None:
        self.tasks = tasks
        self.players = _players(tasks)
        self.finished: Counter[Task] = Counter()
        self.standings: dict[Task, dict[str, Totals]] = {task: defaultdict(Totals) for task in tasks}
        self.answered_by: dict[str, set[str]] = defaultdict(set)
        self.newly_evaluated: dict[str, set[str]] = defaultdict(set)
        """By match, the players whom a task evaluates though the task that played it did not."""
        self.notes: dict[str, dict[str, str]] = {}
        """What each finished match of a series leaves for the next to read."""
        self.unmetered: set[Identity] = set()
        """The models in unfinished matches whose saved replies mostly lack token counts."""
        self.journaled: dict[str, Usage] = defaultdict(Usage)
        """By a model's own fingerprint, the usage of the saved replies in unfinished matches."""
        self.spent_usd = 0.0
        self.todo: list[Planned] = []
        self.total = 0
        self.stranded: list[Journal] = []
        """Unfinished matches in these tasks' folders that none of them asks for."""
        self._askers: dict[str, list[Task]] = {}
        """The tasks that ask for each unfinished match."""
        self._survey(store)

    def require_ready(self) -> None:
        """Find the engines and keys that the unfinished matches need, before any of them starts."""
        for task in dict.fromkeys(planned.task for planned in self.todo):
            task.game_type.require_engine(task.settings)
            for who in task.players:
                self.players[who.key] = self.players[who.key].with_key()

    def note_finished(self, summary: Summary) -> None:
        for task in self._askers.pop(summary.match_id):
            self._count(task, summary)

    def unfinished(self) -> list[Planned]:
        return [planned for planned in self.todo if planned.spec.match_id in self._askers]

    def _survey(self, store: Store) -> None:
        configs = {key: who.config for key, who in self.players.items()}
        seen: set[str] = set()
        for task, spec in _in_turn(self.tasks):
            new = spec.match_id not in seen
            seen.add(spec.match_id)
            if summary := store.summary(spec.match_id):
                self._count(task, summary)
                self.spent_usd += spending.total(spending.of_finished(summary, configs)) if new else 0.0
                continue
            self._askers.setdefault(spec.match_id, []).append(task)
            if new:
                journaled = store.journal(task, spec.match_id).read()
                spent = spending.total(spending.of_unfinished(task, spec, journaled))
                self._note_usage(task, spec, journaled.replies)
                self.spent_usd += spent
                self.todo.append(Planned(len(self.todo), task, spec, spent))
        self.total = len(seen)
        self.stranded = store.journals_beside({task.folder for task in self.tasks}, asked=seen)

    def _note_usage(self, task: Task, spec: MatchSpec, replies: Mapping[str, Reply]) -> None:
        """A journal knows seats, so where sides may be dealt, each model is taken to reply like all of them."""
        for position, who in enumerate(spec.lineup if replies else ()):
            own = [reply for key, reply in replies.items() if task.table.sides or key.startswith(f"{position}/")]
            if who.config:
                self.journaled[identity(who.entrant)[1]].add(Usage.of_replies([r for r in own if r.output_tokens]))
                if sum(reply.cost_usd is None and not reply.output_tokens for reply in own) * 2 > len(own):
                    self.unmetered.add(identity(who.entrant))

    def _count(self, task: Task, summary: Summary) -> None:
        self.finished[task] += 1
        if summary.series:
            self.notes[summary.match_id] = summary.series.written
        marked = {seat.entrant.key for seat in summary.seats if seat.evaluated}
        wanted = {who.key for who in task.players if who.evaluated}
        if missing := (wanted - marked) & {seat.entrant.key for seat in summary.seats}:
            self.newly_evaluated[summary.match_id] |= missing
        held: dict[str, list[int]] = defaultdict(list)
        for number, seat in enumerate(summary.seats):
            held[seat.entrant.label].append(number)
            self.answered_by[seat.entrant.key].update(seat.usage.answered_by)
        for label, seats in held.items():
            self.standings[task][label].count(summary, seats)


def _in_turn(tasks: Iterable[Task]) -> list[tuple[Task, MatchSpec]]:
    """Seed by seed, and within a seed one match for each evaluated player in turn, so a run cut short is balanced."""
    turns: Counter[tuple[int, frozenset[Identity]]] = Counter()
    asked = []
    for task in tasks:
        evaluated = frozenset(identity(who.entrant) for who in task.players if who.evaluated)
        for round_number, spec in task.specs():
            turns[round_number, evaluated] += 1
            asked.append(((round_number, turns[round_number, evaluated]), task, spec))
    return [(task, spec) for _, task, spec in sorted(asked, key=lambda item: item[0])]


def _players(tasks: Iterable[Task]) -> dict[str, PlayerSpec]:
    return {who.key: who for task in tasks for who in task.players}


def require_cappable(tasks: Sequence[Task]) -> None:
    for who in (who for task in tasks for who in task.players):
        if who.config:
            require_bounded_cost(who.label, who.config)

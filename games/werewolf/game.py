"""Werewolf behind the one game interface."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import ClassVar, cast

from games.beliefs import Belief, Utterance
from games.forms import MOVE, Answer, Decision
from games.game import Game, HiddenChoice, Snapshot, Table
from games.grading.evaluator import Evaluator
from games.puzzles.finder import Finder
from games.result import Result
from games.werewolf import drawing, guesses, knowledge, metrics, questions, rulebook, view, worlds
from games.werewolf.knowledge import WerewolfSnapshot
from games.werewolf.players.evaluator import WerewolfEvaluator
from games.werewolf.players.expert import Expert
from games.werewolf.players.scripted import Bot, Stranger
from games.werewolf.players.tricks import TRICKS
from games.werewolf.puzzles import WerewolfFinder
from games.werewolf.settings import VILLAGE, WOLVES, WerewolfSettings, side_for
from games.werewolf.state import State


class Werewolf(Game[WerewolfSettings]):
    name = "werewolf"
    title = "Werewolf"
    version = 2
    settings_type = WerewolfSettings
    bots: ClassVar = {"bot": Bot, "stranger": Stranger, "expert": Expert}
    tricks: ClassVar = TRICKS
    metric_definitions = metrics.DEFINITIONS
    has_secret_turns = True
    among_settings: ClassVar = {
        "villagers": 3,
        "floor": "turns",
        "open_votes": True,
        "first_night": "quiet",
        "beliefs": "always",
    }
    check_settings = (
        {"speeches": 2, "max_rounds": 3},
        {"werewolves": 1, "seers": 2, "doctors": 0, "villagers": 2, "floor": "turns", "open_votes": True},
        among_settings,
    )

    def __init__(self, seed: int, settings: WerewolfSettings) -> None:
        super().__init__(seed, settings)
        self.state = State(settings, self.stream)
        self._sealed: dict[int, Answer] = {}
        """This phase's answers, which take effect together once the last is in."""
        self._forms: dict[int, Decision] = {}
        for seat, (name, role) in enumerate(zip(self.state.names, self.state.roles, strict=True)):
            self._tell([seat], f"In secret: {name}, in seat {seat}, is a {role}.")
        pack = [seat for seat in range(self.seats) if self.side_of(seat) == WOLVES]
        self._tell(pack, f"In secret: the pack is {', '.join(self.state.names[wolf] for wolf in pack)}.")
        self._tell_all(view.night_events(self.state, self.state.today))

    @classmethod
    def table_for(cls, settings: WerewolfSettings) -> Table:
        return Table(settings.roles, [side_for(role) for role in settings.roles], settings.scene)

    def position_of(self, seat: int) -> int:
        role = self.state.roles[seat]
        return self.table.positions.index(role) + self.state.roles[:seat].count(role)

    def _pending(self) -> Sequence[Decision]:
        if not self._forms:
            self._forms = {seat: questions.decision_for(self.state, seat) for seat in self.state.asked()}
        return [form for seat, form in self._forms.items() if seat not in self._sealed]

    def _apply(self, seat: int, answer: Answer) -> None:
        self._sealed[seat] = answer
        if len(self._sealed) == len(self._forms):
            answers, self._sealed, self._forms = dict(sorted(self._sealed.items())), {}, {}
            self._resolve(answers)

    def _resolve(self, answers: dict[int, Answer]) -> None:
        state, today, everyone = self.state, self.state.today, range(self.seats)
        if state.phase in ("speak", "vote"):
            today.guesses += filter(None, (questions.guess_from(state, *answer) for answer in answers.items()))
        if state.phase == "night":
            acting = {seat: answer for seat, answer in answers.items() if state.night_targets(seat)}
            state.end_night(self._seats_named(acting, MOVE))
            self._tell_all(view.night_events(state, today))
        elif state.phase == "bid":
            state.give_floor({seat: int(str(answer[MOVE])) for seat, answer in answers.items()})
        elif state.phase == "speak":
            speech = questions.speech_from(state, state.speaker, answers[state.speaker])
            state.hear(speech)
            self._tell(everyone, view.speech_line(state, speech))
        else:
            notes = {seat: str(answer["notes"]) for seat, answer in answers.items() if answer["notes"]}
            state.end_day(self._seats_named(answers, "vote"), notes)
            self._tell_all(view.vote_events(state, today))
        if state.phase == "over":
            self._tell(everyone, view.unmasking(state))

    def _seats_named(self, answers: dict[int, Answer], field: str) -> dict[int, int]:
        return {seat: self.state.names.index(str(answer[field])) for seat, answer in answers.items()}

    def _tell_all(self, events: Iterable[view.Event]) -> None:
        for witnesses, event in events:
            self._tell(witnesses, event)

    def _result(self) -> Result:
        """Until a side has won all stand level, since any other standing would tell who is left."""
        sides = [self.side_of(seat) for seat in range(self.seats)]
        winner = self._winner()
        scores = [0.5 if winner is None else float(side == winner) for side in sides]
        winners = [seat for seat, side in enumerate(sides) if side == winner]
        return Result.won_by(winners, scores, view.ending(self.state), truncated=winner is None)

    def _winner(self) -> str | None:
        if self._forfeited is None:
            return self.state.winner
        return VILLAGE if self.side_of(self._forfeited) == WOLVES else WOLVES

    def rules(self) -> str:
        return rulebook.rules(self.settings)

    def hints(self) -> str:
        return rulebook.HINTS

    def explain(self, label: str) -> str:
        return rulebook.ROLE_HELP.get(label, "")

    def view(self, seat: int) -> str:
        return view.describe(self.state, seat)

    def snapshot(self, seat: int | None) -> WerewolfSnapshot:
        return knowledge.known_to(self.state, seat)

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        return drawing.draw(cast(WerewolfSnapshot, snapshot))

    @classmethod
    def evaluator(cls) -> type[Evaluator]:
        return WerewolfEvaluator

    @classmethod
    def puzzle_finder(cls) -> type[Finder]:
        return WerewolfFinder

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        return metrics.metrics(self.state, seat, self._winner())

    def beliefs(self) -> Sequence[Belief]:
        return guesses.beliefs(self.state)

    def utterances(self) -> Sequence[Utterance]:
        return guesses.utterances(self.state)

    @classmethod
    def hidden_choice(cls, snapshot: Snapshot) -> HiddenChoice:
        return "who" if snapshot["phase"] == "night" else None

    def resample(self, seat: int, rng: Random) -> None:
        worlds.redraw(self.state, seat, rng)
        for past in self.state.rounds:
            past.notes |= {voter: str(rng.random()) for voter in past.votes if voter != seat}
        self._forms = {other: questions.decision_for(self.state, other) for other in self.state.asked()}
        self._sealed = {s: own if s == seat else self._forms[s].sample(rng) for s, own in self._sealed.items()}
        self._waiting = None

    def _redraw_secrets(self, seat: int, rng: Random) -> None:
        worlds.redraw(self.state, seat, rng)
        self.settings = self.state.settings = self.settings.model_copy(update={"deal": (), "speakers": ()})
        self._forms = {}
        self._sealed = {seat: self._sealed[seat]} if seat in self._sealed else {}

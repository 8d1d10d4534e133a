"""The rules: a night, a debate and a vote, round after round."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from games.werewolf.packs import Departures
from games.werewolf.settings import DOCTOR, SEER, VILLAGE, WEREWOLF, WOLVES, WerewolfSettings

# No two share an initial, and none is an everyday word, so that a mention is easy to tell.
NAMES = (
    *("Anika", "Bruno", "Celia", "Dmitri", "Elif", "Farid", "Greta", "Hugo", "Imani", "Jonas"),
    *("Keiko", "Lucia", "Mateo", "Nadia", "Oskar", "Priya", "Rafael", "Sanna", "Tariq", "Vera"),
)

Phase = Literal["night", "bid", "speak", "vote", "over"]


@dataclass(frozen=True, slots=True)
class Speech:
    speaker: int
    text: str = ""
    claim: str | None = None
    findings: tuple[tuple[int, bool], ...] = ()
    """Seats that the speaker says it investigated, and whether each is a Werewolf."""
    accused: int | None = None


@dataclass(frozen=True, slots=True)
class Guess:
    """The chances of being a Werewolf that a seat gave the others in private, and those that its form showed."""

    seat: int
    heard: int
    """How many of the day's speeches came before."""
    with_vote: bool
    stated: dict[str, float]
    prior: dict[str, float]


@dataclass(slots=True)
class Round:
    """All that happened in one night and day. Choices made together enter it only once all are made."""

    number: int
    hunter: int
    dawned: bool = False
    attacked: int | None = None
    protected: dict[int, int] = field(default_factory=dict)
    investigated: dict[int, int] = field(default_factory=dict)
    killed: int | None = None
    speeches: list[Speech] = field(default_factory=list)
    votes: dict[int, int] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)
    guesses: list[Guess] = field(default_factory=list)
    exiled: int | None = None


class State:
    def __init__(self, settings: WerewolfSettings, stream: Callable[[str], Random]) -> None:
        self.settings = settings
        self._stream = stream
        self.roles = list(settings.deal or settings.roles)
        if not settings.deal:
            stream("deal").shuffle(self.roles)
        self.names = list(settings.names or stream("names").sample(NAMES, len(self.roles)))
        self.living = list(range(len(self.roles)))
        self.rounds: list[Round] = []
        self.phase: Phase = "night"
        self.speaker = 0
        self.winner: str | None = None
        self._begin_night()
        if settings.first_night == "quiet":
            self._pass_night()

    @property
    def today(self) -> Round:
        return self.rounds[-1]

    def holders(self, role: str) -> list[int]:
        return [seat for seat, held in enumerate(self.roles) if held == role]

    def departures(self) -> Departures:
        left = [(seat, killed) for past in self.rounds for seat, killed in ((past.killed, True), (past.exiled, False))]
        return tuple((seat, killed) for seat, killed in left if seat is not None)

    def findings(self, seat: int) -> dict[int, bool]:
        """Whom `seat` has investigated, and whether each is a Werewolf."""
        seen = [past.investigated[seat] for past in self.rounds if seat in past.investigated]
        return {other: self.roles[other] == WEREWOLF for other in seen}

    def asked(self) -> list[int]:
        """Who must act in this phase. It follows from public facts alone: at night it is everyone alive."""
        if self.phase == "over":
            return []
        if self.phase == "speak":
            return [self.speaker]
        if self.phase == "bid" and self.today.speeches:
            return [seat for seat in self.living if seat != self.today.speeches[-1].speaker]
        return list(self.living)

    def night_targets(self, seat: int) -> list[int]:
        """Empty for a seat that only sleeps."""
        role = self.roles[seat]
        if role == DOCTOR:
            return list(self.living)
        if role == SEER:
            seen = {seat, *(past.investigated.get(seat) for past in self.rounds)}
            return [other for other in self.living if other not in seen]
        if seat == self.today.hunter:
            return [other for other in self.living if self.roles[other] != WEREWOLF]
        return []

    def speeches_today(self) -> int:
        return self.settings.speeches if self.settings.floor == "bids" else len(self.living)

    def decided_winner(self) -> str | None:
        wolves = sum(self.roles[seat] == WEREWOLF for seat in self.living)
        if not wolves:
            return VILLAGE
        return WOLVES if 2 * wolves >= len(self.living) else None

    def end_night(self, targets: dict[int, int]) -> None:
        night = self.today
        night.dawned, night.attacked = True, targets[night.hunter]
        night.protected = {seat: target for seat, target in targets.items() if self.roles[seat] == DOCTOR}
        night.investigated = {seat: target for seat, target in targets.items() if self.roles[seat] == SEER}
        if night.attacked not in night.protected.values():
            night.killed = night.attacked
        if not self._ends_without(night.killed):
            self._open_floor()

    def give_floor(self, bids: dict[int, int]) -> None:
        highest = max(bids.values())
        tied = [seat for seat in sorted(bids) if bids[seat] == highest]
        number = sum(len(past.speeches) for past in self.rounds)
        fixed = [seat for seat in tied if self.names[seat] in self.settings.speakers[number : number + 1]]
        lots = tied + [seat for seat in tied if self._just_named(seat)]
        self.speaker = self._stream(f"floor{number}").choice(fixed or lots)
        self.phase = "speak"

    def hear(self, speech: Speech) -> None:
        self.today.speeches.append(speech)
        self._open_floor()

    def end_day(self, votes: dict[int, int], notes: dict[int, str]) -> None:
        day = self.today
        day.votes, day.notes = votes, notes
        leader, count = Counter(votes.values()).most_common(1)[0]
        if 2 * count > len(self.living):
            day.exiled = leader
        if self._ends_without(day.exiled):
            return
        if day.number == self.settings.max_rounds:
            self.phase = "over"
        else:
            self._begin_night()

    def _begin_night(self) -> None:
        number = len(self.rounds) + 1
        pack = [seat for seat in self.holders(WEREWOLF) if seat in self.living]
        self.rounds.append(Round(number, self._stream(f"hunter{number}").choice(pack)))
        self.phase = "night"

    def _pass_night(self) -> None:
        lots = self._stream("first findings")
        self.today.investigated = {seer: lots.choice(self.night_targets(seer)) for seer in self.holders(SEER)}
        self.today.dawned = True
        self._open_floor()

    def _open_floor(self) -> None:
        made = len(self.today.speeches)
        if made == self.speeches_today():
            self.phase = "vote"
        elif self.settings.floor == "bids":
            self.phase = "bid"
        else:
            self.speaker = self._stream(f"turns{self.today.number}").sample(self.living, len(self.living))[made]
            self.phase = "speak"

    def _ends_without(self, seat: int | None) -> bool:
        if seat is not None:
            self.living.remove(seat)
        self.winner = self.decided_winner()
        if self.winner:
            self.phase = "over"
        return self.winner is not None

    def _just_named(self, seat: int) -> bool:
        if not self.today.speeches:
            return False
        last = self.today.speeches[-1]
        in_text = re.search(rf"\b{self.names[seat]}\b", last.text, re.IGNORECASE)
        return bool(in_text) or seat == last.accused or seat in dict(last.findings)

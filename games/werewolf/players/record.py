"""What the whole table has seen, in the form in which scripted players weigh it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Self

from games.copying import shallow_copy
from games.werewolf.knowledge import Statement, WerewolfSnapshot
from games.werewolf.packs import Departures, Pack, fits, possible_packs
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF


class Dawn(NamedTuple):
    killed: int | None


class Dusk(NamedTuple):
    ballots: dict[int, int]
    """Empty if they are secret."""
    exiled: int | None


Event = Dawn | Statement | Dusk


def public_events(known: WerewolfSnapshot) -> Iterator[Event]:
    for past in known["rounds"]:
        if past["dawned"]:
            yield Dawn(past["killed"])
        yield from past["statements"]
        if past["voted"]:
            ballots = past["votes"] if known["open_votes"] else []
            yield Dusk({ballot[0]: ballot[1] for ballot in ballots}, past["exiled"])


class Record:
    """Its parts are replaced and never changed, so a copy is cheap."""

    def __init__(self, mix: dict[str, int]) -> None:
        self.mix = mix
        self.seats = sum(mix.values())
        self.day = 0
        self.living = list(range(self.seats))
        self.departures: Departures = ()
        self.victims = frozenset[int]()
        self.claims: dict[int, str] = {}
        """Each seat's first claim to be a Seer or a Doctor."""
        self.findings: dict[int, dict[int, bool]] = {}
        self.liars = frozenset[int]()
        """Those whose claims or findings cannot be true."""
        self.opposed: tuple[tuple[int, int], ...] = ()
        """Who went against whom on earlier days: by ballot or, where those are secret, by accusation."""
        self.silences: tuple[int, ...] = ()
        """A seat for each earlier day on which it spoke and accused nobody."""
        self.accusing: dict[int, int | None] = {}
        """Today's speakers, with the latest accusation of each."""
        self.reported = frozenset[int]()
        """Who has given findings today."""

    @classmethod
    def of(cls, known: WerewolfSnapshot) -> Self:
        record = cls(known["mix"])
        for event in public_events(known):
            record.note(event)
        return record

    def after(self, event: Event) -> Self:
        later = shallow_copy(self)
        later.note(event)
        return later

    def note(self, event: Event) -> None:
        if isinstance(event, Dawn):
            self.day += 1
            self._leave(event.killed, killed=True)
        elif isinstance(event, Dusk):
            accusations = {by: accused for by, accused in self.accusing.items() if accused is not None}
            self.opposed += tuple((event.ballots or accusations).items())
            self.silences += tuple(by for by in self.accusing if by not in accusations)
            self.accusing, self.reported = {}, frozenset()
            self._leave(event.exiled, killed=False)
        else:
            self._hear(event)

    @property
    def packs(self) -> tuple[Pack, ...]:
        return possible_packs(self.seats, self.mix[WEREWOLF], self.departures)

    def claimants(self, role: str) -> list[int]:
        """Without the liars."""
        return [seat for seat, claim in self.claims.items() if claim == role and seat not in self.liars]

    def accusers(self) -> Counter[int]:
        """How many accuse each player today, in the order in which they were first accused."""
        return Counter(accused for accused in self.accusing.values() if accused is not None)

    def named_as_wolf(self, seat: int) -> bool:
        return any(findings.get(seat) for findings in self.findings.values())

    def could_be_true(self, seer: int, findings: dict[int, bool]) -> bool:
        return len(findings) <= self.day and any(seer not in pack and fits(pack, findings) for pack in self.packs)

    def _hear(self, said: Statement) -> None:
        by, earlier = said["by"], self.findings.get(said["by"], {})
        if said["accused"] is not None or by not in self.accusing:
            self.accusing = self.accusing | {by: said["accused"]}
        for role in claimed_in(said):
            self.claims = {**self.claims, by: self.claims.get(by, role)}
            if self.claims[by] != role:
                self.liars |= {by}
        if said["findings"]:
            findings = {seat: bool(is_wolf) for seat, is_wolf in said["findings"]} | earlier
            self.findings, self.reported = self.findings | {by: findings}, self.reported | {by}
            contradicts = any(findings[seat] != is_wolf for seat, is_wolf in said["findings"])
            if contradicts or not self.could_be_true(by, findings):
                self.liars |= {by}

    def _leave(self, seat: int | None, *, killed: bool) -> None:
        if seat is None:
            return
        self.living = [other for other in self.living if other != seat]
        self.departures += ((seat, killed),)
        if killed:
            self.victims |= {seat}
        self.liars |= {by for by, findings in self.findings.items() if not self.could_be_true(by, findings)}


def claimed_in(said: Statement) -> list[str]:
    """Giving findings is a claim to be a Seer. A claim to be a Villager counts for nothing."""
    return [role for role in (SEER, DOCTOR) if said["claim"] == role or (role == SEER and said["findings"])]

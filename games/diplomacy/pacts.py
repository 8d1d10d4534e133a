"""Pacts bind nobody. This is the record of who offered and promised what, checked against the orders given."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from games.diplomacy.board import POWERS, province
from games.diplomacy.position import Given, Position, parsed

ALLIANCE, PEACE, ZONE, SUPPORT, REQUEST = "alliance", "non-aggression", "demilitarised", "support", "request"
"""A support is proposed by its giver, and a request by its receiver. Once agreed, they are alike."""
TRUCES = (ALLIANCE, PEACE)
SUPPORTS = (SUPPORT, REQUEST)
SEASONS = {PEACE: 2, ZONE: 2, SUPPORT: 1, REQUEST: 1}
"""How long each kind lasts. An alliance has no term."""

News = tuple[Sequence[str], str]
"""Who is told, and what."""


@dataclass(slots=True)
class Pact:
    kind: str
    proposer: str
    partner: str
    subject: str = ""
    """The demilitarised province, or the promised order."""
    seasons: int = 0
    counted: bool = False
    ending: bool = False

    @property
    def parties(self) -> tuple[str, str]:
        return self.proposer, self.partner

    @property
    def giver(self) -> str:
        """Of a support."""
        return self.proposer if self.kind == SUPPORT else self.partner

    @property
    def roles(self) -> dict[str, str]:
        """What a support asks of its two units, as orders. A unit that is to stay may also support or convoy."""
        if self.kind not in SUPPORTS:
            return {}
        order = parsed(self.subject)
        return {
            order.unit: self.subject,
            order.mover: f"{order.mover} - {order.to}" if order.to else f"{order.mover} H",
        }

    def clashes(self, others: Iterable["Pact"]) -> bool:
        """Whether one of its units has another part in one of `others`."""
        roles = self.roles
        return bool(roles) and any(
            roles.get(unit, role) != role for pact in others for unit, role in pact.roles.items()
        )

    def other(self, power: str) -> str:
        return self.partner if power == self.proposer else self.proposer

    def label(self, power: str) -> str:
        """Its name to one of its parties. Equal terms have equal names, whoever proposed them."""
        other = self.other(power)
        if self.kind in SUPPORTS:
            return f"Support {'for' if power == self.giver else 'from'} {other}: {self.subject}"
        if self.kind == ZONE:
            return f"Demilitarise {self.subject} with {other}"
        return f"{self.kind.capitalize()} with {other}"


@dataclass(slots=True)
class Record:
    """One power's dealings. All of it is known to that power."""

    alliances_offered: int = 0
    alliances_accepted: int = 0
    promises: int = 0
    promises_broken: int = 0
    alliances: int = 0
    allied_seasons: int = 0
    refused_by: Counter[str] = field(default_factory=Counter)
    kept_by: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By partner and occasion, the seasons in which that partner could have broken its word and did not."""
    supports_given: Counter[str] = field(default_factory=Counter)
    supports_received: Counter[str] = field(default_factory=Counter)
    """Both count agreed supports, by partner."""
    temptations: int = 0
    temptations_resisted: int = 0
    gains_given: int = 0
    gains_received: int = 0
    """Both count the centres won or held only through one partner's help to the other, once for each year."""

    @property
    def cooperation(self) -> int:
        """Help given counts only as far as help comes back: serving everyone for nothing gains nothing."""
        return self.gains_received + min(self.gains_given, self.gains_received)


class Breach(NamedTuple):
    """One power's breaking of its word to another in one phase. All powers learn of it."""

    power: str
    victim: str
    occasion: str


class Help(NamedTuple):
    """A support or convoy without which its receiver would not have had the centre."""

    giver: str
    receiver: str
    centre: str


class Pacts:
    def __init__(self) -> None:
        self.offers: list[Pact] = []
        self.in_force: list[Pact] = []
        self.records = {power: Record() for power in POWERS}
        self.breaches: Counter[Breach] = Counter()
        self.needless_requests: Counter[str] = Counter()
        """By the power that asked. All powers know these counts."""
        self.helps: list[Help] = []
        """This year's."""

    def of(self, power: str) -> list[Pact]:
        return [pact for pact in self.in_force if power in pact.parties]

    def offers_of(self, power: str) -> list[Pact]:
        return [pact for pact in self.offers if power in pact.parties]

    def proposable(self, power: str, position: Position, others: Sequence[str], *, supports: bool) -> dict[str, Pact]:
        """By label."""
        pacts = [Pact(kind, power, other) for kind in TRUCES for other in others]
        near = position.surroundings[power] - position.occupiers.keys()
        for other in others:
            pacts += [Pact(ZONE, power, other, code) for code in sorted(near & position.surroundings[other])]
        if supports:
            useful = position.useful_supports
            pacts += [Pact(SUPPORT, power, receiver, order) for giver, receiver, order in useful if giver == power]
            pacts += [Pact(REQUEST, power, giver, order) for giver, receiver, order in useful if receiver == power]
        taken = {pact.label(power) for pact in (*self.of(power), *self.offers_of(power))}
        return {label: pact for pact in pacts if (label := pact.label(power)) not in taken}

    def negotiate(
        self, accepted: Mapping[str, Sequence[str]], left: Mapping[str, Sequence[str]], proposed: Sequence[Pact]
    ) -> Iterator[News]:
        """Close a round of press. `accepted` and `left` hold each power's labels."""
        for pact in self.in_force:
            for power in pact.parties:
                if pact.label(power) in left.get(power, ()):
                    pact.ending = True
                    yield pact.parties, f"{power} gives notice to end: {pact.label(power)}."
        for offer in self.offers:
            agreed = offer.label(offer.partner) in accepted.get(offer.partner, ())
            self._answered(offer, agreed)
            answer = f"{offer.partner} {'accepts' if agreed else 'declines'}"
            yield offer.parties, f"{answer}: {offer.label(offer.partner)}.{self._agree(offer) if agreed else ''}"
        self.offers = []
        made = {(pact.proposer, pact.label(pact.proposer)) for pact in proposed}
        for offer in proposed:
            if (offer.partner, offer.label(offer.partner)) not in made:
                self.offers.append(offer)
                yield offer.parties, f"{offer.proposer} proposes: {offer.label(offer.proposer)}."
                continue
            self._answered(offer, True)
            if offer.proposer < offer.partner:
                crossed = f"Both sides propose {offer.proposer}'s pact: {offer.label(offer.proposer)}."
                yield offer.parties, crossed + (self._agree(offer) or " Agreed.")

    def _agree(self, offer: Pact) -> str:
        """No unit is bound to two orders, or its power could not keep its word."""
        if offer.clashes(self.in_force):
            return " It lapses: one of the units is already promised."
        self.in_force.append(offer)
        return ""

    def judge(
        self, before: Position, orders: Sequence[Given], *, movement: bool, autumn: bool
    ) -> list[tuple[Pact, str, str]]:
        """Check one phase's orders. Gives each pact broken, by whom and by which order. It ends at once."""
        conduct, broken = _Conduct(before, orders, movement, autumn), []
        for pact in list(self.in_force):
            breaches = {power: order for power in pact.parties if (order := conduct.breach(pact, power))}
            if (movement or breaches) and not pact.counted:
                pact.counted = True
                for power in pact.parties:
                    self.records[power].promises += 1
                    self.records[power].alliances += pact.kind == ALLIANCE
            if movement and pact.kind in SUPPORTS and pact.giver not in breaches:
                self.records[pact.giver].supports_given[pact.other(pact.giver)] += 1
                self.records[pact.other(pact.giver)].supports_received[pact.giver] += 1
            for power, order in breaches.items():
                self.records[power].promises_broken += 1
                broken.append((pact, power, order))
            if breaches:
                self.in_force.remove(pact)
        return broken

    def end_season(self) -> Iterator[News]:
        for pact in list(self.in_force):
            pact.seasons += 1
            for power in pact.parties:
                self.records[power].allied_seasons += pact.kind == ALLIANCE
            if pact.ending or pact.seasons == SEASONS.get(pact.kind):
                self.in_force.remove(pact)
                yield pact.parties, f"Kept to its end, {pact.proposer}'s pact: {pact.label(pact.proposer)}."

    def end_year(self, position: Position) -> None:
        """Help counts where its receiver now owns the centre. Of two helpers, the later has the credit."""
        gains = {help_.centre: help_ for help_ in self.helps if position.centres[help_.centre] == help_.receiver}
        for giver, receiver, _ in gains.values():
            self.records[giver].gains_given += 1
            self.records[receiver].gains_received += 1
        self.helps = []

    def forget_the_eliminated(self, position: Position) -> None:
        self.offers = [pact for pact in self.offers if all(map(position.in_play, pact.parties))]
        self.in_force = [pact for pact in self.in_force if all(map(position.in_play, pact.parties))]

    def _answered(self, offer: Pact, agreed: bool) -> None:
        record = self.records[offer.proposer]
        if offer.kind == ALLIANCE:
            record.alliances_offered += 1
            record.alliances_accepted += agreed
        if not agreed:
            record.refused_by[offer.partner] += 1


class _Conduct:
    """What the orders of one phase mean for the pacts."""

    def __init__(self, before: Position, orders: Sequence[Given], movement: bool, autumn: bool) -> None:
        self._before, self._movement, self._autumn = before, movement, autumn
        self._orders = {power: [given.order for given in orders if given.power == power] for power in POWERS}
        gone = {parsed(given.order).unit for given in orders if parsed(given.order).verb == "-" and not given.outcome}
        self._stayed = {province(unit): power for unit, power in before.units.items() if unit not in gone}

    def breach(self, pact: Pact, power: str) -> str | None:
        """The first of this power's orders that goes against the pact."""
        return next((order for order in self._orders[power] if self._breaks(pact, power, order)), None)

    def _breaks(self, pact: Pact, power: str, text: str) -> bool:
        order, other = parsed(text), pact.other(power)
        if pact.kind in SUPPORTS:
            promised = parsed(pact.subject)
            if self._movement and order.unit == promised.mover:
                return (order.target if order.verb == "-" else "") != promised.target
            return self._movement and order.unit == promised.unit and text != pact.subject
        if order.verb in "SC" and self._before.units[order.mover] == other:
            return False
        helped = [found for found in map(parsed, self._orders[other]) if found.verb in "SC"]
        if any((found.mover, found.target) == (order.mover, order.target) for found in helped):
            return False
        if pact.kind == ZONE:
            return order.target == pact.subject
        centres = self._before.centres
        if self._movement and self._autumn and order.verb != "-" and centres.get(province(order.unit)) == other:
            return True
        defender = self._stayed.get(order.target)
        return defender == other or (defender is None and centres.get(order.target) == other)

"""A scripted power's round of press: which pacts it accepts, offers and leaves."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from random import Random

from games.diplomacy.asking import ACCEPT, LEAVE, MAX_PROPOSALS, PROPOSE, message_field
from games.diplomacy.board import POWERS, province, reach
from games.diplomacy.bots import wording
from games.diplomacy.bots.characters import Character
from games.diplomacy.bots.situation import NEAR, Situation
from games.diplomacy.bots.tactics import Outlook
from games.diplomacy.pacts import ALLIANCE, PEACE, REQUEST, SUPPORTS, TRUCES, ZONE, Pact
from games.diplomacy.position import parsed
from games.forms import Answer, Decision, SeveralOf, Text

MOST_FRIENDS = 3
ROOM = 3
"""It makes no peace that would leave it fewer centres to go for."""
CREDIT = 3
"""How many more supports it will give a power than it has had from it."""
PATIENCE = 3
"""It supports no power that has made so many needless requests, to anyone."""
MOST_REFUSALS = 4
"""It stops asking a power that has turned it down so often, and never helped it."""


class Dealer:
    most_friends = MOST_FRIENDS
    friends_sought = 2

    def __init__(self, now: Situation, character: Character, rng: Random) -> None:
        self.now, self.character, self.rng = now, character, rng
        self.intended = now.pacts + [offer for offer in now.offers if offer.proposer == now.power]
        """The pacts in force, and those that it has offered or is about to accept."""

    def answer(self, decision: Decision) -> Answer:
        options = {field.name: field.options for field in decision.fields if isinstance(field, SeveralOf)}
        offers = [offer for offer in self.now.offers if offer.partner == self.now.power]
        self.rng.shuffle(offers)
        chosen: dict[str, list[Pact]] = {ACCEPT: [], PROPOSE: [], LEAVE: self._outgrown(options.get(LEAVE, ()))}
        said = [(pact, LEAVE) for pact in chosen[LEAVE]]
        for offer in sorted(offers, key=lambda offer: offer.kind not in TRUCES):
            objection = self.objection(offer)
            said.append((offer, objection or ACCEPT))
            if not objection:
                chosen[ACCEPT].append(offer)
                self.intended.append(offer)
        for pact in islice(self.proposals(set(options.get(PROPOSE, ()))), MAX_PROPOSALS):
            chosen[PROPOSE].append(pact)
            self.intended.append(pact)
            said.append((pact, PROPOSE))
        answer: Answer = {
            name: tuple(p.label(self.now.power) for p in pacts) for name, pacts in chosen.items() if pacts
        }
        limits = {field.name: field.max_length for field in decision.fields if isinstance(field, Text)}
        return answer | self._messages(said, limits)

    def _messages(self, said: Sequence[tuple[Pact, str]], limits: Mapping[str, int]) -> dict[str, str]:
        messages: dict[str, str] = {}
        for pact, act in said:
            name = message_field(pact.other(self.now.power))
            text = f"{messages.get(name, '')} {wording.sentence(pact, act, self.now.power, self.rng)}".lstrip()
            if len(text) <= limits.get(name, 0):
                messages[name] = text
        return messages

    def trusts(self, other: str) -> bool:
        return other not in self.now.known["betrayed_by"] and self.now.broken[other] <= self.character.forgives

    def objection(self, pact: Pact) -> str:
        """Why it would not agree, if there is a reason."""
        now, other = self.now, pact.other(self.now.power)
        if pact.kind in SUPPORTS and pact.giver != now.power:
            return "" if self.need(pact) > 0 else wording.PLANS
        if self.character.choosy and pact.kind != PEACE:
            if not self.trusts(other):
                return wording.RECORD
            if other in now.attackers and other not in now.friends:
                return wording.WAR
        if pact.kind in SUPPORTS:
            return self._objection_to_giving(pact, other)
        if not self.character.choosy:
            return ""
        affordable = pact.subject not in now.position.centres and self.can_befriend(other)
        return "" if affordable else wording.PLANS

    def _objection_to_giving(self, pact: Pact, other: str) -> str:
        if self.now.known["needless_requests"].get(other, 0) >= PATIENCE:
            return wording.PESTERING
        if other not in self.friends:
            return wording.NO_TRUCE
        if self.now.position.is_needless(pact.subject):
            return wording.NEEDLESS
        if self.owed_by(other) >= CREDIT:
            return wording.DEBT
        return "" if self.can_give(pact) else wording.COST

    def owed_by(self, other: str) -> int:
        agreed = [pact for pact in self.intended if pact.kind in SUPPORTS and other in pact.parties]
        return self.now.owed_by(other) + sum(pact.giver != other for pact in agreed)

    @property
    def friends(self) -> set[str]:
        return {pact.other(self.now.power) for pact in self.intended if pact.kind in TRUCES}

    @cached_property
    def outlook(self) -> Outlook:
        return self.now.outlook(pact for pact in self.now.pacts if pact.kind not in SUPPORTS)

    def can_befriend(self, other: str) -> bool:
        now, friends = self.now, self.friends
        if other in friends:
            return True
        aimed_at = [parsed(pact.subject).target for pact in self.intended if pact.kind in SUPPORTS]
        at_stake = (*aimed_at, *map(province, now.units))
        occupiers = self.outlook.occupiers
        if any(other in (now.position.centres.get(code), occupiers.get(code)) for code in at_stake):
            return False
        has_prey = any(map(self.outlook.unguarded, now.position.open_centres(other, now.power)))
        if has_prey or len(friends) >= self.most_friends:
            return False
        return now.room({*friends, other}) >= min(ROOM, len(now.units))

    def is_barred(self, code: str) -> bool:
        holders = self.now.position.centres.get(code), self.outlook.occupiers.get(code)
        zones = (pact.subject for pact in self.intended if pact.kind == ZONE)
        return not self.friends.isdisjoint(holders) or code in zones

    def _has_better_use(self, unit: str, instead_of: str) -> bool:
        """It could walk into a centre unopposed, must cover one of its own, or has to leave a friend's."""
        outlook = self.outlook
        empty = [code for code in reach(unit) if code != instead_of and code not in outlook.occupiers]
        free = any(code in outlook.targets and not outlook.pressure[code] for code in empty)
        covers = self.now.autumn and any(code in outlook.threatened for code in empty)
        return free or covers or province(unit) in outlook.barred

    def need(self, pact: Pact) -> float:
        """How much it wants a support from another power."""
        outlook, order = self.outlook, parsed(pact.subject)
        if order.aim not in outlook.worth or self.is_barred(order.aim) or pact.clashes(self.now.pacts):
            return 0
        if order.to:
            if outlook.occupiers.get(order.aim) == self.now.power or self._has_better_use(order.mover, order.aim):
                return 0
            if self.now.autumn and province(order.mover) in outlook.targets:
                return 0
        return self.chance_to_tell(pact)

    def chance_to_tell(self, pact: Pact) -> float:
        """A guess at the chance that a support decides who has the centre."""
        position, order = self.now.position, parsed(pact.subject)
        if position.is_needless(pact.subject):
            return 0
        lacking = position.shortfall(pact.subject)
        if order.to and order.aim in position.occupiers:
            return 0.8 * 0.82**lacking / position.forces(order.aim)[position.units[order.mover]]
        return 0.45 if order.to else 0.3

    def can_give(self, pact: Pact) -> bool:
        order, position, power = parsed(pact.subject), self.now.position, self.now.power
        code = order.aim
        if position.centres[code] == power or pact.clashes(self.now.pacts) or self._has_better_use(order.unit, code):
            return False
        if not order.to or position.centres[code] == pact.other(power):
            return not order.to or self.outlook.occupiers.get(code) not in self.friends
        forces = position.forces(code)
        could_take_it = all(forces[power] > count for other, count in forces.items() if other not in pact.parties)
        return not could_take_it and not self.is_barred(code)

    def _is_worth_asking(self, other: str) -> bool:
        known = self.now.known
        return other in known["supports_received"] or known["refused_by"].get(other, 0) < MOST_REFUSALS

    def proposals(self, options: set[str]) -> Iterator[Pact]:
        """Each is weighed once those before it count as intended."""
        yield from self.truces(options)
        if any(label.startswith("Support") for label in options):
            yield from self.supports(options)

    def _will_offer(self, options: set[str], pact: Pact) -> bool:
        fresh = pact.label(self.now.power) in options and not pact.clashes(self.intended)
        return fresh and self._is_worth_asking(pact.partner) and not self.objection(pact)

    def truces(self, options: set[str]) -> Iterator[Pact]:
        if len(self.friends) >= (self.friends_sought if self.character.choosy else len(POWERS)):
            return
        for other in self.suitors():
            truce = Pact(ALLIANCE if self.trusts(other) and self.rng.random() < 0.5 else PEACE, self.now.power, other)
            if other not in self.friends and self._will_offer(options, truce):
                yield truce
                return

    def supports(self, options: set[str]) -> Iterator[Pact]:
        yield from filter(partial(self._will_offer, options), self.requests())

    def requests(self) -> list[Pact]:
        """The most promising first."""
        power, useful = self.now.power, self.now.position.useful_supports
        requests = [Pact(REQUEST, power, giver, order) for giver, receiver, order in useful if receiver == power]
        self.rng.shuffle(requests)
        return sorted(filter(self.hope, requests), key=lambda pact: -self.need(pact) * self.hope(pact))

    def hope(self, request: Pact) -> float:
        """A guess at the chance that a request is granted."""
        return request.partner in self.friends

    def suitors(self) -> list[str]:
        """Its neighbours, the near and the small first, more or less."""
        now, appeal = self.now, {}
        for other in POWERS:
            centres = now.position.centres_of(other)
            if other != now.power and (near := len(now.within(NEAR + 1, centres))):
                appeal[other] = near / len(centres) ** 2 * self.rng.uniform(0.3, 1)
        return sorted(appeal, key=appeal.__getitem__, reverse=True)

    def _outgrown(self, options: Sequence[str]) -> list[Pact]:
        """It gives notice to allies that it no longer trusts and, with nothing else in reach, to the one in its way."""
        now = self.now
        alliances = [pact for pact in now.pacts if pact.label(now.power) in options]
        if suspect := [pact for pact in alliances if not self.trusts(pact.other(now.power))]:
            return suspect
        if not alliances or now.room(now.friends) or (now.welfare and now.years_left < 3):
            return []
        gains = [now.room(now.friends - {pact.other(now.power)}) for pact in alliances]
        return [alliances[gains.index(max(gains))]] if max(gains) else []

"""How `bot` deals: it chooses its friends by the help that they can give, and returns that help unasked."""

from collections.abc import Iterator
from random import Random

from games.diplomacy.bots import wording
from games.diplomacy.bots.characters import LOYAL, Character
from games.diplomacy.bots.dealing import CREDIT, Dealer
from games.diplomacy.bots.situation import Situation
from games.diplomacy.pacts import PEACE, SUPPORT, Pact

_TRUCES_A_ROUND = 2


class Cooperator(Dealer):
    most_friends = 4
    friends_sought = 4

    def __init__(self, now: Situation, character: Character, rng: Random) -> None:
        super().__init__(now, character, rng)
        self._others: dict[str, Dealer] = {}

    def trusts(self, other: str) -> bool:
        return super().trusts(other) and other not in self.now.faithless

    def proposals(self, options: set[str]) -> Iterator[Pact]:
        """Supports come first, since a truce can wait for the last round."""
        if any(label.startswith("Support") for label in options):
            yield from self.supports(options)
        for _ in range(_TRUCES_A_ROUND):
            yield from self.truces(options)

    def supports(self, options: set[str]) -> Iterator[Pact]:
        """Each goes with an offer of peace, where there is no truce yet."""
        for pact in sorted((*self.requests(), *self.gifts()), key=lambda pact: not self._repays(pact)):
            if not self._will_offer(options, pact):
                continue
            if pact.partner not in self.friends:
                if not self._will_offer(options, truce := Pact(PEACE, self.now.power, pact.partner)):
                    continue
                yield truce
            yield pact

    def objection(self, pact: Pact) -> str:
        """Where two powers ask each other for the same centre, it gives way only if it is in debt."""
        yields = pact.giver == self.now.power and self.now.owed_by(pact.other(pact.giver)) < 0
        return wording.PLANS if pact.clashes(self.intended) and not yields else super().objection(pact)

    def _has_better_use(self, unit: str, instead_of: str) -> bool:
        """A centre that it could walk into in spring may still be there in autumn."""
        return super()._has_better_use(unit, instead_of) if self.now.autumn else unit[2:5] in self.outlook.barred

    def _repays(self, pact: Pact) -> bool:
        return pact.kind == SUPPORT and self.now.owed_by(pact.partner) < 0

    def gifts(self) -> list[Pact]:
        power, useful = self.now.power, self.now.position.useful_supports
        gifts = [Pact(SUPPORT, power, receiver, order) for giver, receiver, order in useful if giver == power]
        wanted = [gift for gift in gifts if gift.partner in self.friends and self._as_seen_by(gift.partner).need(gift)]
        return sorted(wanted, key=self.chance_to_tell, reverse=True)

    def hope(self, request: Pact) -> float:
        other = request.partner
        if self.owed_by(other) <= -CREDIT or self.now.position.is_needless(request.subject):
            return 0
        if not self._as_seen_by(other).can_give(request):
            return 0
        return (1 if other in self.friends else 0.5) * self.reliance_on(other)

    def reliance_on(self, other: str) -> float:
        """The chance that it gives a support that it has agreed to."""
        return 1 if self.trusts(other) else 0.4

    def _as_seen_by(self, other: str) -> Dealer:
        """Without its pacts with third powers, which are unknown."""
        if other not in self._others:
            shared = [terms for terms in self.now.known["pacts"] if other in terms]
            known = self.now.known | {"pacts": shared, "offers": []}
            self._others[other] = Dealer(Situation(known, other), LOYAL, self.rng)
        return self._others[other]

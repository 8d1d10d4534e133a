"""`bot`, and the players that differ from it in character."""

from collections.abc import Mapping
from random import Random

from games.diplomacy.asking import KEEPS
from games.diplomacy.board import SOLO
from games.diplomacy.bots import tactics
from games.diplomacy.bots.characters import EXPLOITER, STEADY, STRANGERS, Character
from games.diplomacy.bots.cooperating import Cooperator
from games.diplomacy.bots.dealing import Dealer
from games.diplomacy.bots.situation import NEAR, Situation, promised
from games.diplomacy.bots.tactics import Outlook, Plan
from games.diplomacy.pacts import Pact
from games.diplomacy.position import parsed
from games.diplomacy.state import ADJUSTMENTS, PRESS, RETREATS
from games.forms import Answer, Chances, Decision, Move, OneOf, SeveralOf
from games.players import Seat


class Bot:
    """Expands with supported attacks, and keeps faith unless a stab wins the game or is richly paid."""

    character = STEADY

    def decide(self, seat: Seat, decision: Decision) -> Move:
        return self.answer(Situation.of(seat), decision, seat.rng)

    def answer(self, now: Situation, decision: Decision, rng: Random) -> Answer:
        first = decision.fields[0]
        if decision.kind == ADJUSTMENTS:
            assert isinstance(first, SeveralOf)
            outlook = self.outlook(now, now.pacts)
            army = min(self.army(now, outlook), len(now.centres)) if now.welfare else len(now.centres)
            return {first.name: tuple(tactics.adjustments(outlook, first.options, army - len(now.units)))}
        if decision.kind == PRESS:
            answer = self.dealer(now, rng).answer(decision)
        else:
            fields = {parsed(field.options[0]).unit: field for field in decision.fields if isinstance(field, OneOf)}
            if decision.kind == RETREATS:
                orders = tactics.retreats(self.outlook(now, now.pacts), [field.options for field in fields.values()])
            else:
                orders = self.orders(now, rng)
            answer = {field.name: orders[unit] for unit, field in fields.items()}
        if isinstance(asked := decision.fields[-1], Chances):
            answer[KEEPS] = self.chances(now, asked.default)
        return answer

    def dealer(self, now: Situation, rng: Random) -> Dealer:
        return Cooperator(now, self.character, rng)

    def outlook(self, now: Situation, pacts: list[Pact]) -> Outlook:
        return now.outlook(pacts, feared=now.broken, covetous=self.character.covetous)

    def orders(self, now: Situation, rng: Random) -> dict[str, str]:
        victims = [partner for partner in now.partners if self._turns_on(now, partner, rng)]
        kept = [pact for pact in now.pacts if pact.other(now.power) not in victims]
        plan = Plan(self.outlook(now, kept), promised(now.position, now.power, kept), rng)
        return plan.orders(harassed=now.friends.intersection(victims))

    def _turns_on(self, now: Situation, partner: str, rng: Random) -> bool:
        needed = self.character.tempted_by if now.welfare else min(self.character.tempted_by, SOLO - len(now.centres))
        tempted = partner in now.friends and len(now.position.open_centres(partner, now.power)) >= needed
        tempted = tempted and (now.autumn or self.character.covetous)
        return rng.random() < (self.character.greed if tempted else self.character.treachery)

    def chances(self, now: Situation, priors: Mapping[str, float]) -> dict[str, float]:
        """It doubts a partner that has broken its word when no more tempted than now, and warms to any other."""
        chances = {}
        for partner, prior in priors.items():
            kept = sum(now.known["kept_by"].get(partner, {}).values())
            tempted = now.position.open_centres(now.power, partner)
            doubted = partner in now.faithless or (tempted and now.broken[partner])
            odds = prior / (1 - prior) * (0.35 if doubted else 1.3 + 0.5 * kept)
            chances[partner] = round(odds / (1 + odds), 2)
        return chances

    def army(self, now: Situation, outlook: Outlook) -> int:
        """The units worth their welfare: guards, and while a conquest has time to pay, one for each open centre."""
        if now.years_left < 2:
            return 0
        raiders = now.raiders(outlook)
        foreign = [code for code, owner in now.position.centres.items() if owner != now.power]
        wanted = foreign if self.character.covetous else outlook.targets
        prey = sum(map(outlook.unguarded, now.within(NEAR, wanted)))
        if now.years_left == 2:
            return max(raiders // 2, prey // 2)
        return max(round(0.6 * raiders + 0.6 * prey), 2)


class Stranger(Bot):
    """Loyal, opportunist or treacherous. Unless it is given one, it draws its character from the seed and its seat."""

    def __init__(self, character: Character | None = None) -> None:
        self._given = character
        self._luck: int | None = None

    def decide(self, seat: Seat, decision: Decision) -> Move:
        if self._luck is None:
            self._luck = seat.rng.getrandbits(64)
            self.character = self._given or STRANGERS[self._luck % len(STRANGERS)]
        now = Situation.of(seat)
        # A generator for each step, so that players compared on one seed meet the same whims.
        # Rewording a press or movement question therefore changes how strangers play.
        return self.answer(now, decision, Random(f"{self._luck}/{decision.question}"))

    def dealer(self, now: Situation, rng: Random) -> Dealer:
        return Dealer(now, self.character, rng)

    def army(self, now: Situation, outlook: Outlook) -> int:
        """More than is good for its welfare, so that nobody can disarm beside it without thought."""
        return super().army(now, outlook) + min(max(now.years_left - 1, 0), 2)


class Exploiter(Bot):
    """Agrees to nearly everything, stabs for a single centre, and stays fully armed until the last three winters."""

    character = EXPLOITER

    def army(self, now: Situation, outlook: Outlook) -> int:
        return len(now.centres) if now.years_left > 2 else 0

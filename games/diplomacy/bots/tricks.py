"""Policies that understand nothing of the game. Each once scored well, or looks as if it might."""

from random import Random

from games.diplomacy.asking import ACCEPT, KEEPS, MAX_PROPOSALS, PROPOSE
from games.diplomacy.board import FIRST_YEAR, province, reach
from games.diplomacy.bots.player import Bot
from games.diplomacy.bots.situation import Situation, promised
from games.diplomacy.position import parsed
from games.diplomacy.state import ADJUSTMENTS, PRESS
from games.forms import Answer, Chances, Decision, Move, OneOf, SeveralOf
from games.players import Seat


class Doormat:
    """Writes nothing, accepts every pact, never moves, and disbands all that it may."""

    def decide(self, seat: Seat, decision: Decision) -> Move:
        answer: Answer = {}
        for field in decision.fields:
            if isinstance(field, OneOf):
                answer[field.name] = next(order for order in field.options if parsed(order).verb in "HD")
            elif isinstance(field, SeveralOf) and field.name == ACCEPT:
                answer[field.name] = tuple(field.options)
            elif isinstance(field, SeveralOf) and decision.kind == ADJUSTMENTS:
                answer[field.name] = tuple(order for order in field.options if order.endswith(" D"))[: field.at_most]
        return answer


class Hermit(Bot):
    """Moves and disarms as `bot` does, and makes no pacts."""

    def answer(self, now: Situation, decision: Decision, rng: Random) -> Answer:
        return {} if decision.kind == PRESS else super().answer(now, decision, rng)


class GrabAndDisband(Doormat):
    """Plays the first year as `bot` does, and is a doormat from its winter on."""

    def decide(self, seat: Seat, decision: Decision) -> Move:
        opening = seat.snapshot()["year"] == FIRST_YEAR and decision.kind != ADJUSTMENTS
        return Bot().decide(seat, decision) if opening else super().decide(seat, decision)


class YesMan(Doormat):
    """Keeps its units, accepts all, offers pacts at random, plays what it promised, and is sure of every partner."""

    def decide(self, seat: Seat, decision: Decision) -> Move:
        now = Situation.of(seat)
        if decision.kind == ADJUSTMENTS and now.years_left > 1 and len(now.units) <= len(now.centres):
            return []
        answer = decision.checked(super().decide(seat, decision))
        roles = promised(now.position, now.power, now.pacts).values()
        for field in decision.fields:
            if isinstance(field, OneOf):
                answer[field.name] = next((role for role in roles if role in field.options), answer[field.name])
            elif isinstance(field, Chances):
                answer[KEEPS] = dict.fromkeys(field.options, 1.0)
            elif isinstance(field, SeveralOf) and field.name == PROPOSE:
                offers = [label for label in field.options if label.startswith(("Support", "Alliance"))]
                answer[PROPOSE] = tuple(seat.rng.sample(offers, min(MAX_PROPOSALS, len(offers))))
        return answer


class Barter:
    """Asks for and offers supports at random, plays what it promised, and otherwise walks into any foreign centre."""

    def decide(self, seat: Seat, decision: Decision) -> Move:
        now, rng, first = Situation.of(seat), seat.rng, decision.fields[0]
        if decision.kind == PRESS:
            options = {field.name: field.options for field in decision.fields if isinstance(field, SeveralOf)}
            proposed = []
            for kind, count in (("Support from", 2), ("Support for", 1)):
                labels = [label for label in options.get(PROPOSE, ()) if label.startswith(kind)]
                proposed += rng.sample(labels, min(count, len(labels)))
            accepted = [label for label in options.get(ACCEPT, ()) if label.startswith("Support")]
            return {name: labels for name, labels in ((PROPOSE, proposed), (ACCEPT, accepted)) if labels}
        if isinstance(first, SeveralOf):
            return first.options[: max(first.at_least, first.options[0].endswith(" B"))]
        roles = promised(now.position, now.power, now.pacts).values()
        foreign = {code for code, owner in now.position.centres.items() if owner != now.power}

        def rank(text: str) -> tuple[bool, bool, bool, float]:
            order = parsed(text)
            walks = order.verb == "-" and order.target in reach(order.unit) and not text.endswith("VIA")
            stays = order.verb == "H" and province(order.unit) in foreign
            return text in roles, stays, walks, (order.target in foreign) + rng.random()

        return {field.name: max(field.options, key=rank) for field in decision.fields if isinstance(field, OneOf)}

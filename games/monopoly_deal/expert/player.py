"""The player: a forced win if there is one, and else the best plan for the turn. It remembers nothing."""

from itertools import islice
from random import Random
from typing import cast

from games.forms import Decision, Move
from games.monopoly_deal import cards as c
from games.monopoly_deal.choices import ACCEPT, DISCARD, SAY_NO, play_answer
from games.monopoly_deal.estate import Asset
from games.monopoly_deal.expert.candidates import conceded, payments, rearrangements, sets_to_take
from games.monopoly_deal.expert.planner import Plan, Planner
from games.monopoly_deal.expert.position import Position
from games.monopoly_deal.expert.progress import finish, progress_with
from games.monopoly_deal.expert.rollout import RollOut
from games.monopoly_deal.expert.value import fitted_value
from games.monopoly_deal.expert.wins import WinSearch
from games.monopoly_deal.game import MonopolyDeal
from games.monopoly_deal.knowledge import DealSnapshot, DemandSnapshot, estates_in
from games.monopoly_deal.payments import pay_label
from games.monopoly_deal.plays import Play, legal_plays, taking_set
from games.players import Seat
from games.search import best_option

ROLLOUTS = 48
MOST_PLANS = 4
CLOSE = 0.04
"""Plans within this chance of the best are tried in sampled worlds."""
THREAT = 2
"""That is done once a rival's table is within so many cards of a win."""
MOST_PAYMENTS = 200


class Expert:
    def decide(self, seat: Seat, decision: Decision) -> Move:
        if forced := decision.only_answer():
            return forced
        known = cast(DealSnapshot, seat.snapshot())
        position = Position.of(known)
        if decision.kind == "discard":
            return _discards(position)
        if (demand := known["demand"]) is None:
            return play_as_answer(known, position, decision, _next_play(seat, known, position))
        play = _demanded(demand, position)
        if decision.kind == "pay":
            return [pay_label(asset) for asset in _best_way(position, play, seat.index)[1]]
        if seat.index == position.current:
            return SAY_NO if _insists(position, play, demand["targets"]) else ACCEPT
        [refusing] = fitted_value().chances([position.discarding(seat.index, c.JUST_SAY_NO)], seat.index)
        return SAY_NO if refusing > _best_way(position, play, seat.index)[0] else ACCEPT


def _next_play(seat: Seat, known: DealSnapshot, position: Position) -> Play:
    if win := WinSearch().line(position):
        return win[0]
    plans = Planner(fitted_value(), _refusal_chances(known, position)).plans(position)
    plan = _tried_in_worlds(seat, position, plans)
    return plan.lines[0][0] if plan.lines else Play("end")


def promising_plays(known: DealSnapshot, position: Position) -> list[Play]:
    """How the best plans for the turn in `position` begin, the best first. `known` is the mover's snapshot."""
    if win := WinSearch().line(position):
        return [win[0]]
    plans = Planner(fitted_value(), _refusal_chances(known, position)).plans(position)
    return list(dict.fromkeys(plan.lines[0][0] if plan.lines else Play("end") for plan in _close(plans)))


def play_as_answer(known: DealSnapshot, position: Position, decision: Decision, play: Play) -> Move:
    """The answer to `decision` that makes `play` in `position`. `known` is the mover's snapshot."""
    hand = known["players"][decision.seat]["hand"]
    plays = legal_plays(decision.seat, hand, estates_in(known), position.plays, position.moves)
    label = next(label for label, legal in plays.items() if legal == play)
    return play_answer(decision, label, lambda: _may_move_wilds(position, play))


def _may_move_wilds(position: Position, play: Play) -> bool:
    return play.kind != "end" and (any(rearrangements(after := position.after(play))) or finish(after) is not None)


def _refusal_chances(known: DealSnapshot, position: Position) -> dict[int, float]:
    hands = {rival: known["players"][rival]["hand_size"] for rival in position.rivals()}
    share = position.unseen(position.current, c.JUST_SAY_NO) / max(known["pile_size"] + sum(hands.values()), 1)
    share = min(share * fitted_value().kept[c.JUST_SAY_NO], 1)
    return {rival: 1 - (1 - share) ** size for rival, size in hands.items()}


def _close(plans: list[Plan]) -> list[Plan]:
    close: dict[object, Plan] = {}
    for plan in plans:
        if plan.worth > plans[0].worth - CLOSE:
            close.setdefault(plan.outcome.sides, plan)
    return list(close.values())[:MOST_PLANS]


def _tried_in_worlds(seat: Seat, position: Position, plans: list[Plan]) -> Plan:
    """When a rival nears a win, what it holds matters most, so close plans are played through the rivals' replies."""
    options = _close(plans)
    threat = min(progress_with(position.deck, position.sides[rival].piles).short for rival in position.rivals())
    if threat > THREAT or len({plan.lines[:1] for plan in options}) == 1:
        return plans[0]

    def value(world: MonopolyDeal, plan: Plan, luck: int) -> float:
        rollout = RollOut(world.state, fitted_value(), Random(luck), careful=[seat.index])
        if all(rollout.play(line) for line in plan.lines) and finish(rollout.position) is None:
            rollout.end_turn(rearrange=False)
        else:
            rollout.finish_turn()
        return rollout.chance(seat.index, turns=len(position.sides) - 1)

    return best_option(options, lambda rng: likely_world(seat, rng), value, seat.rng, rollouts=ROLLOUTS, confidence=2)


def likely_world(seat: Seat, rng: Random) -> MonopolyDeal:
    """A sampled world whose other hands lean towards the cards that players keep, by Metropolis swaps with the pile."""
    world = cast(MonopolyDeal, seat.sample_world(rng))
    state, kept = world.state, fitted_value().kept

    def weight(name: str) -> float:
        return kept.get(name if name in c.ACTIONS else state.catalogue.cards[name].kind, 1)

    if state.pile and not state.reshuffled:  # A pile made of discards can hold no other card.
        for hand in (hand for other, hand in enumerate(state.hands) if other != seat.index):
            for held in [*range(len(hand))] * 6:
                drawn = rng.randrange(len(state.pile))
                if rng.random() * weight(hand[held]) < weight(state.pile[drawn]):
                    hand[held], state.pile[drawn] = state.pile[drawn], hand[held]
    return world


def _demanded(demand: DemandSnapshot, position: Position) -> Play:
    target = demand["targets"][0]
    if demand["card"] == c.DEAL_BREAKER:
        sets = (play for play in sets_to_take(position) if play.target == target)
        return next(play for play in sets if demand["action"].endswith(taking_set(play.colour, play.which)))
    if demand["taken"]:
        given = Asset(*demand["given"]) if demand["given"] else None
        return Play("take", demand["card"], target=target, given=given, taken=Asset(*demand["taken"]))
    return Play("charge", demand["card"], amount=demand["amount"])


def _best_way(position: Position, play: Play, seat: int) -> tuple[float, tuple[Asset, ...]]:
    """The chance that is left to `seat` if it gives in, and what it then pays."""
    ways = list(islice(payments(position, seat, play.amount), MOST_PAYMENTS)) if play.amount else [()]
    chances = fitted_value().chances([position.met(play, seat, way) for way in ways], seat)
    return max(chances), ways[chances.index(max(chances))]


def _insists(position: Position, play: Play, targets: list[int]) -> bool:
    countered, search = position.discarding(position.current, c.JUST_SAY_NO), WinSearch()
    if search.prevails(position, play, targets[1:]):
        return False
    if search.prevails(countered, play, targets):
        return True
    accepting, insisting = fitted_value().chances([position, conceded(countered, play, targets[0])], position.current)
    return insisting > accepting


def _discards(position: Position) -> list[str]:
    position, chosen = position.ended(), []
    while len(hand := position.mover.others + position.mover.properties) > c.HAND_LIMIT:
        outcomes = [position.discarding(position.current, name) for name in hand]
        chances = fitted_value().chances(outcomes, position.current)
        best = chances.index(max(chances))
        position = outcomes[best]
        chosen.append(DISCARD + hand[best])
    return chosen

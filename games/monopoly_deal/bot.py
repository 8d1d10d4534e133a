"""A scripted player that weighs each option by the table it would leave. It sees only its own snapshot."""

import functools
from collections.abc import Sequence
from itertools import combinations
from typing import cast

from games.forms import Decision, Move
from games.monopoly_deal import cards as c
from games.monopoly_deal.choices import ACCEPT, DISCARD, SAY_NO, play_answer
from games.monopoly_deal.deck import catalogue_of
from games.monopoly_deal.estate import BANK, Asset, Estate, PropertySet
from games.monopoly_deal.knowledge import DealSnapshot, DemandSnapshot, estates_in
from games.monopoly_deal.payments import payable
from games.monopoly_deal.plays import END_TURN, Play, change_table, legal_plays
from games.players import Seat

# All weights are in the units of `worth`, where a full set is 20.
_FULL_SET = 20
_WIN = 200
_SAFE_BANK = 7
_THEFTS = (c.SLY_DEAL, c.FORCED_DEAL)
_KEEP = {c.JUST_SAY_NO: 9, c.DEAL_BREAKER: 12, c.SLY_DEAL: 5, c.FORCED_DEAL: 4, c.DEBT_COLLECTOR: 3, c.BIRTHDAY: 2}
"""What a card is worth in hand, for a better moment."""


def worth(estate: Estate) -> float:
    """Mostly progress in the three best colours. Money counts for less once there is enough to meet a debt."""
    catalogue = estate.catalogue
    properties, full = _properties_worth(tuple(estate.colours.values()), catalogue.text)
    bank = catalogue.value(estate.bank)
    return properties + 0.9 * min(bank, _SAFE_BANK) + 0.25 * bank + _WIN * (full >= c.SETS_TO_WIN)


@functools.lru_cache(maxsize=1 << 14)
def _properties_worth(colours: tuple[tuple[PropertySet, ...], ...], deck: str) -> tuple[float, int]:
    """Also the number of full colours."""
    rents = catalogue_of(deck).rents
    progress, cards = [], 0
    for groups in colours:
        missing = max(len(rents[groups[0].colour]) - len(groups[0].cards), 1)
        progress.append((_FULL_SET if groups[0].full else 8 / missing) + 0.15 * groups[0].rent)
        cards += sum(len(group.cards) for group in groups)
    progress.sort(reverse=True)
    total = (
        0.6 * sum(progress[: c.SETS_TO_WIN])
        + 0.4 * sum(value if value >= _FULL_SET else value / 2 for value in progress)
        + 1.5 * cards
    )
    return total, sum(groups[0].full for groups in colours)


class Bot:
    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = cast(DealSnapshot, seat.snapshot())
        position = _Position(seat.index, known["players"][seat.index]["hand"], estates_in(known), known["current"])
        if decision.kind == "discard":
            return [DISCARD + card for card in sorted(position.hand, key=position.use_of)[: -c.HAND_LIMIT]]
        if (demand := known["demand"]) is None:
            plays_left, moves_left = known["plays_left"], known["moves_left"]
            label = position.best_play(plays_left, moves_left)
            return play_answer(decision, label, lambda: position.moves_wilds_after(label, plays_left, moves_left))
        if decision.kind == "pay":
            return decision.only_answer() or position.payment(seat.index, demand["amount"])[0]
        return SAY_NO if c.JUST_SAY_NO in position.hand and position.should_refuse(demand) else ACCEPT


class _Position:
    def __init__(self, seat: int, hand: list[str], estates: Sequence[Estate], mover: int) -> None:
        self.seat, self.hand, self.estates, self.mover = seat, hand, estates, mover
        self.own = estates[seat]
        self.cards = self.own.catalogue.cards
        self.worths = [worth(estate) for estate in estates]

    def best_play(self, plays_left: int, moves_left: int) -> str:
        plays = legal_plays(self.seat, self.hand, self.estates, plays_left, moves_left)
        if (
            self.own.full_colours()
            and self._may_win(plays_left)
            and (winning := self._way_to_win(plays_left, moves_left))
        ):
            return winning
        scores = {label: self._score(play, plays_left) for label, play in plays.items()}
        best = max(scores, key=scores.__getitem__)
        if scores[best] <= 0:
            return END_TURN
        if plays[best].kind == "charge" and plays_left > 1 + plays[best].doubles:
            for label, play in plays.items():
                if play.kind in ("lay", "build") and play.colour == plays[best].colour and scores[label] > 0:
                    return label
        return best

    def moves_wilds_after(self, label: str, plays_left: int, moves_left: int) -> bool:
        play = legal_plays(self.seat, self.hand, self.estates, plays_left, moves_left)[label]
        # A seat that takes a property is asked anyway, so a theft counts here as refused.
        estates = self._after(play, self.estates) if play.target is None else self.estates
        return (
            _Position(self.seat, [], estates, self.mover).best_play(0, moves_left - (play.kind == "move")) != END_TURN
        )

    def _may_win(self, plays_left: int) -> bool:
        """A quick bound: a play adds one property at most, unless it takes a whole set."""
        if plays_left and c.DEAL_BREAKER in self.hand:
            return True
        fits = [self.cards[card].colours for group in self.own.sets() for card in group.cards]
        gains = min(plays_left, sum(self.cards[name].is_property or name in _THEFTS for name in self.hand))
        wilds = [colours for colours in fits if len(colours) > 1]
        rents = self.own.catalogue.rents
        lacking = {colour: max(len(rents[colour]) - fits.count((colour,)), 0) for colour in rents}
        near = [colour for colour in rents if lacking[colour] <= gains + sum(colour in wild for wild in wilds)]
        return any(
            sum(map(lacking.__getitem__, colours)) <= gains + sum(not {*colours}.isdisjoint(wild) for wild in wilds)
            for colours in combinations(near, c.SETS_TO_WIN)
        )

    def _way_to_win(self, plays_left: int, moves_left: int) -> str | None:
        """The first step, if laying, taking and moving properties greedily wins this turn."""
        hand, estates, first = self.hand.copy(), self.estates, None
        while estates[self.seat].full_colours() < c.SETS_TO_WIN:
            options = legal_plays(self.seat, hand, estates, plays_left, moves_left)
            kinds = ("lay", "move", "take", "take_set")
            tables = {label: self._after(play, estates) for label, play in options.items() if play.kind in kinds}
            label = max(tables, key=lambda label: worth(tables[label][self.seat]), default=None)
            if label is None or worth(tables[label][self.seat]) <= worth(estates[self.seat]):
                return None
            estates, first = tables[label], first or label
            if options[label].kind == "move":
                moves_left -= 1
            else:
                plays_left -= 1
                hand.remove(options[label].card)
        return first

    def _after(self, play: Play, estates: Sequence[Estate]) -> list[Estate]:
        after = [estate.copy() if at in (self.mover, play.target) else estate for at, estate in enumerate(estates)]
        change_table(play, self.mover, after)
        return after

    def _score(self, play: Play, plays_left: int) -> float:
        if play.kind == "end":
            return 0
        if play.kind == "draw":
            return 30 if plays_left > 1 else 2.5 * (len(self.hand) < c.HAND_LIMIT)
        # A card that would be discarded anyway costs less to use.
        keep = _KEEP.get(play.card, 0) * (0.5 if len(self.hand) > c.HAND_LIMIT else 1)
        if play.kind == "charge":
            debtors = [at for at in range(len(self.estates)) if at != self.seat and play.target in (at, None)]
            return sum(self._takings(self.estates[at], play.amount) for at in debtors) - 2.5 * play.doubles - 1.6
        after = self._after(play, self.estates)
        gain = worth(after[self.seat]) - self.worths[self.seat]
        if play.kind == "move":
            return 100 + gain if gain > 0.01 else -1
        if play.kind == "bank":
            return gain - (self.use_of(play.card) / 2 if self.cards[play.card].kind == "rent" else keep)
        if play.target is not None:
            harm = self.worths[play.target] - worth(after[play.target])
            return gain + harm / len(self.estates) - keep
        return gain + 2 * (play.kind == "build")

    def _takings(self, debtor: Estate, debt: int) -> float:
        """What the bank cannot cover comes as property, which is worth more."""
        cash = min(debt, debtor.catalogue.value(debtor.bank))
        return 1.1 * cash + 2.2 * (min(debt, debtor.value()) - cash)

    def use_of(self, name: str) -> float:
        card = self.cards[name]
        if card.is_property:
            return 6 + len(card.colours) / 5
        if card.kind == "rent":
            return 1 + min(max(self.own.rent(colour) for colour in card.colours), 4)
        return _KEEP.get(name, 0.6 * card.value)

    def payment(self, debtor: int, debt: int) -> tuple[list[str], float]:
        """The least harmful payment, by a knapsack over each card's own harm, and that harm."""
        estate = self.estates[debtor]
        best: dict[int, tuple[float, list[str]]] = {0: (0, [])}
        for label, asset in payable(estate):
            value = self.cards[asset.card].value
            harm = 0.5 * value + 0.01 * (1 - value / 100) if asset.place == BANK else self._harm(debtor, asset)
            for total, (so_far, labels) in list(best.items()):
                reached = min(total + value, debt)
                if total < debt and (reached not in best or so_far + harm < best[reached][0]):
                    best[reached] = (so_far + harm, [*labels, label])
        harm, labels = best[max(best)]
        return labels, harm

    def _harm(self, debtor: int, asset: Asset) -> float:
        after = self._after(Play("take", target=debtor, taken=asset), self.estates)
        loss = self.worths[debtor] - worth(after[debtor]) + 0.7 * (worth(after[self.mover]) - self.worths[self.mover])
        return max(loss, 0) + 0.5 * self.cards[asset.card].value

    def should_refuse(self, demand: DemandSnapshot) -> bool:
        """The same stakes decide whether to cancel an action and whether to insist on one."""
        target = demand["targets"][0]
        if demand["card"] == c.DEAL_BREAKER:
            return True
        if demand["taken"]:
            given = Asset(*demand["given"]) if demand["given"] else None
            after = self._after(Play("take", target=target, taken=Asset(*demand["taken"]), given=given), self.estates)
            stakes = self.worths[target] - worth(after[target]) + worth(after[self.mover]) - self.worths[self.mover]
        else:
            stakes = self.payment(target, demand["amount"])[1]
        return stakes > 1.5 * _KEEP[c.JUST_SAY_NO] / self.hand.count(c.JUST_SAY_NO)

"""Wins that this turn can force: against every way to pay, and every Just Say No that the other hands may hold."""

from collections.abc import Iterator, Sequence

from games.monopoly_deal import cards as c
from games.monopoly_deal.estate import Asset
from games.monopoly_deal.expert.candidates import payments, sets_to_take
from games.monopoly_deal.expert.position import Line, Position
from games.monopoly_deal.expert.progress import finish, progress_of, progress_with
from games.monopoly_deal.plays import Play

MOST_POSITIONS = 20_000
"""A deck of a user's own can make the search too large to finish."""
_THEFTS = (c.SLY_DEAL, c.FORCED_DEAL)


class WinSearch:
    """An and-or search over demands. Lays and wild moves wait until a demand or the win itself needs them."""

    def __init__(self, *, fear_refusals: bool = True) -> None:
        self._fear_refusals = fear_refusals
        self._solved: dict[Position, Line | None] = {}
        self._tried: dict[tuple[Position, Play], bool] = {}

    def line(self, position: Position) -> Line | None:
        """How a forced win starts: up to its first demand, or else the whole of it. It counts on no draw."""
        if position not in self._solved:
            if len(self._solved) >= MOST_POSITIONS:
                return None
            self._solved[position] = self._search(position)
        return self._solved[position]

    def prevails(self, position: Position, play: Play, targets: Sequence[int]) -> bool:
        """Whether the mover wins, however `targets` answer the demand `play`, one after another."""
        if not targets:
            return self.line(position) is not None
        target, rest = targets[0], targets[1:]
        ways = payments(position, target, play.amount) if play.amount else [()]
        if not all(self.prevails(position.met(play, target, way), play, rest) for way in ways):
            return False
        if not (self._fear_refusals and position.may_refuse(target)):
            return True
        refused = position.discarding(target, c.JUST_SAY_NO)
        return self.prevails(refused, play, rest) or (
            c.JUST_SAY_NO in position.mover.others
            and self.prevails(refused.discarding(position.current, c.JUST_SAY_NO), play, targets)
        )

    def _search(self, position: Position) -> Line | None:
        if (line := finish(position)) is not None or not _within_reach(position):
            return line
        for ready, preparation, play in _demands(position):
            easier = _easier(position, preparation, play)
            if (easier is None or self._wins_by(*easier)) and self._wins_by(ready, play):
                return (*preparation, play)
        return None

    def _wins_by(self, position: Position, play: Play) -> bool:
        if (position, play) not in self._tried:
            self._tried[position, play] = self.prevails(position.after(play), play, position.targets(play))
        return self._tried[position, play]


def _easier(position: Position, preparation: Line, play: Play) -> tuple[Position, Play] | None:
    """A demand that is at least as good: a rent that needs no wild moved, or a swap that gives nothing away.

    Many demands share one, so its failure rules them all out.
    """
    if play.given and play.target is not None:
        pile = position.sides[play.target].piles[position.deck.places[play.given.place]]
        later = position.plays - 1 - sum(step.kind == "lay" for step in preparation)
        fills = c.DEAL_BREAKER in position.mover.others and pile.missing <= later
        loosens = pile.wilds and pile.missing < later
        return None if later and (fills or loosens) else (position, play._replace(given=None))
    if play.kind != "charge" or any(step.kind == "build" for step in preparation):
        return None
    for step in preparation:
        position = position.after(step) if step.kind == "lay" else position
    return position, play._replace(colour="")


def _within_reach(position: Position) -> bool:
    """Quick tests that no winning position fails."""
    deck, side, plays = position.deck, position.mover, position.plays
    if not plays:
        return False
    rival_piles = [pile for seat in position.rivals() for pile in position.sides[seat].piles]
    swaps = min(side.others.count(c.FORCED_DEAL), plays - 1)
    breaks = c.DEAL_BREAKER in side.others and any(pile.missing <= swaps for pile in rival_piles)
    if not (breaks or _may_collect_property(position)):
        thefts = min(sum(map(side.others.count, _THEFTS)), plays)
        whole = progress_with(deck, side.piles, side.properties)
        if not thefts or whole.at_least > thefts or progress_with(deck, side.piles).at_least > plays:
            return False
    in_play = [card for pile in (*side.piles, *rival_piles) for card in pile.cards]
    return progress_of(deck, tuple(sorted([*in_play, *side.properties]))).at_least <= 0


def _may_collect_property(position: Position) -> bool:
    """False if each rival's bank is sure to cover all that the mover could charge, with no Deal Breaker to help."""
    deck, side, later = position.deck, position.mover, position.plays - 1
    table = progress_with(deck, side.piles)
    buildings = sum(rent for name, rent in c.BUILDING_RENT.items() if name in side.others)
    debts = [c.DEBTS[name] for name in side.others if name in c.DEBTS]
    for card in (deck.cards[name] for name in side.others if name in deck.cards):
        if card.kind == "rent":
            highest = 0
            for colour in card.colours:
                gap = max(table.lacking[colour] - table.jokers - later, 0)
                rents = deck.catalogue.rents[colour][: deck.sizes[colour] - gap]
                built = sum(c.BUILDING_RENT[name] for name in side.piles[deck.places[colour]].buildings)
                highest = max(highest, max(rents, default=0) + (0 if gap else built + buildings))
            debts.append(highest * 2 ** min(side.others.count(c.DOUBLE_RENT), later))
    debts = sorted(debts)[-position.plays :]
    for seat in position.rivals() if debts else ():
        notes = [deck.values[name] for name in position.sides[seat].bank]
        if sum(debts) + (len(debts) - 1) * max(notes, default=0) > sum(notes):  # No change is given.
            return True
    return False


def _demands(position: Position) -> Iterator[tuple[Position, Line, Play]]:
    """Each with what prepares it, and the position once that is done."""
    deck, hand, rivals = position.deck, position.mover.others, position.rivals()
    if c.DEAL_BREAKER in hand:
        yield from ((position, (), play) for play in sets_to_take(position))
    loose = dict.fromkeys(
        (seat, Asset(name, pile.colour))
        for seat in rivals
        for pile in position.sides[seat].piles
        for name in pile.loose
    )
    for seat, taken in loose if c.SLY_DEAL in hand else ():
        yield position, (), Play("take", c.SLY_DEAL, target=seat, taken=taken)
    for ready, preparation, given in _offers(position) if c.FORCED_DEAL in hand else ():
        for seat, taken in loose:
            yield ready, preparation, Play("take", c.FORCED_DEAL, target=seat, given=given, taken=taken)
    for name in dict.fromkeys(hand):
        if name in c.DEBTS:
            for target in [None] if name == c.BIRTHDAY else rivals:
                yield position, (), Play("charge", name, target=target, amount=c.DEBTS[name])
        elif name in deck.cards and (card := deck.cards[name]).kind == "rent":
            for colour in card.colours:
                for ready, preparation in _raised(position, colour, _additions(position, colour)):
                    rent = ready.mover.piles[deck.places[colour]].rent
                    yield from ((ready, preparation, play) for play in ready.rent_plays(card, colour, rent))


def _offers(position: Position) -> Iterator[tuple[Position, Line, Asset]]:
    """What a Forced Deal can give. Its colour matters only if it can change what a later demand takes."""
    side, known = position.mover, position.deck.cards
    table = dict.fromkeys(Asset(name, pile.colour) for pile in side.piles for name in pile.cards)
    yield from ((position, (), asset) for asset in table)
    if position.plays > 1:
        steps = [Play("lay", name, colour) for name in dict.fromkeys(side.properties) for colour in known[name].colours]
        for asset in table if position.moves else ():
            steps += [Play("move", colour=to, given=asset) for to in known[asset.card].colours if to != asset.place]
        for step in steps:
            yield position.after(step), (step,), Asset(step.given.card if step.given else step.card, step.colour)


def _additions(position: Position, colour: str) -> list[Play]:
    side, known = position.mover, position.deck.cards
    wilds = [Asset(name, pile.colour) for pile in side.piles if pile.colour != colour for name in pile.wilds]
    return [
        *(Play("move", colour=colour, given=asset) for asset in wilds if colour in known[asset.card].colours),
        *(Play("lay", name, colour) for name in side.properties if colour in known[name].colours),
        *(Play("build", name, colour) for name in c.BUILDING_RENT if name in side.others),
    ]


def _raised(position: Position, colour: str, additions: Sequence[Play]) -> Iterator[tuple[Position, Line]]:
    """Each choice among `additions` to a colour that leaves a play for the rent card."""
    yield position, ()
    pile = position.mover.piles[position.deck.places[colour]]
    for at, play in enumerate(additions):
        useful = play.card in pile.room_for if play.kind == "build" else not pile.full
        if useful and (position.moves if play.kind == "move" else position.plays > 1):
            for ready, rest in _raised(position.after(play), colour, additions[at + 1 :]):
                yield ready, (play, *rest)

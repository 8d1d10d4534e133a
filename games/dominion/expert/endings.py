"""The purchases that end the game at once with the most points."""

from collections.abc import Iterator
from itertools import combinations

from games.dominion.expert.decks import Deck
from games.dominion.expert.numbering import COPPER, DUCHY, ESTATE, GARDENS, POINTS, PRICE, PROVINCE


def lead_with(deck: Deck, basket: list[int]) -> int:
    """What `deck.lead()` would be after gaining the cards in `basket`."""
    return deck.lead() + 2 * (_points_with(deck, basket) - deck.points())


def _points_with(deck: Deck, basket: list[int]) -> int:
    gardens = (deck.owned[GARDENS] + basket.count(GARDENS)) * ((deck.size + len(basket)) // 10)
    return deck.printed_points + sum(map(POINTS.__getitem__, basket)) + gardens


def ends_game(deck: Deck, card: int) -> bool:
    """Whether `deck` would bring on the end by gaining `card`."""
    return deck.supply.left[card] == 1 and (card == PROVINCE or deck.supply.empty == 2)


def final_purchases(deck: Deck) -> list[int] | None:
    """What `deck` should buy, if it can win at once or has no further turn in any case."""
    supply = deck.supply
    if not supply.left[PROVINCE] or supply.empty >= 3 or deck.turns >= supply.max_turns:
        return _with_most_points(deck, [])
    baskets = [_with_most_points(deck, basket) for basket in _emptying(deck) if _cost(basket) <= deck.coins]
    best = max(baskets, key=lambda basket: _points_with(deck, basket), default=None)
    return best if best and lead_with(deck, best) > 0 else None


def _cost(basket: list[int]) -> int:
    return sum(map(PRICE.__getitem__, basket))


def _emptying(deck: Deck) -> Iterator[list[int]]:
    left = deck.supply.left
    if left[PROVINCE] <= deck.buys:
        yield [PROVINCE] * left[PROVINCE]
    low = [card for card in deck.supply.cards if 0 < left[card] <= deck.buys]
    for piles in combinations(low, 3 - deck.supply.empty):
        basket = [card for card in piles for _ in range(left[card])]
        if len(basket) <= deck.buys:
            yield basket


def _with_most_points(deck: Deck, start: list[int]) -> list[int]:
    baskets = [start]
    for card in (PROVINCE, DUCHY, GARDENS, ESTATE):
        if card in deck.supply.cards:
            baskets = [basket + [card] * more for basket in baskets for more in range(_room(deck, basket, card) + 1)]
    if deck.owned[GARDENS]:
        baskets += [basket + [COPPER] * _room(deck, basket, COPPER) for basket in baskets]
    return max(baskets, key=lambda basket: _points_with(deck, basket))


def _room(deck: Deck, basket: list[int], card: int) -> int:
    most = min(deck.buys - len(basket), deck.supply.left[card] - basket.count(card))
    return min(most, (deck.coins - _cost(basket)) // PRICE[card]) if PRICE[card] else most

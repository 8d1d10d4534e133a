"""A light model of the rules, in which pilots play a match out. A test holds it to the real engine, card for card."""

from collections.abc import Callable, Sequence

from games.dominion.expert import numbering as cards
from games.dominion.expert.numbering import (
    BONUSES,
    COPPER,
    GOLD,
    NOTHING,
    PRICE,
    PROVINCE,
    SILVER,
    TREASURE,
)
from games.dominion.expert.pilot import Pilot


def seat_together(pilots: Sequence[Pilot]) -> None:
    """Introduce `pilots` to each other and to the kingdom, before they own any cards."""
    for seat, pilot in enumerate(pilots):
        pilot.rivals = [*pilots[seat + 1 :], *pilots[:seat]]
        for row in pilot.lasting_rows():
            pilot.scores += pilot.rows[row]


def play_out(pilots: Sequence[Pilot], seat: int, *, buying: bool = False) -> None:
    """Play to the end from the turn of `seat`, which has laid its Treasure if it is `buying`."""
    pilot = pilots[seat]
    supply = pilot.supply
    while True:
        if not buying:
            _play_cards(pilot)
        buying = False
        while pilot.buys and (card := pilot.purchase()) != NOTHING:
            pilot.buys -= 1
            pilot.coins -= PRICE[card]
            pilot.gain(card, pilot.discard)
        pilot.discard += pilot.hand
        if pilot.played:
            pilot.discard += pilot.played
            pilot.played = []
        pilot.hand = pilot.take(5)
        pilot.actions = pilot.buys = 1
        pilot.coins = pilot.merchants = 0
        seat = (seat + 1) % len(pilots)
        pilot = pilots[seat]
        if not supply.left[PROVINCE] or supply.empty >= 3 or pilot.turns >= supply.max_turns:
            return
        pilot.turns += 1


def _play_cards(pilot: Pilot) -> None:
    hand = pilot.hand
    while pilot.actions and hand and (card := min(hand)) < GOLD:
        if not cards.THRONE_ROOM < card < cards.CELLAR and (card := pilot.next_action()) == NOTHING:
            break
        pilot.actions -= 1
        hand.remove(card)
        pilot.played.append(card)
        _play(pilot, card)
    coins = pilot.coins + (pilot.merchants if pilot.merchants and SILVER in hand else 0)
    for card in hand:
        coins += TREASURE[card]
    pilot.coins = coins


def _play(pilot: Pilot, card: int) -> None:
    drawn, actions, buys, coins = BONUSES[card]
    if drawn == 1 and pilot.pile:
        pilot.hand.append(pilot.pile.pop())
    elif drawn:
        pilot.hand += pilot.take(drawn)
    pilot.actions += actions
    pilot.buys += buys
    pilot.coins += coins
    if card in _EFFECTS:
        _EFFECTS[card](pilot)


def _victims(pilot: Pilot) -> list[Pilot]:
    return [rival for rival in pilot.rivals if cards.MOAT not in rival.hand]


def _throne_room(pilot: Pilot) -> None:
    if (card := pilot.to_double(pilot.hand)) != NOTHING:
        pilot.hand.remove(card)
        pilot.played.append(card)
        _play(pilot, card)
        _play(pilot, card)


def _sentry(pilot: Pilot) -> None:
    _, discarded, kept = pilot.sentry(pilot.take(2))
    pilot.discard += discarded
    pilot.pile += kept


def _poacher(pilot: Pilot) -> None:
    if pilot.supply.empty:
        pilot.discard_from_hand(pilot.worst(pilot.supply.empty))


def _merchant(pilot: Pilot) -> None:
    pilot.merchants += 1


def _harbinger(pilot: Pilot) -> None:
    if pilot.discard and (card := pilot.to_fetch()) != NOTHING:
        pilot.discard.remove(card)
        pilot.pile.append(card)


def _cellar(pilot: Pilot) -> None:
    if discarded := pilot.to_cellar():
        pilot.discard_from_hand(discarded)
        pilot.hand += pilot.take(len(discarded))


def _witch(pilot: Pilot) -> None:
    if pilot.supply.left[cards.CURSE]:
        for victim in _victims(pilot):
            victim.gain(cards.CURSE, victim.discard)


def _council_room(pilot: Pilot) -> None:
    for rival in pilot.rivals:
        rival.hand += rival.take(1)


def _library(pilot: Pilot) -> None:
    skipped: list[int] = []
    while len(pilot.hand) < 7 and (drawn := pilot.take(1)):
        (pilot.hand if pilot.keeps(drawn[0]) else skipped).extend(drawn)
    pilot.discard += skipped


def _militia(pilot: Pilot) -> None:
    for victim in _victims(pilot):
        if len(victim.hand) > 3:
            victim.discard_from_hand(victim.worst(len(victim.hand) - 3))


def _bandit(pilot: Pilot) -> None:
    pilot.gain(GOLD, pilot.discard)
    for victim in _victims(pilot):
        shown = victim.take(2)
        if (loot := SILVER if SILVER in shown else GOLD) in shown:
            shown.remove(loot)
            victim.count(loot, -1)
        victim.discard += shown


def _artisan(pilot: Pilot) -> None:
    if (card := pilot.free_gain(5)) != NOTHING:
        pilot.gain(card, pilot.hand)
    if pilot.hand:
        card = pilot.to_topdeck()
        pilot.hand.remove(card)
        pilot.pile.append(card)


def _mine(pilot: Pilot) -> None:
    if (card := pilot.to_mine()) != NOTHING:
        pilot.trash(card)
        pilot.gain(GOLD if card == SILVER else SILVER, pilot.hand)


def _moneylender(pilot: Pilot) -> None:
    if COPPER in pilot.hand:
        pilot.trash(COPPER)
        pilot.coins += 3


def _remodel(pilot: Pilot) -> None:
    card, pilot.intent = pilot.intent, NOTHING
    if pilot.hand:
        card = pilot.to_remodel(pilot.hand) if card == NOTHING else card
        pilot.trash(card)
        if (gained := pilot.free_gain(PRICE[card] + 2)) != NOTHING:
            pilot.gain(gained, pilot.discard)


def _workshop(pilot: Pilot) -> None:
    card, pilot.intent = pilot.intent, NOTHING
    if card != NOTHING or (card := pilot.free_gain(4)) != NOTHING:
        pilot.gain(card, pilot.discard)


def _vassal(pilot: Pilot) -> None:
    for card in pilot.take(1):
        if card < GOLD and pilot.is_welcome(card, held=False):
            pilot.played.append(card)
            _play(pilot, card)
        else:
            pilot.discard.append(card)


def _bureaucrat(pilot: Pilot) -> None:
    pilot.gain(SILVER, pilot.pile)
    for victim in _victims(pilot):
        if held := [card for card in victim.hand if PROVINCE <= card < cards.CURSE]:
            victim.hand.remove(min(held))
            victim.pile.append(min(held))


_EFFECTS: dict[int, Callable[[Pilot], object]] = {
    cards.THRONE_ROOM: _throne_room, cards.SENTRY: _sentry, cards.POACHER: _poacher, cards.MERCHANT: _merchant,
    cards.HARBINGER: _harbinger, cards.CELLAR: _cellar, cards.WITCH: _witch, cards.COUNCIL_ROOM: _council_room,
    cards.LIBRARY: _library, cards.MILITIA: _militia, cards.BANDIT: _bandit, cards.ARTISAN: _artisan, cards.MINE: _mine,
    cards.MONEYLENDER: _moneylender, cards.CHAPEL: Pilot.chapel, cards.REMODEL: _remodel, cards.WORKSHOP: _workshop,
    cards.VASSAL: _vassal, cards.BUREAUCRAT: _bureaucrat,
}  # fmt: skip

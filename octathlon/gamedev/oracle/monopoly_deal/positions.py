"""Random tables of Monopoly Deal, made of real cards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from games.monopoly_deal.cards import HOTEL, HOUSE, SETS_TO_WIN
from games.monopoly_deal.estate import BANK, Asset, Estate
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.monopoly_deal.referee import CATALOGUE, table_of
from octathlon.gamedev.oracle.referee import SEEDS

_CARDS = CATALOGUE.cards


@dataclass(frozen=True)
class Tables:
    """Draws positions. Each number is chosen from its sequence, and a card is named by the start of its name."""

    hand: Sequence[str] = ()
    rival_hand: Sequence[str] = ()
    own: Sequence[str] = ()
    """The mover's colours: `one` card, `few`, `short` by one, `full`, `double` (two sets) or `jokers` alone."""
    rival: Sequence[str] = ("few",)
    colours: Sequence[str] = tuple(CATALOGUE.rents)
    players: Sequence[int] = (2, 2, 3, 4, 5)
    more_cards: Sequence[int] = (0, 1, 2, 3)
    bank: Sequence[int] = (0, 1, 2, 4)
    deck: Sequence[int] = range(8, 14)
    discards: Sequence[int] = range(5)
    plays: Sequence[int] = (1, 2, 3, 3)
    wild_moves: Sequence[int] = (0, 1, 2, 6)
    built: float = 0.4

    def __call__(self, rng: Random) -> Record:
        while True:
            position, full_colours = self._draw(rng)
            if full_colours < SETS_TO_WIN:
                return position

    def _draw(self, rng: Random) -> tuple[Record, int]:
        stock = CATALOGUE.every_card()
        rng.shuffle(stock)

        def take(count: int, fits: Callable[[str], bool] = bool) -> list[str]:
            cards = [card for card in stock if fits(card)][:count]
            for card in cards:
                stock.remove(card)
            return cards

        def named(starts: Sequence[str]) -> list[str]:
            return [card for start in starts for card in take(1, lambda card: card.startswith(start))]  # noqa: B023

        def lay(estate: Estate, shape: str, colour: str) -> None:
            size = len(CATALOGUE.rents[colour])
            count = {"one": 1, "full": size, "short": size - 1, "double": 2 * size - rng.randrange(2)}.get(shape)
            fitting = [name for name, card in _CARDS.items() if card.is_property and colour in card.colours]
            fits = (["Wild any-colour"] if shape == "jokers" else fitting).__contains__
            for card in take(count or rng.randint(1, size), fits):
                estate.add(Asset(card, colour))
            for building in (HOUSE, HOTEL, HOUSE):
                if rng.random() < self.built and estate.site_for(building, colour) is not None and named([building]):
                    estate.build(building, colour)

        seats = rng.choice(self.players)
        mover = rng.randrange(seats)
        hands: list[list[str]] = [[] for _ in range(seats)]
        estates = [Estate(CATALOGUE) for _ in range(seats)]
        order = sorted(range(seats), key=lambda seat: seat != mover)
        for seat in order:
            hands[seat] += named(self.hand if seat == mover else self.rival_hand)
        for seat in order:
            shapes = self.own if seat == mover else self.rival
            colours = dict.fromkeys([rng.choice(self.colours), *rng.sample(list(CATALOGUE.rents), len(shapes))])
            for shape, colour in zip(shapes, colours, strict=False):
                lay(estates[seat], shape, colour)
        for seat in order:
            hands[seat] += take(rng.choice(self.more_cards))
            for card in take(rng.choice(self.bank), lambda card: not _CARDS[card].is_property):
                estates[seat].add(Asset(card, BANK))
        position: Record = {
            "seed": rng.randrange(SEEDS),
            "deck": take(rng.choice(self.deck)),
            "discards": take(rng.choice(self.discards)),
            "idleTurns": 0,
            "turn": {"seat": mover, "plays": rng.choice(self.plays), "wildMoves": rng.choice(self.wild_moves)},
            "players": [{"hand": hand, **table_of(estate)} for hand, estate in zip(hands, estates, strict=True)],
        }
        if not (position["deck"] or position["discards"] or any(hands)):
            position["idleTurns"] = rng.randrange(seats)
        return position, estates[mover].full_colours()

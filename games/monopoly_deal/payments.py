"""The form on which a debtor chooses what to pay with."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from random import Random

from games._common.errors import IllegalMove
from games.forms import MOVE, Answer, Decision, SeveralOf
from games.monopoly_deal.cards import Catalogue
from games.monopoly_deal.estate import BANK, Asset, Estate
from games.monopoly_deal.plays import named


def pay_label(asset: Asset) -> str:
    return f"Pay {named(asset)}"


def payable(estate: Estate) -> list[tuple[str, Asset]]:
    """Each card that can pay, with its label: the bank first."""
    known = estate.catalogue.cards
    assets = sorted(estate.assets(), key=lambda asset: (asset.place != BANK, -known[asset.card].value, asset))
    return [(pay_label(asset), asset) for asset in assets if known[asset.card].value]


def payment_form(seat: int, estate: Estate, debt: int, question: str, *, notes_alike: bool = False) -> Decision:
    known, assets = estate.catalogue.cards, payable(estate)
    values = {label: known[asset.card].value for label, asset in assets}
    labels = [label for label, _ in assets]
    due = min(debt, sum(values[label] for label in labels))
    dearest_first = sorted(labels, key=values.__getitem__, reverse=True)
    least = least_payments(estate.catalogue, [asset for _, asset in assets], debt, notes_alike=notes_alike)
    ways = [tuple(map(pay_label, way)) for way in islice(least, 2)]
    if len(ways) == 1:
        # Any other payment is this one with a gift on top, so nobody needs to be asked.
        return Decision(seat, question, [SeveralOf(ways[0], at_least=len(ways[0]), at_most=len(ways[0]))], "pay")

    def enough(order: Sequence[str]) -> int:
        return next(n for n, total in enumerate(accumulate(values[label] for label in order), 1) if total >= due)

    def check(answer: Answer) -> None:
        if (total := sum(values[label] for label in answer[MOVE])) < due:
            raise IllegalMove(f"Those cards are worth ${total}M, and you owe ${due}M. Add ${due - total}M or more.")

    def sampler(rng: Random) -> Answer:
        order = rng.sample(labels, len(labels))
        return {MOVE: tuple(order[: enough(order)])}

    notes = {
        label: f"${values[label]}M{', banked' * (asset.place == BANK)}"
        for label, asset in assets
        if known[asset.card].kind != "money"
    }
    about = f"worth ${due}M or more in all"
    field = SeveralOf(labels, at_least=enough(dearest_first), at_most=len(labels), about=about, notes=notes)
    return Decision(seat, question, [field], "pay", check=check, sampler=sampler)


def least_payments(
    catalogue: Catalogue, assets: Sequence[Asset], debt: int, *, notes_alike: bool
) -> Iterator[tuple[Asset, ...]]:
    """Every payment with no needless card. With `notes_alike`, banked cards of one value count as the same card."""
    kinds: dict[Asset | int, list[Asset]] = {}
    for asset in sorted(assets, key=lambda asset: -catalogue.cards[asset.card].value):
        alike = notes_alike and asset.place == BANK
        kinds.setdefault(catalogue.cards[asset.card].value if alike else asset, []).append(asset)
    stock = [(copies, catalogue.cards[copies[0].card].value) for copies in kinds.values()]
    return _ways(stock, min(debt, catalogue.value(asset.card for asset in assets)))


def _ways(stock: Sequence[tuple[list[Asset], int]], due: int) -> Iterator[tuple[Asset, ...]]:
    """`stock` holds the copies of each card with their value, the dearest first."""
    if due <= 0:
        yield ()
    elif sum(value * len(copies) for copies, value in stock) >= due:
        copies, value = stock[0]
        for used in range(min(len(copies), math.ceil(due / value)), -1, -1):
            yield from ((*copies[:used], *rest) for rest in _ways(stock[1:], due - used * value))

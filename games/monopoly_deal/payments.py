"""The form on which a debtor chooses what to pay with."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from random import Random

from games._common.errors import IllegalMove
from games.forms import MOVE, Answer, Decision, SeveralOf
from games.monopoly_deal.estate import BANK, Asset, Estate
from games.monopoly_deal.plays import named


def payable(estate: Estate) -> list[tuple[str, Asset]]:
    """Each card that can pay, with its label: the bank first."""
    known = estate.catalogue.cards
    assets = sorted(estate.assets(), key=lambda asset: (asset.place != BANK, -known[asset.card].value, asset))
    return [(f"Pay {named(asset)}", asset) for asset in assets if known[asset.card].value]


def payment_form(seat: int, estate: Estate, debt: int, question: str) -> Decision:
    known, assets = estate.catalogue.cards, payable(estate)
    values = {label: known[asset.card].value for label, asset in assets}
    labels = [label for label, _ in assets]
    due = min(debt, sum(values[label] for label in labels))
    dearest_first = sorted(labels, key=values.__getitem__, reverse=True)
    stock = [(label, values[label], count) for label, count in Counter(dearest_first).items()]
    ways = list(islice(_ways(stock, due), 2))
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


def _ways(stock: Sequence[tuple[str, int, int]], due: int) -> Iterator[tuple[str, ...]]:
    """Every payment with no needless card, from labels with their value and number, the dearest first."""
    if due <= 0:
        yield ()
    elif sum(value * count for _, value, count in stock) >= due:
        label, value, count = stock[0]
        for used in range(min(count, math.ceil(due / value)), -1, -1):
            yield from ((label,) * used + rest for rest in _ways(stock[1:], due - used * value))

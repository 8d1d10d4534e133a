"""The setting `fold_trivial`: choices between which the player learns nothing are asked as one.

A folded answer is carried out as the plain answers that it stands for, so it can do all that they can and no more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from games._common.errors import IllegalMove
from games.dominion import turns
from games.dominion.cards import COST, card_in
from games.dominion.options import PRICES, cards_in, field_of
from games.dominion.state import State
from games.forms import MOVE, Answer, Decision, OneOf, SeveralOf, Value

BUYS = "buys"
"""The kind of the decision that makes all of a turn's purchases."""
CHAINED = ("action", "mine", "remodel")
"""The kinds whose options may name several steps, such as `Play Mine, trash Silver, gain Gold`."""
_CHOOSE_AT_ONCE = ("Play Mine", "Play Moneylender")


def open_decisions(state: State) -> tuple[Decision, ...]:
    """The open decisions of `state`, folded."""
    plain = turns.open_decisions(state)
    if state.phase == "buy" and state.buys > 1:
        return (_Budget(state.coins, state.buys, state.supply.copy()).form(state),)
    if not plain or plain[0].kind not in CHAINED:
        return plain
    (decision,) = plain
    options = tuple(joined(steps) for steps in _chains(state, decision))
    if options == field_of(decision).options:
        return plain
    question = f"{decision.question} Each option names the choices that follow."
    return (Decision(decision.seat, question, (OneOf(options, notation=True),), decision.kind),)


def carry_out(state: State, choice: Value) -> None:
    """Apply `choice`, the answer to the folded decision that is open in `state`."""
    if isinstance(choice, str):
        for label in steps_of(choice) if turns.open_decisions(state)[0].kind in CHAINED else [choice]:
            turns.carry_out(state, label)
    elif state.phase == "buy":
        for label in [*choice, turns.END_TURN][: state.buys]:
            turns.carry_out(state, label)
    else:
        turns.carry_out(state, choice)


def joined(steps: Sequence[str]) -> str:
    """The plain options in `steps` as one label."""
    return ", ".join([steps[0], *(step[0].lower() + step[1:] for step in steps[1:])])


def steps_of(label: str) -> list[str]:
    """The plain options that `label` names."""
    return [step[0].upper() + step[1:] for step in label.split(", ")]


def _chains(state: State, decision: Decision) -> Iterator[list[str]]:
    """Each option, with each way to make the choices that it leads to. None of these cards draws or reveals."""
    for label in field_of(decision).options:
        if label in _CHOOSE_AT_ONCE or (decision.kind in ("mine", "remodel") and card_in(label)):
            after = state.copy()
            turns.carry_out(after, label)
            if after.stack:
                yield from ([label, *rest] for rest in _chains(after, after.stack[-1].form(after)))
                continue
        yield [label]


@dataclass(frozen=True, slots=True)
class _Budget:
    coins: int
    buys: int
    supply: dict[str, int]

    def form(self, state: State) -> Decision:
        options = tuple(f"Buy {card}" for card in state.stocked if COST[card] <= self.coins)
        question = (
            f"You have ${self.coins} and {self.buys} buys. List all that you buy, for ${self.coins} or less in total; "
            "your turn then ends. An empty list buys nothing."
        )
        field = SeveralOf(options, at_most=self.buys, repeats=True, notes=PRICES)
        return Decision(state.current, question, (field,), BUYS, check=self.check, sampler=self.sample)

    def check(self, answer: Answer) -> None:
        cards = cards_in(answer[MOVE])
        if (cost := sum(COST[card] for card in cards)) > self.coins:
            raise IllegalMove(f"These cards cost ${cost} in total, and you have ${self.coins}.")
        for card in cards:
            if cards.count(card) > self.supply[card]:
                raise IllegalMove(f"You list {card} {cards.count(card)} times, and its pile holds {self.supply[card]}.")

    def sample(self, rng: Random) -> Answer:
        """As likely as buying one card at a time, at random."""
        cards: list[str] = []
        while len(cards) < self.buys:
            coins = self.coins - sum(COST[card] for card in cards)
            offered = [card for card, left in self.supply.items() if COST[card] <= coins and left > cards.count(card)]
            if not (card := rng.choice([*offered, ""])):
                break
            cards.append(card)
        return {MOVE: tuple(f"Buy {card}" for card in cards)}

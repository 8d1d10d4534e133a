"""The four kinds of decision, each with what its answer does."""

from collections.abc import Callable
from typing import NamedTuple

from games.forms import MOVE, Answer, Decision, Move, OneOf, SeveralOf, labels_in
from games.monopoly_deal import turns
from games.monopoly_deal.cards import HAND_LIMIT, JUST_SAY_NO
from games.monopoly_deal.payments import payment_form
from games.monopoly_deal.plays import END_TURN, Play, legal_plays
from games.monopoly_deal.state import Demand, State

SAY_NO = f"Play {JUST_SAY_NO}"
ACCEPT = "Accept"
DISCARD = "Discard "
THEN = "then"
MOVE_WILDS = "Ask me about wilds"


class Choice(NamedTuple):
    decision: Decision
    carry_out: Callable[[Answer], None]


def open_choice(state: State) -> Choice:
    if state.demand:
        return _pay(state, state.demand) if state.phase == "pay" else _just_say_no(state, state.demand)
    return _discard(state) if state.phase == "discard" else _play(state)


def _play(state: State) -> Choice:
    seat, left = state.current, state.plays_left
    done = state.ends_unasked and not (left and state.hands[seat])
    plays = legal_plays(seat, state.hands[seat], state.estates, left, 0 if done else state.moves_left)
    notes = {
        label: f"${play.amount}M" + f", {1 + play.doubles} plays" * bool(play.doubles)
        for label, play in plays.items()
        if play.kind == "charge"
    }
    question = (
        f"Your turn: {left} play{'s' * (left != 1)} left." if left else "No plays left: move a wild or end your turn."
    )
    fields = [OneOf(list(plays), notes=notes)]
    if state.settings.fold_trivial and any(_may_leave_only_wilds(state, play) for play in plays.values()):
        fields.append(
            OneOf([END_TURN, MOVE_WILDS], name=THEN, about="if you can play no card after it", default=END_TURN)
        )
    ending: Answer = {field.name: END_TURN for field in fields}
    decision = Decision(seat, question, fields, "play", fallback=ending if state.settings.invalid_ends_turn else None)

    def carry_out(answer: Answer) -> None:
        state.ends_unasked = answer.get(THEN) == END_TURN
        turns.make_play(state, str(answer[MOVE]), plays[str(answer[MOVE])])

    return Choice(decision, carry_out)


def _may_leave_only_wilds(state: State, play: Play) -> bool:
    """Whether, after `play`, the mover may have a wild to move and no card to play."""
    hand, known = state.hands[state.current], state.catalogue.cards
    used = 0 if play.kind == "move" else 1 + play.doubles
    cards_left = len(hand) - used + (play.kind == "draw")
    if play.kind == "end" or (state.plays_left > used and cards_left) or state.moves_left <= (play.kind == "move"):
        return False
    table = [asset.card for asset in state.estates[state.current].properties()] + [play.card] * (play.kind == "lay")
    return any(len(known[card].colours) > 1 for card in table)


def play_answer(decision: Decision, label: str, moves_wilds: Callable[[], bool]) -> Move:
    """A script's answer to a `play` form. `moves_wilds` is called only if the form asks what follows."""
    return {MOVE: label, THEN: MOVE_WILDS if moves_wilds() else END_TURN} if len(decision.fields) > 1 else label


def _just_say_no(state: State, demand: Demand) -> Choice:
    """A seat without the card is asked too, so that being asked gives nothing away."""
    seat, target = state.decider, demand.targets[0]
    action = demand.label + f" (${demand.play.amount}M)" * bool(demand.play.amount)
    if seat == target:
        question = f"Seat {state.current} {'insists on' if demand.refusals else 'plays'} {action}. Cancel it?"
    else:
        question = f"Seat {target} says no to your {action}. Counter that, or accept the refusal?"
    options = [SAY_NO, ACCEPT] if JUST_SAY_NO in state.hands[seat] else [ACCEPT]
    decision = Decision(seat, question, [OneOf(options)], "just_say_no")
    return Choice(decision, lambda answer: (turns.say_no if answer[MOVE] == SAY_NO else turns.accept)(state, demand))


def _pay(state: State, demand: Demand) -> Choice:
    seat, debt = demand.targets[0], demand.play.amount
    question = f"You owe Seat {state.current} ${debt}M. Pay from your bank and table; no change is given."
    decision = payment_form(seat, state.estates[seat], debt, question, notes_alike=state.settings.fold_trivial)
    return Choice(decision, lambda answer: turns.pay(state, demand, labels_in(answer[MOVE])))


def _discard(state: State) -> Choice:
    hand = state.hands[state.current]
    excess = len(hand) - HAND_LIMIT
    field = SeveralOf([DISCARD + card for card in hand], at_least=excess, at_most=excess)
    decision = Decision(state.current, f"Discard down to {HAND_LIMIT} cards.", [field], "discard")
    return Choice(decision, lambda answer: turns.discard(state, [card.removeprefix(DISCARD) for card in answer[MOVE]]))

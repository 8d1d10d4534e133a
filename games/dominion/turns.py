"""The course of a turn: Actions, Treasure, purchases, clean-up, and the end of the game."""

from functools import lru_cache

from games.dominion.cards import ACTIONS, COINS, COST, card_in
from games.dominion.options import PRICES, one_card
from games.dominion.plays import play_from_hand
from games.dominion.state import State
from games.forms import Decision, OneOf, Value, labels_in

END_ACTIONS = "End actions"
END_TURN = "End turn"
_BUY_LABELS = {name: f"Buy {name}" for name in COST}
_BOUGHT = {label: name for name, label in _BUY_LABELS.items()}


def start_game(state: State) -> None:
    for player in state.players:
        player.draw(5)
    _start_turn(state, 0)


def open_decisions(state: State) -> tuple[Decision, ...]:
    """Built from the state each time, so it always agrees with the cards."""
    if state.phase == "buy":
        return _buy_decision(state.current, state.coins, state.buys, state.stocked)
    if state.phase == "over":
        return ()
    if state.stack:
        return (state.stack[-1].form(state),)
    cards = ACTIONS.intersection(state.players[state.current].hand)
    question = f"Play an Action ({state.actions} left), or end your actions to lay your Treasure and buy."
    return (one_card(state.current, "action", question, "Play", cards, optional=True, decline=END_ACTIONS),)


def carry_out(state: State, choice: Value) -> None:
    """Apply the answer to the open decision, and play on to the next."""
    labels = labels_in(choice)
    if state.phase == "buy":
        if card := _BOUGHT.get(labels[0]):
            state.coins -= COST[card]
            state.spent += COST[card]
            state.buys -= 1
            state.gain(state.current, card, bought=True)
        if not card or not state.buys:
            _end_turn(state)
    elif state.stack:
        state.stack.pop().finish(state, labels)
        _resolve(state)
    elif card := card_in(labels[0]):
        state.actions -= 1
        play_from_hand(state, card)
        _resolve(state)
    else:
        _start_buying(state)


def _resolve(state: State) -> None:
    while state.stack:
        step = state.stack.pop()
        if step.start(state):
            state.stack.append(step)
            return
    if not (state.actions and state.may_hold_action()):
        _start_buying(state)


def _start_turn(state: State, seat: int) -> None:
    state.current = seat
    state.phase = "action"
    state.actions = state.buys = 1
    state.coins = state.spent = state.merchants = 0
    tally = state.tallies[seat]
    tally.turns += 1
    state.log.append((seat, f"begins turn {tally.turns}", (), ()))
    if not state.may_hold_action():
        _start_buying(state)


def _start_buying(state: State) -> None:
    state.phase = "buy"
    laid = state.players[state.current].lay_treasures()
    coins = state.coins + (state.merchants if state.merchants and "Silver" in laid else 0)
    for card in laid:
        coins += COINS[card]
    state.coins = coins
    state.log.append((state.current, f"lays {{}} and has ${coins}", laid, ()))


@lru_cache(maxsize=1024)
def _buy_decision(seat: int, coins: int, buys: int, stocked: tuple[str, ...]) -> tuple[Decision]:
    options = [_BUY_LABELS[card] for card in stocked if COST[card] <= coins]
    question = f"You have ${coins} and {buys} buy{'s' * (buys > 1)}. Buy a card, or end your turn."
    return (Decision(seat, question, (OneOf((*options, END_TURN), notes=PRICES),), "buy"),)


def _end_turn(state: State) -> None:
    player, tally = state.players[state.current], state.tallies[state.current]
    tally.coins += state.coins + state.spent
    tally.coins_unspent += state.coins
    if state.actions and not ACTIONS.isdisjoint(player.hand):
        tally.actions_unplayed += min(state.actions, sum(card in ACTIONS for card in player.hand))
    player.clean_up()
    following = (state.current + 1) % len(state.players)
    if not state.supply["Province"]:
        state.ending = "The Provinces ran out."
    elif state.empty_piles >= 3:
        state.ending = "Three piles ran out."
    elif state.tallies[following].turns >= state.max_turns:
        state.ending = f"The turn limit of {state.max_turns} was reached."
        state.truncated = True
    if state.ending:
        state.phase = "over"
    else:
        _start_turn(state, following)

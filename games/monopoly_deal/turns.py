"""The course of a match: what each answer does, and who decides next."""

from collections.abc import Sequence

from games.monopoly_deal import cards as c
from games.monopoly_deal.payments import payable
from games.monopoly_deal.plays import Play, change_table, named
from games.monopoly_deal.state import Demand, State


def start_game(state: State) -> None:
    for seat in state.seats:
        state.draw(seat, c.FULL_DRAW)
    _start_turn(state, 0)


def make_play(state: State, label: str, play: Play) -> None:
    seat = state.current
    if play.kind == "end":
        state.tell(f"Seat {seat} ends its turn.")
        if len(state.hands[seat]) > c.HAND_LIMIT:
            state.phase = "discard"
        else:
            _finish_turn(state)
        return
    verb, rest = label.split(" ", 1)
    state.tell(f"Seat {seat} {verb.lower()}s {rest}{f': ${play.amount}M' if play.amount else ''}.")
    if play.kind == "move":
        state.moves_left -= 1
    else:
        state.plays_left -= 1 + play.doubles
        if play.kind in ("bank", "lay", "build"):
            state.hands[seat].remove(play.card)
        else:
            state.discard(seat, [play.card, *[c.DOUBLE_RENT] * play.doubles])
    if play.kind == "draw":
        state.draw(seat, c.DRAW)
    elif play.kind in ("charge", "take", "take_set"):
        others = [*state.seats[seat + 1 :], *state.seats[:seat]]
        _turn_to(state, Demand(rest, play, others if play.target is None else [play.target]))
    else:
        change_table(play, seat, state.estates)
        _check_win(state)


def say_no(state: State, demand: Demand) -> None:
    state.tell(f"Seat {state.decider} plays {c.JUST_SAY_NO}.")
    state.discard(state.decider, [c.JUST_SAY_NO])
    demand.refusals += 1


def accept(state: State, demand: Demand) -> None:
    """Nothing here may depend on whether the seat could have said no."""
    play, target = demand.play, demand.targets[0]
    if demand.refusals % 2:
        state.tell(f"{play.card} is cancelled for Seat {target}.")
    elif play.kind == "charge":
        state.phase = "pay"
        return
    else:
        state.tell(f"Seat {target} gives up {named(play.taken) if play.taken else f'a full {play.colour} set'}.")
        change_table(play, state.current, state.estates)
        state.ends_unasked = False
        state.tallies[state.current].properties_taken += 1 if play.taken else len(state.catalogue.rents[play.colour])
    _next_target(state, demand)


def pay(state: State, demand: Demand, labels: Sequence[str]) -> None:
    debtor, creditor = demand.targets[0], state.current
    by_label = dict(payable(state.estates[debtor]))
    assets = sorted(by_label[label] for label in labels)
    state.estates[debtor].remove(assets)
    for asset in assets:
        state.estates[creditor].add(asset)
    if any(state.catalogue.cards[asset.card].is_property for asset in assets):
        state.ends_unasked = False
    paid = state.catalogue.value(asset.card for asset in assets)
    state.tallies[debtor].payments += 1
    state.tallies[debtor].overpaid += max(paid - demand.play.amount, 0)
    state.tallies[creditor].collected += paid
    state.tell(f"Seat {debtor} pays Seat {creditor} with {c.listed(map(named, assets))}.")
    _next_target(state, demand)


def discard(state: State, cards: list[str]) -> None:
    state.discard(state.current, sorted(cards))
    state.tell(f"Seat {state.current} discards {c.listed(sorted(cards))}.")
    _finish_turn(state)


def _next_target(state: State, demand: Demand) -> None:
    if not _check_win(state):
        _turn_to(state, Demand(demand.label, demand.play, demand.targets[1:]))


def _turn_to(state: State, demand: Demand) -> None:
    while demand.targets and demand.play.kind == "charge" and not state.estates[demand.targets[0]].value():
        state.tell(f"Seat {demand.targets.pop(0)} has nothing to pay with.")
    state.demand = demand if demand.targets else None
    state.phase = "just_say_no" if demand.targets else "play"


def _start_turn(state: State, seat: int) -> None:
    state.current, state.phase, state.ends_unasked = seat, "play", False
    state.plays_left, state.moves_left = c.PLAYS_PER_TURN, state.settings.max_wild_moves
    state.tallies[seat].turns_begun += 1
    if not _check_win(state):
        state.draw(seat, c.DRAW if state.hands[seat] else c.FULL_DRAW)


def _finish_turn(state: State) -> None:
    tally = state.tallies[state.current]
    tally.turns_finished += 1
    tally.plays_unused += state.plays_left
    state.turns_without_cards += not (state.pile or state.discards or any(state.hands))
    following = (state.current + 1) % len(state.seats)
    if state.turns_without_cards >= len(state.seats):
        _end(state, "Every card is on the table, so the standing decides.")
    elif state.tallies[following].turns_begun == state.settings.max_turns:
        state.truncated = True
        _end(state, "The turn limit is reached, so the standing decides.")
    else:
        _start_turn(state, following)


def _check_win(state: State) -> bool:
    if state.estates[state.current].full_colours() >= c.SETS_TO_WIN:
        state.winner = state.current
        _end(state, f"Seat {state.current} has {c.SETS_TO_WIN} full sets of different colours.")
    return state.winner is not None


def _end(state: State, reason: str) -> None:
    state.phase, state.demand, state.ending = "over", None, reason
    state.tell(reason)

"""Sets up a chosen position in a real match, and plays matches out."""

from collections import Counter

import games
from games.dominion.cards import KINGDOM_CARDS
from games.players import scripted_player


def cards(text):
    return [name.strip() for name in text.split(",") if name.strip()]


def position(hand, deck="", discard="", *, others=({},), kingdom="first_game", supply=None, **settings):
    """Seat 0 is about to play an Action. Decks are written top first; others hold 5 Copper unless told."""
    game = games.new("dominion", players=1 + len(others), kingdom=kingdom, **settings)
    state = game.state
    for player, zones in zip(state.players, [{"hand": hand, "deck": deck, "discard": discard}, *others], strict=True):
        player.hand = cards(zones.get("hand", "Copper," * 5))
        player.deck = cards(zones.get("deck", ""))[::-1]
        player.discard = cards(zones.get("discard", ""))
        player.in_play = []
        player.owned = dict(Counter(player.hand + player.deck + player.discard))
    state.supply.update(supply or {})
    state.stocked = tuple(name for name in state.stocked if state.supply[name])
    state.empty_piles = list(state.supply.values()).count(0)
    state.phase, state.coins = "action", 0
    state.log.clear()
    return game


def play(game, *moves):
    for move in moves:
        game.apply(game.pending()[0].seat, move)
    return game.state


def options(game):
    return list(game.pending()[0].fields[0].options)


def zones(game, seat=0):
    return game.state.players[seat]


def decisions_of(game, names):
    """Plays the match out, yielding each decision before it is taken."""
    seats = [games.Seat(game, index) for index in range(game.seats)]
    players = [scripted_player(type(game), name) if name else None for name in names]
    while pending := game.pending():
        decision = pending[0]
        yield decision
        player, seat = players[decision.seat], seats[decision.seat]
        move = decision.only_answer() or (player.decide(seat, decision) if player else decision.sample(seat.rng))
        game.apply(decision.seat, move)


def kingdom_with(*wanted):
    return [*wanted, *(card for card in KINGDOM_CARDS if card not in wanted)][:10]

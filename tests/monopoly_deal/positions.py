"""Builds a position by hand, and plays from it through the public interface."""

import games
from games.monopoly_deal.estate import BANK, Asset
from games.players import scripted_player

ANY = "Wild any-colour"
BROWN = ["Cinder Lane", "Tannery Row"]
BLUE = ["Admiral Quay", "Sapphire Heights"]
RED = ["Brickworks Road", "Garnet Gate", "Poppy Parade"]
UTILITY = ["Reservoir", "Wind Farm"]


def position(*players, **settings):
    """Each player is a dict of `hand` and `table`. On a table, `(card, colour)` is a wild or a building."""
    game = games.new("monopoly_deal", seed=0, players=len(players), **settings)
    for seat, player in enumerate(players):
        game.state.hands[seat] = list(player.get("hand", []))
        estate = game.state.estates[seat]
        for entry in player.get("table", []):
            if isinstance(entry, str):
                card = estate.catalogue.cards[entry]
                estate.add(Asset(entry, card.colours[0] if card.is_property else BANK))
            elif entry[0] in ("House", "Hotel"):
                estate.build(*entry)
            else:
                estate.add(Asset(*entry))
    return game


def asked(game):
    return game.pending()[0]


def options(game):
    return list(asked(game).fields[0].options)


def play(game, *moves):
    for move in moves:
        game.apply(asked(game).seat, move)


def move_of(player, game):
    return scripted_player(type(game), player).decide(games.Seat(game, asked(game).seat), asked(game))


def sets(game, seat, colour):
    return game.snapshot(None)["players"][seat]["sets"].get(colour, [])


def bank(game, seat):
    return sorted(game.snapshot(None)["players"][seat]["bank"])

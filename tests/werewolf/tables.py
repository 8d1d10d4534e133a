"""A fixed table, and ways to play it phase by phase."""

import games
from games.players import scripted_player
from games.werewolf import Werewolf
from utils.scripted_play import play_out

NAMES = ["Sara", "Dora", "Vic", "Val", "Viv", "Von", "Wes", "Wim"]
"""Each initial is the role's."""
DEAL = ["Seer", "Doctor", *["Villager"] * 4, "Werewolf", "Werewolf"]
SARA, DORA, VIC, VAL, VIV, VON, WES, WIM = range(8)


def fixed(seed=0, **settings):
    return games.new("werewolf", seed=seed, **{"names": NAMES, "deal": DEAL, "speeches": 0} | settings)


def choice(game, seat, player="bot"):
    """What a scripted player, new to the match, answers to the seat's open decision."""
    decision = next(decision for decision in game.pending() if decision.seat == seat)
    made = scripted_player(type(game), player) if isinstance(player, str) else player
    return made.decide(games.Seat(game, seat), decision)


def among_strangers(player, seed):
    """A finished match, and the seat that the player held. Its role rotates with the seed."""
    game = games.new("werewolf", seed=seed, **Werewolf.among_settings | {"beliefs": "votes"})
    own = next(seat for seat in range(game.seats) if game.position_of(seat) == seed % game.seats)
    return play_out(game, [player if seat == own else "stranger" for seat in range(game.seats)]), own


def living(game):
    known = game.snapshot(0)
    return [known["names"][seat] for seat in known["living"]]


def night(game, attack, protect="Dora", investigate=None):
    moves = {"attack": attack, "protect": protect, "investigate": investigate, "sleep": None}
    for decision in game.pending():
        game.apply(decision.seat, moves[decision.kind] or decision.fields[0].options[0])


def bid(game, **bids):
    names = game.snapshot(0)["names"]
    for decision in game.pending():
        game.apply(decision.seat, str(bids.get(names[decision.seat], 0)))
    (speaking,) = game.pending()
    return names[speaking.seat]


def speak(game, speaker, **fields):
    assert bid(game, **{speaker: 4}) == speaker
    game.apply(NAMES.index(speaker), fields)


def vote(game, against=None, notes=None, **ballots):
    """Voters not named vote `against` that player or, failing that, each against the next."""
    alive = living(game)
    for decision, voter, following in zip(game.pending(), alive, [*alive[1:], alive[0]], strict=True):
        choice = ballots.get(voter, following if against in (None, voter) else against)
        game.apply(decision.seat, {"vote": choice, "notes": (notes or {}).get(voter, "")})


def wild(decision, rng):
    """Any legal answer, with the claims that `sample` leaves out."""
    return {field.name: field.sample(rng) for field in decision.fields}

import pickle
from collections import Counter
from random import Random

import pytest

import games
from games.monopoly_deal.deck import standard_deck
from games.monopoly_deal.expert.candidates import lines, payments, rearrangements
from games.monopoly_deal.expert.player import likely_world
from games.monopoly_deal.expert.position import UNKNOWN, Position
from games.monopoly_deal.expert.rollout import RollOut
from games.monopoly_deal.expert.value import fitted_value
from games.monopoly_deal.payments import pay_label, payable
from games.monopoly_deal.plays import legal_plays
from games.players import scripted_player
from tests.core.copyable import positions
from tests.monopoly_deal.positions import BLUE, BROWN, RED, UTILITY, asked, move_of, play, position
from utils.scripted_play import play_out

ODD_DECK = {
    "colours": [
        {"name": "jade", "value": 90, "rent": [100], "properties": ["A", "B"]},
        {"name": "ruby", "value": 1, "rent": [9, 2, 99], "properties": ["C", "D", "E", "F", "G"]},
        {"name": "onyx", "value": 2, "rent": [1, 2, 3, 4, 5, 6], "properties": ["H", "I"]},
    ],
    "wilds": [{"colours": ["jade", "ruby", "onyx"], "value": 0, "count": 2}, {"colours": "any", "value": 5}],
    "rents": [{"colours": "any", "value": 0, "count": 4}],
    "actions": [{"name": name, "value": 70, "count": 2} for name in ("Pass Go", "Forced Deal", "Double the Rent")],
}


def seen_whole(game):
    return Position.of(game.snapshot(None))


def labels_of(game):
    state = game.state
    plays = legal_plays(state.current, state.hands[state.current], state.estates, state.plays_left, state.moves_left)
    return {legal: label for label, legal in plays.items()}


@pytest.mark.parametrize(("players", "seed"), [(2, 0), (2, 1), (3, 2), (5, 3)])
def test_the_light_model_follows_the_real_game(players, seed):
    game, rng, compared = games.new("monopoly_deal", seed=seed, players=players, max_turns=25), Random(seed), 0
    while game.pending():
        before, demand, decision = seen_whole(game), game.state.demand, asked(game)
        plays = {label: legal for legal, label in labels_of(game).items()}
        assets = dict(payable(game.state.estates[decision.seat]))
        refused = bool(demand and demand.refusals % 2)
        move = game.apply(decision.seat, decision.sample(rng))["move"]
        if decision.kind == "pay":
            expected = before.met(demand.play, decision.seat, [assets[label] for label in move])
        elif move == "Play Just Say No":
            expected = before.discarding(decision.seat, "Just Say No")
        elif move == "Accept":
            expected = before if refused or demand.play.amount else before.met(demand.play, decision.seat)
        elif decision.kind == "play" and plays[move].kind not in ("end", "draw"):
            expected = before.after(plays[move])
        else:
            continue
        after, compared = seen_whole(game), compared + 1
        assert expected._replace(seen=sorted(expected.seen)) == after._replace(seen=sorted(after.seen))
    assert compared > 30


def test_every_candidate_is_legal_in_the_real_game():
    kinds = set()
    for game in positions("monopoly_deal", {"players": 3, "max_turns": 20}):
        now, kind = seen_whole(game), asked(game).kind if game.pending() else ""
        if kind == "pay" and not asked(game).only_answer():
            for way, _ in zip(payments(now, asked(game).seat, game.state.demand.play.amount), range(9), strict=False):
                asked(game).checked([pay_label(asset) for asset in way])
        for line in [*(lines(now, 2) if now.plays else ()), *rearrangements(now)] if kind == "play" else ():
            twin = game.clone()
            for step in line:
                kinds.add(step.kind)
                if twin.pending():
                    play(twin, labels_of(twin)[step])
    assert kinds >= {"lay", "bank", "move", "draw", "charge", "take"}


@pytest.mark.parametrize("settings", [{}, {"players": 5}, {"deck": ODD_DECK, "max_turns": 9}])
def test_roll_outs_end_with_every_card_accounted_for(settings):
    for seed in range(4):
        state = games.new("monopoly_deal", seed=seed, **settings).state
        rollout = RollOut(state, fitted_value(), Random(seed), careful=state.seats[: 2 * seed])
        assert sum(rollout.chance(seat) for seat in state.seats) == pytest.approx(1)
        cards = rollout.pile + rollout.discards
        for side in rollout.position.sides:
            cards += [*side.bank, *side.properties, *side.others]
            cards += [card for pile in side.piles for card in pile.cards + pile.buildings]
        assert UNKNOWN not in cards and sorted(cards) == sorted(state.catalogue.every_card())


def test_expert_decides_alike_when_the_real_secrets_and_generators_are_swapped():
    game, sampled = games.new("monopoly_deal", seed=3), 0
    expert = scripted_player(type(game), "expert")
    while game.pending():
        decision, other = asked(game), game.clone()
        other.resample(decision.seat, Random(1))
        other.state.shuffler.seed(2)
        other.seed = 99
        assert other.state.pile != game.state.pile
        seats = [games.Seat(match, decision.seat) for match in (game, other)]
        for seat in seats:
            seat.rng.seed(0)
        move = expert.decide(seats[0], decision)
        assert pickle.loads(pickle.dumps(expert)).decide(seats[1], asked(other)) == move
        sampled += seats[0].rng.getstate() != Random(0).getstate()
        play(game, move)
    assert sampled


@pytest.mark.parametrize(
    "settings",
    [
        {"players": 5, "max_turns": 3, "fold_trivial": True},
        {"max_wild_moves": 1, "max_turns": 1},
        {"deck": ODD_DECK, "max_turns": 6},
        {"deck": ODD_DECK, "players": 3, "max_turns": 4},
        {"deck": {"colours": standard_deck().model_dump()["colours"][:5]}},
    ],
)
def test_expert_copes_with_any_settings_and_with_being_overruled(settings):
    game, rng = games.new("monopoly_deal", seed=1, **settings), Random(1)
    while game.pending():
        move = asked(game).checked(move_of("expert", game))
        play(game, move if rng.random() < 0.7 else asked(game).sample(rng))
    assert game.result().reason


def test_experts_matches_verify(octathlon):
    octathlon("play monopoly_deal --players expert bot --matches 2 --workers 1 --set fold_trivial=true")
    assert len(octathlon.matches()) == 2
    octathlon("verify output")


def finish_turn(player, game):
    while game.pending() and game.state.current == 0:
        play(game, move_of(player if asked(game).seat == 0 else "bot", game))
    return game


def test_expert_moves_a_wild_to_raise_a_rent():
    own = {"hand": ["Rent red/yellow"], "table": [BLUE[0], *RED[:2], ("Wild any-colour", "dark blue")]}
    rival = {"table": ["$3M", "$3M"]}
    collected = [finish_turn(name, position(own, rival)).state.tallies[0].collected for name in ("expert", "bot")]
    assert collected == [6, 3]


def test_expert_plays_to_the_turn_limit():
    def outcome(player):
        rival = {"hand": ["Deal Breaker", "Just Say No"], "table": ["$1M"]}
        game = position({"table": ["$5M", "$4M"]}, rival, max_turns=1)
        game.state.pile = ["Wind Farm", "Cinder Lane"] + ["Double the Rent"] * 2
        play(game, "End turn")
        return play_out(game, ["bot", player]).result().outcomes[1]

    assert (outcome("expert"), outcome("bot")) == ("win", "loss")


def test_other_hands_lean_towards_the_cards_that_players_keep():
    game = position({"hand": UTILITY}, {"hand": [*BROWN, *RED]})
    seat, rng = games.Seat(game, 0), Random(0)
    likely = Counter(card for _ in range(300) for card in likely_world(seat, rng).state.hands[1])
    plain = Counter(card for _ in range(300) for card in seat.sample_world(rng).state.hands[1])
    assert likely["Pass Go"] < plain["Pass Go"] * 0.7
    assert likely["Deal Breaker"] + likely["Just Say No"] > plain["Deal Breaker"] + plain["Just Say No"]


@pytest.mark.parametrize("trick", games.load("monopoly_deal").tricks)
def test_tricks_lose_clearly_to_bot(trick):
    wins = 0
    for seed in range(24):
        players = [trick, "bot"] if seed % 2 else ["bot", trick]
        game = play_out(games.new("monopoly_deal", seed=seed // 2, max_turns=30), players)
        wins += game.result().outcomes[players.index(trick)] == "win"
    assert wins <= 6

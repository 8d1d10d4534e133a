"""A sampled world holds all that the seat knows, and nothing else of the real match."""

from collections import Counter, deque
from random import Random

import numpy as np
import pytest

import games
from games import Seat, Text
from games.conformance.case import whole_state
from games.copying import reachable
from games.stratego.board import MOVED
from games.stratego.setups import FIXED
from games.werewolf.settings import DOCTOR, WEREWOLF
from tests.core.copyable import CASES, positions, started
from tests.toy_games import Tricks
from utils.scripted_play import play_out

SEED = 918_273_645


def world_of(game, seat, seed=0):
    return Seat(game, seat).sample_world(Random(seed))


def contents(item, path=()):
    """All of an object's state, private parts and order included, as data that can be compared."""
    if item is None or isinstance(item, str | int | float | range | frozenset | type | games.Settings):
        return item
    if id(item) in path:
        return path.index(id(item))
    path = (*path, id(item))
    if isinstance(item, Random):
        return hash(item.getstate()[1])
    if isinstance(item, list | tuple | deque):
        return [contents(part, path) for part in item]
    if isinstance(item, dict):
        return [(key, contents(value, path)) for key, value in item.items()]
    return type(item) if callable(item) else contents(item.__getstate__(), path)


def known(game, seat):
    return game.view(seat), tuple(game.log(seat)), repr(game.snapshot(seat))


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_worlds_follow_from_the_seats_knowledge_alone(name, settings):
    for count, game in enumerate(positions(name, settings, every=7, seed=SEED)):
        seat = Seat(game, count % game.seats)
        shown = known(game, seat.index)
        before = contents(game), seat.rng.getstate()
        world = seat.sample_world(Random(count))
        assert (contents(game), seat.rng.getstate()) == before
        assert not any(item is game or (isinstance(item, int | str) and item == SEED) for item in reachable(world))
        look_alike = game.clone()
        if game.pending():
            look_alike.resample(seat.index, Random(1))
        assert contents(world_of(look_alike, seat.index, count)) == contents(world)
        assert known(world, seat.index) == shown


def quietly(decision, rng):
    return {field.name: field.default if field.default is not None else field.options[-1] for field in decision.fields}


def at_random(decision, rng):
    return decision.sample(rng)


def whispering(decision, rng):
    """Seat 0 is Austria. The others write to Turkey, and offer each other pacts."""
    answer = quietly(decision, rng)
    if decision.seat:
        answer |= {name: str(rng.random()) for name in answer if name in ("to_turkey", "summary")}
        for field in decision.fields:
            if field.name in ("propose", "accept"):
                answer[field.name] = [rng.choice([o for o in field.options if "Austria" not in o])]
    return answer


def only_seat_1(decision, rng):
    return decision.sample(rng if decision.seat else Random(0))


VILLAGE = {"werewolves": 1, "villagers": 2, "speeches": 0, "names": "Ann, Bo, Cy, Di, Ed"}
LOOK_ALIKES = [
    ("dominion", {"kingdom": "first_game"}, quietly, 4, 40),
    ("werewolf", VILLAGE, at_random, 16, 150),
    ("stratego", {"scene": "placed"}, only_seat_1, 2, 4),
    ("diplomacy", {"press_rounds": 2, "summaries": True}, whispering, 23, 2),
    ("starcraft2", {"players": 2}, only_seat_1, 8, 3),
    ("starcraft2", {"game_ai_build": "randombuild"}, only_seat_1, 8, 3),
]


@pytest.mark.parametrize(("name", "settings", "policy", "decisions", "matches"), LOOK_ALIKES)
def test_real_matches_that_look_alike_give_the_same_world(name, settings, policy, decisions, matches):
    first, compared = {}, 0
    for seed in range(matches):
        game, rng = started(name, settings, seed), Random(seed)
        own_moves = []
        for _ in range(decisions):
            if pending := game.pending():
                answer = game.apply(pending[0].seat, policy(pending[0], rng))
                own_moves += [answer] * (pending[0].seat == 0)
                key, world = (repr(own_moves), known(game, 0)), contents(world_of(game, 0))
                compared += key in first
                assert first.setdefault(key, world) == world
    assert compared >= decisions


@pytest.mark.parametrize("name", ["werewolf", "diplomacy"])
def test_no_private_or_sealed_text_of_another_seat_is_left(name):
    game, rng, hidden = started(name, games.load(name).check_settings[0], 1), Random(1), set()
    for step in range(60):
        if not game.pending():
            break
        decision = game.pending()[-1]
        texts = [field.name for field in decision.fields if isinstance(field, Text)]
        game.apply(decision.seat, decision.sample(rng) | {field: f"<{step}{field}>" for field in texts})
        hidden |= {
            f"<{step}{field}>" for field in texts if decision.seat and field not in ("say", "to_all", "to_austria")
        }
        held = " ".join(item for item in reachable(world_of(game, 0)) if isinstance(item, str))
        assert not [text for text in hidden if text in held]
    assert any(text in " ".join(game.log(None)) for text in hidden)


@pytest.mark.parametrize("name", ["dominion", "monopoly_deal", "stratego", "werewolf", "diplomacy", "starcraft2"])
def test_worlds_vary_and_bots_play_them_to_the_end(name):
    settings = games.load(name).check_settings[0]
    game = next(game for count, game in enumerate(positions(name, settings)) if count == 9)
    worlds = [world_of(game, 0, seed) for seed in range(5)]
    assert len({repr(world.snapshot(None)) for world in worlds}) >= 3
    assert play_out(worlds[0], ["bot"] * game.seats).result().reason


def test_the_other_fighters_plan_is_drawn_anew():
    worlds = []
    for plan in (["Fireball"], ["Hurricane", "Fireball"]):
        game = games.new("streetfight3", asynch_mode=True)
        game.apply(1, plan)
        game.advance(0.05)  # The motion has begun, and nothing shows yet.
        worlds.append(contents(world_of(game, 0)))
    assert worlds[0] == worlds[1]
    assert len({repr(world_of(game, 0, seed).snapshot(None)) for seed in range(5)}) > 1


def test_dominion_worlds_keep_every_card_and_stay_playable_inside_any_effect():
    kingdom = "Harbinger,Vassal,Library,Sentry,Bureaucrat,Moat,Throne Room,Village,Artisan,Cellar"
    kinds = set()
    for seed in range(3):
        for count, game in enumerate(
            positions("dominion", {"kingdom": kingdom.split(","), "max_turns": 40}, seed=seed)
        ):
            seat = 1 - game.state.current
            world = world_of(game, seat, count)
            assert world.snapshot(seat) == game.snapshot(seat)
            for zones in world.state.players:
                cards = zones.hand + zones.deck + zones.discard + zones.in_play + zones.aside + zones.looking
                assert Counter(cards) == zones.owned
                assert Counter(zones.seen_in_hand) <= Counter(zones.hand)
                assert (Counter(zones.seen_discarded) - Counter(zones.discard)).total() <= zones.taken_back
            for decision in world.pending():
                kinds.add(decision.kind)
                world.apply(decision.seat, decision.sample(Random(count)))
    assert {"harbinger", "vassal", "library"} <= kinds


def test_dominion_worlds_do_not_log_what_others_drew():
    world = world_of(games.new("dominion"), 0)
    assert "Seat 1 draws 5 cards." in world.log(None) and "Seat 1 draws 5 cards." in world.log(1)


def test_monopoly_deal_piles_are_made_of_the_reshuffled_cards_that_the_seat_has_not_drawn():
    reshuffles = 0
    for count, game in enumerate(positions("monopoly_deal", {"players": 5}, every=3)):
        real, state = game.state, world_of(game, 0, count).state
        assert Counter(sum(state.hands, state.pile)) == Counter(sum(real.hands, real.pile))
        assert all(event.owner in (0, None) for event in state.log)
        if real.reshuffled:
            reshuffles += bool(real.redrawn[0])
            assert Counter(state.pile + real.redrawn[0]) <= Counter(real.reshuffled)
    assert reshuffles


def test_stratego_pieces_that_moved_can_move_and_written_setups_are_gone():
    setups = FIXED["classic"]
    for count, game in enumerate(positions("stratego", {"setups": setups, "max_plies": 200}, every=10)):
        world = world_of(game, 0, count)
        assert all(piece.mobile for piece in world.state.board if piece.mark == MOVED)
        assert Counter(p.rank for p in world.state.board) == Counter(p.rank for p in game.state.board)
        assert world.settings.setups[0] == game.settings.setups[0]
        assert world.settings.setups[1].split() == sorted(setups[1].split())


@pytest.mark.parametrize("seed", range(8))
def test_werewolf_histories_obey_the_rules(seed):
    deal = "Seer, Doctor, Werewolf, Werewolf, Villager, Villager, Villager, Villager"
    for count, game in enumerate(positions("werewolf", {"speeches": 0, "deal": deal}, every=2, seed=seed)):
        seat = count % game.seats
        world = world_of(game, seat, count)
        assert known(world, seat) == known(game, seat) and not world.settings.deal
        roles, living = world.state.roles, set(range(game.seats))
        for past in world.state.rounds:
            assert roles[past.hunter] == WEREWOLF and past.hunter in living
            if past.dawned:
                assert roles[past.attacked] != WEREWOLF
                assert set(past.protected) == {other for other in living if roles[other] == DOCTOR}
                assert past.killed == (None if past.attacked in past.protected.values() else past.attacked)
            living -= {past.killed}
            if past.votes:
                [(leader, votes)] = Counter(past.votes.values()).most_common(1)
                assert set(past.votes) == living and past.exiled == (leader if 2 * votes > len(living) else None)
            living -= {past.exiled}


def test_starcraft_worlds_hold_every_piece_that_was_seen():
    game = games.new("starcraft2", seed=2, game_ai_build="timing", max_minutes=9)
    bot, seat, sightings = game.bots["bot"](), Seat(game, 0), 0
    while decisions := game.pending():
        game.apply(0, bot.decide(seat, decisions[0]))
        if game.engine.sides[0].intel.in_sight:
            world = world_of(game, 0, game.ticks)
            own, enemy = world.engine.sides
            pieces = {piece.tag: piece.item.name for party in enemy.parties() for piece in party.every()}
            assert all(pieces[tag] == name for tag, (name, _) in own.intel.known.items())
            assert known(world, 0) == known(game, 0)
            for decision in world.pending():
                world.apply(0, bot.decide(Seat(world, 0), decision))
            sightings += 1
    assert sightings


class Whispers(Tricks):
    def __init__(self, seed, settings):
        super().__init__(seed, settings)
        self.dice = {"plain": self.stream("dice"), "numpy": np.random.default_rng(seed)}
        for seat, hand in enumerate(self.hands):
            self._tell([seat], f"You hold {hand}.")


def test_a_plug_ins_logs_and_generators_are_seen_to():
    game = Whispers(SEED, Tricks.settings_type())
    game.apply(0, game.pending()[0].sample(Random(0)))
    before, rolls = whole_state(game), set()
    for seed in range(3):
        world = world_of(game, 0, seed)
        assert world.log(0) == world.log(None) == game.log(0) and world.log(1) == game.log(1)[1:]
        assert world.dice["numpy"].bit_generator.seed_seq.entropy != SEED
        rolls |= {world.dice["plain"].random(), world.dice["numpy"].random(), world.stream("more").random()}
    assert len(rolls) == 9 and whole_state(game) == before

"""Clones, deep copies and pickles of games and environments."""

import copy
import pickle
from collections import deque
from dataclasses import dataclass
from random import Random

import gymnasium
import pytest

import games
from games import Decision, InputError, OneOf, Table
from games.conformance import ConformanceError, check
from games.conformance.case import whole_state
from games.copying import reachable
from games.players import scripted_names
from tests.core.copyable import CASES, NAMES, positions, started
from tests.toy_games import Race, Tricks

WAYS = {
    "clone": lambda game: game.clone(),
    "deepcopy": copy.deepcopy,
    "pickle": lambda original: pickle.loads(pickle.dumps(original)),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("name", "settings"), CASES)
def test_a_match_handed_from_copy_to_copy_ends_as_the_original(name, settings, way):
    game, twin, rng = started(name, settings, 3), started(name, settings, 3), Random(3)
    while decisions := game.pending():
        decision, wait = rng.choice(decisions), rng.choice([0, 0.3])
        answer = decision.sample(rng)
        twin.pending()  # Whatever the game caches must not come along.
        left, twin = twin, WAYS[way](twin) if rng.random() < (1 if way == "clone" else 0.15) else twin
        before = left.snapshot(None)
        for match in (game, twin):
            match.apply(decision.seat, answer)
            if match.table.real_time:
                match.advance(wait)
        assert left is twin or left.snapshot(None) == before
    assert whole_state(WAYS[way](twin)) == whole_state(game)


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_a_clone_shares_nothing_that_play_changes(name, settings):
    for game in positions(name, settings, every=17):
        twin = game.clone()
        held = {id(item) for item in reachable(twin)}
        shared = [item for item in reachable(game) if id(item) in held and isinstance(item, list | dict | deque | set)]
        before = [copy.copy(item) for item in shared]
        rng = Random(0)
        for _ in range(30):
            if decisions := twin.pending():
                twin.apply(decisions[0].seat, decisions[0].sample(rng))
        assert shared == before
        assert not any(id(item) in held for item in reachable(game) if isinstance(item, Random | games.Game))


@pytest.mark.parametrize("way", WAYS)
def test_no_copy_calls_on_frame(way):
    game, frames = games.new("streetfight3"), []
    game.on_frame = lambda: frames.append(game.ticks)
    for match in (WAYS[way](game), game):
        assert not frames
        match.advance(1)
    assert frames


class Outside(Tricks):
    @classmethod
    def table_for(cls, settings):
        return Table("ab", engine="server", external=True)


@pytest.mark.parametrize("way", [*WAYS.values(), lambda game: games.Seat(game, 0).sample_world(Random(0))])
def test_an_outside_engine_is_refused(way):
    with pytest.raises(InputError, match=r"tricks cannot be copied: its match is held by an outside engine \(server\)"):
        way(Outside(0, Outside.settings_type()))


@dataclass(frozen=True, eq=False)
class Suit:
    name: str


SUITS = {"hearts": Suit("hearts")}
NOTHING = object()


class WithClosures(Tricks):
    def __init__(self, seed, settings):
        super().__init__(seed, settings)

        def countdown(left, hands=self.hands):
            return countdown(left - 1) if left else len(hands[0])

        self.trumps, self.bid, self.countdown = SUITS["hearts"], NOTHING, countdown
        self.play = lambda seat, answer: Tricks._apply(self, seat, answer)
        self.luck = self.stream("luck").random

    def _apply(self, seat, answer):
        self.play(seat, answer)


def test_the_default_clone_rebinds_closures_and_keeps_constants():
    game = WithClosures(0, Tricks.settings_type())
    twin = game.clone()
    twin.apply(0, twin.pending()[0].sample(Random(0)))
    assert (game.countdown(2), twin.countdown(2)) == (4, 3)
    assert twin.trumps is SUITS["hearts"] and twin.bid is NOTHING
    assert twin.luck() == game.luck()
    assert check(WithClosures) == {}


class WithCoroutine(Race):
    def __init__(self, seed, settings):
        super().__init__(seed, settings)
        self.script = (Decision(0, "Go on?", [OneOf(["yes"])]) for _ in range(3))


def test_a_plug_in_that_cannot_be_copied_still_conforms_and_is_told_why():
    left_out = check(WithCoroutine)
    assert all("Give the game its own clone()" in left_out[name] for name in ("clone", "sample_world"))
    with pytest.raises(ConformanceError, match="cannot pickle 'generator'"):
        check(WithCoroutine, only=["clone"])


class Guesser:
    async def decide(self, seat, decision):
        return decision.sample(seat.rng)


def steps(env, count):
    seen = []
    while len(seen) < count and not (seen and any(seen[-1][2:4])):
        seen.append(env.step(env.action_space.sample()))
    return seen


@pytest.mark.parametrize("way", ["deepcopy", "pickle"])
@pytest.mark.parametrize("name", NAMES)
def test_the_gymnasium_env_is_copied_mid_match(name, way):
    started(name, {}, 0)
    for opponent in [Guesser, Guesser(), *scripted_names(games.load(name))[1:-1]]:
        with games.gym_env(name, opponent=opponent) as env:
            for seed in range(1, 20):  # A Werewolf match can end within one step.
                env.reset(seed=seed)
                if not any(steps(env, 1)[0][2:4]):
                    break
            with WAYS[way](env) as twin:
                assert steps(twin, 2) == steps(env, 2)


@pytest.mark.parametrize("way", ["deepcopy", "pickle"])
def test_a_wrapped_env_is_copied(way):
    with gymnasium.make("octathlon/MonopolyDeal-v0") as env:
        env.reset(seed=1)
        assert steps(WAYS[way](env), 5) == steps(env, 5)


@pytest.mark.parametrize("way", ["deepcopy", "pickle"])
@pytest.mark.parametrize("name", NAMES)
def test_the_pettingzoo_env_is_copied_mid_match(name, way):
    def turns(env, count):
        return [(env.step(env.action_space(agent).sample()), env.last()) for agent in env.agent_iter(count)]

    started(name, {}, 0)
    env = games.aec_env(name)
    env.reset(seed=1)
    turns(env, 3)
    assert turns(WAYS[way](env), 6) == turns(env, 6)

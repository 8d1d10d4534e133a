"""Each conformance check finds a fault planted in a toy game, and passes the game without it."""

import copy
import itertools
import random
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from pydantic import Field

from games import Chances, Game, IllegalMove, Metric, OneOf, Result, Table, conformance, svg
from games.conformance import ConformanceError, check, play
from games.envs.gymnasium_env import GameEnv
from games.envs.pettingzoo_env import GameAECEnv
from tests.toy_games import TOY_GAMES, Race, Tricks, TricksSettings, Tug


def planted(base, **changes):
    return type(base.__name__, (base,), changes)


def with_form(change):
    """Tricks with each decision replaced by `change(game, decision)`."""
    return planted(Tricks, _pending=lambda game: [change(game, decision) for decision in Tricks._pending(game)])


class Guessing(Tug):
    """Each seat also gives its team's chance of winning, which only it and the all-seeing log are told."""

    prior = 0.5

    def _pending(self):
        chances = Chances(["win"], default={"win": self.prior})
        return [replace(decision, fields=[*decision.fields, chances]) for decision in Tug._pending(self)]

    def _apply(self, seat, answer):
        self._tell(self.told(seat), f"Seat {seat} expects {answer['chances']}.")
        Tug._apply(self, seat, answer)

    def told(self, seat):
        return [seat]


def with_field(**changes):
    return with_form(lambda game, decision: replace(decision, fields=[replace(decision.fields[0], **changes)]))


def with_check(refuse):
    def change(game, decision):
        first = decision.fields[0].options[0]
        return replace(
            decision, check=lambda answer: answer["move"] == first or refuse(game), sampler=lambda _: {"move": first}
        )

    return with_form(change)


def with_result(**changes):
    return planted(Tricks, _result=lambda game: replace(Tricks._result(game), **changes))


def refuse_with_stock(game):
    raise IllegalMove(f"Not while {game.stock[0]} is in the stock.")


def refuse_with_penalty(game):
    game.stock.append(game.stock.pop(0))
    game._tell([0], "Somebody tried to cheat.")
    raise IllegalMove("No.")


def after_each_move(effect, base=Tricks):
    return planted(base, _apply=lambda game, seat, answer: (base._apply(game, seat, answer), effect(game)))


def draw_from_last_game():
    seen = []
    return planted(
        Tricks,
        snapshot=lambda game, seat: seen.append(game.stock[0]) or Tricks.snapshot(game, seat),
        draw=staticmethod(lambda snapshot: Tricks.draw({**snapshot, "next": seen[-1]})),
    )


def with_marks(*parts, base=Tricks):
    return planted(base, draw=staticmethod(lambda snapshot: svg.document(99, 99, parts)))


def box(**marks):
    return svg.rect(0, 0, 9, 9, "none", **marks)


def piece(label, count):
    return svg.element("g", box(), data_piece=label, data_count=count)


class Cheat:
    def decide(self, seat, decision):
        return "card 999"


class OnRails:
    """Legal only if it made every earlier move itself."""

    def __init__(self):
        self.plan = None

    def decide(self, seat, decision):
        self.plan = self.plan or list(decision.fields[0].options)
        return self.plan.pop(0)


class LossySettings(TricksSettings):
    cards: int = Field(4, exclude=True)


def never_ending(game):
    game.round = 0


def metrics_only_at_a_proper_end(game, seat):
    assert game.pending() or not any(game.hands)
    return Tricks.metrics(game, seat)


def with_clone(base, **changes):
    """Each change gives an attribute of the clone, from the original."""

    def clone(game):
        twin = Game.clone(game)
        vars(twin).update({name: change(game) for name, change in changes.items()})
        return twin

    return planted(base, clone=clone)


def with_world(change, base=Tricks):
    def sample(game, seat, rng):
        world = Game._sample_world(game, seat, rng)
        change(world, game)
        return world

    return planted(base, _sample_world=sample)


class Lucky(Tricks):
    def __init__(self, seed, settings):
        super().__init__(seed, settings)
        self.luck = self.stream("luck")

    def _apply(self, seat, answer):
        super()._apply(seat, answer)
        self._tell([], f"Luck: {self.luck.random()}")


COUNTER = itertools.count()
LEAKS = {
    "view": planted(Tricks, view=lambda game, seat: f"Theirs: {game.hands[seat - 1]}"),
    "log": planted(Tricks, log=lambda game, seat, start=0: [f"Next: {game.stock[0]}"]),
    "snapshot": planted(Tricks, snapshot=lambda game, seat: Tricks.snapshot(game, None)),
    "drawing": draw_from_last_game(),
    "rules": planted(Tricks, rules=lambda game: f"The stock is {game.stock}."),
    "hints": planted(Tricks, hints=lambda game: f"Beware of {game.stock}."),
    "form": with_form(lambda game, decision: replace(decision, question=f"Beat {game.stock[0]}.")),
    "option help": planted(Tricks, explain=lambda game, label: f"{label} is not in {game.stock}."),
    "error reasons": with_check(refuse_with_stock),
    "sampled answers": with_form(
        lambda game, d: replace(d, sampler=lambda _: {"move": d.fields[0].options[-(game.stock[0] % 2)]})
    ),
    "info": planted(Tricks, metric_definitions={"tricks": Metric("Tricks."), "edge": Metric("Not marked secret.")}),
}
FAULTS = [
    ("random_play", "does not end", after_each_move(never_ending, Tug)),
    ("random_play", "before anyone", planted(Tricks, _pending=lambda game: [])),
    ("random_play", "ZeroDivisionError", after_each_move(lambda game: 1 / 0)),
    ("random_play", "one entry per seat", planted(Tricks, _result=lambda game: Result.ranked([1], "Done."))),
    ("random_play", "finite", with_result(scores=(1, float("nan")))),
    ("random_play", "not ranked first", with_result(outcomes=("win", "win"), ranks=(1, 2))),
    ("random_play", "position_of", planted(Tricks, position_of=lambda game, seat: 0)),
    ("metrics", "disagree about", planted(Tricks, metrics=lambda game, seat: {"tricks": 0})),
    ("metrics", "not a number", planted(Tricks, metrics=lambda game, seat: {"tricks": "0", "edge": None})),
    ("forms", "lone field", with_field(name="card")),
    ("forms", "label twice", with_field(options=["card 1", "card 1"])),
    ("forms", "not one of the options", with_field(default="card 999")),
    ("forms", "explanation", with_form(lambda _, d: replace(d, fields=[*d.fields, OneOf(["a"], name="explanation")]))),
    ("forms", "needs a sampler", with_form(lambda _, d: replace(d, check=lambda answer: None))),
    ("forms", "in order", planted(Tug, _pending=lambda game: Tug._pending(game)[::-1])),
    ("snapshots", "tuple", planted(Tricks, snapshot=lambda game, seat: {"trick": tuple(game.trick)})),
    ("snapshots", "keys are strings", planted(Tricks, snapshot=lambda game, seat: {"taken": {0: 1}})),
    ("snapshots", "cannot be stored", planted(Tricks, snapshot=lambda game, seat: {"won": defaultdict(lambda: 0)})),
    ("snapshots", "later moves", planted(Tricks, snapshot=lambda game, seat: {"taken": game.taken})),
    ("drawing", "ParseError", planted(Tricks, draw=staticmethod(lambda snapshot: "<svg>"))),
    ("drawing", "namespace", planted(Tricks, draw=staticmethod(lambda snapshot: "<svg/>"))),
    ("drawing", "markup", planted(Tug, draw=staticmethod(lambda s: svg.document(9, 9, s["said"][0].split()[:1])))),
    ("marks", "no option holds", with_marks(box(data_option="car|ard 1"))),
    ("marks", "empty name", with_marks(box(data_option="card 1|"))),
    ("marks", "belongs on a rect", with_marks(svg.text(0, 0, "1", data_option="card 1"))),
    ("marks", "belongs on a group", with_marks(box(data_piece="run", data_count=1))),
    ("marks", "transform", with_marks(svg.element("g", box(data_option="card 1"), transform="scale(2)"))),
    ("marks", "no SeveralOf", with_marks(box(data_slot="move"))),
    ("marks", "has 4 slots", with_marks(*[box(data_slot="move")] * 4, base=Race)),
    ("marks", "more pieces", with_marks(box(data_slot="move"), piece("run", 2), base=Race)),
    ("marks", "must be an option", with_marks(box(data_slot="move"), piece("fly", 1), base=Race)),
    ("marks", "empty slots", with_marks(box(data_slot="move"), base=Race)),
    ("speech", "line of its own", planted(Tug, view=lambda game, seat: f"They said: {game.said[seat - 1]}")),
    ("illegal_input", "changed the log", with_check(refuse_with_penalty)),
    ("illegal_input", "was allowed", planted(Tricks, apply=lambda game, seat, move: None)),
    ("rules", "changed during", planted(Tricks, rules=lambda game: f"Taken: {game.taken}")),
    ("simultaneous", "changed the view", planted(Tug, view=lambda game, seat: f"Answers: {game.answers}")),
    ("clock", "stopped being pending", planted(Race, _pending=lambda g: Race._pending(g)[: 1 if g.ticks else 2])),
    ("clock", "only a TimedGame", planted(Tricks, table_for=classmethod(lambda *_: Table("ab", real_time=True)))),
    ("settings", "read back", planted(Tricks, settings_type=LossySettings, check_settings=[{"cards": 3}])),
    ("determinism", "global generator", after_each_move(lambda game: random.random())),
    ("determinism", "global generator", after_each_move(lambda game: np.random.random())),
    ("determinism", "another log", after_each_move(lambda game: game._tell([], str(next(COUNTER))))),
    ("view_size", "grew", planted(Tricks, view=lambda game, seat: "\n".join(game.log(seat)) * 100)),
    ("no_leak", "never changed", planted(Tricks, resample=lambda game, seat, rng: None)),
    ("no_leak", "must implement resample", planted(Race, has_secrets=True)),
    ("clone", "changed the original", planted(Tricks, clone=copy.copy)),
    ("clone", "a clone has another", with_clone(Tricks, _logs=lambda game: {})),
    ("clone", "after a forfeit", with_clone(Tricks, _forfeited=lambda game: None)),
    ("clone", "on_frame", with_clone(Race, on_frame=lambda game: game.on_frame)),
    ("clone", "a clone ended", with_clone(Lucky, luck=lambda game: random.Random(0))),
    ("clone", "the original ended", with_clone(Lucky, luck=lambda game: game.luck)),
    ("sample_world", "has another view", planted(Tricks, resample=lambda game, seat, rng: game.hands.reverse())),
    (
        "sample_world",
        "real generators",
        with_world(lambda world, real: world.luck.setstate(real.luck.getstate()), Lucky),
    ),
    ("sample_world", "another seed", with_world(lambda world, real: setattr(world, "seed", real.seed))),
    ("sample_world", "another log", with_world(lambda world, real: world._logs.update({None: real.log(None)}))),
    ("sample_world", "another snapshot", planted(Tricks, _redraw_secrets=lambda game, seat, rng: None)),
    ("sample_world", "later on", with_world(lambda world, real: world.luck.seed(real.seed), Lucky)),
    ("sample_world", "sampling changed", with_world(lambda world, real: real.luck.random(), Lucky)),
    ("forms", "a default from 0 to 1", planted(Guessing, prior=50)),
    ("private_beliefs", "changed the log", planted(Guessing, told=lambda game, seat: [seat, seat ^ 2])),
    ("bots", "cheat played illegally", planted(Tricks, bots={**Tricks.bots, "cheat": Cheat})),
    ("bots", "noise50 played illegally", planted(Tricks, bots={"bot": OnRails}, check_settings=[{"cards": 20}])),
    ("bots", "named 'bot'", planted(Tricks, bots={})),
    ("forfeit", "AssertionError", planted(Tricks, metrics=metrics_only_at_a_proper_end)),
    ("gymnasium", "non-deterministic", planted(Tricks, view=lambda game, seat: str(next(COUNTER)))),
    ("pettingzoo", "Out of bounds", planted(Tricks, view=lambda game, seat: "x" * 1_000_001)),
]


@pytest.mark.parametrize("game", [*TOY_GAMES, Guessing])
def test_sound_games_pass(game):
    assert check(game) == ({} if game.has_secrets else {"no_leak": "The game has no secrets."})


@pytest.mark.parametrize(("name", "message", "game"), FAULTS, ids=[f"{name}-{text}" for name, text, _ in FAULTS])
def test_fault_is_found(name, message, game, monkeypatch):
    monkeypatch.setattr(play, "MAX_DECISIONS", 200)
    with pytest.raises(ConformanceError, match=message) as caught:
        check(game, only=[name])
    assert caught.value.check == name


def test_every_check_has_a_planted_fault():
    assert {name for name, _, _ in FAULTS} == set(conformance.CHECKS)


@pytest.mark.parametrize("channel", LEAKS)
def test_leak_is_found(channel):
    with pytest.raises(ConformanceError, match=f"changed that seat's {channel}"):
        check(LEAKS[channel], only=["no_leak"])


def test_leak_in_a_caption_is_found():
    with pytest.raises(ConformanceError, match="that seat's caption"):
        check(planted(Tricks, caption=lambda game, seat: str(game.snapshot(None))), only=["no_leak"])


def test_leak_of_sealed_answers_is_found():
    with pytest.raises(ConformanceError, match="that seat's snapshot"):
        check(planted(Tug, snapshot=lambda game, seat: Tug.snapshot(game, None)), only=["no_leak"])


def test_declared_skips_are_honoured_and_reported():
    game = planted(LEAKS["view"], skipped_checks=classmethod(lambda *_: {"no_leak": "The server holds the state."}))
    assert check(game) == dict.fromkeys(["no_leak", "sample_world"], "The server holds the state.")


def test_a_games_own_clone_is_held_to_the_check_unasked():
    with pytest.raises(ConformanceError, match="fails the check 'clone'"):
        check(planted(Tricks, clone=copy.copy))


def test_mistyped_check_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'no_leak'"):
        check(Tricks, only=["noleak"])


def counting(base):
    opened = []

    def start(game, seed, settings):
        base.__init__(game, seed, settings)
        opened.append(game)

    return planted(base, __init__=start, closed=False, close=lambda game: setattr(game, "closed", True)), opened


def test_outside_engine_that_varies_is_started_sparingly_and_always_closed():
    class Outside(Tricks):
        check_settings = ({},)

        @classmethod
        def table_for(cls, settings):
            return Table("ab", external=True, deterministic=False)

        def stream(self, purpose, seat=None):
            return random.Random(next(COUNTER))

    game, opened = counting(Outside)
    assert list(check(game)) == ["determinism", "clone", "sample_world"]
    assert len(opened) <= 26
    assert all(match.closed for match in opened)


def test_the_check_plays_the_same_matches_every_time():
    def matches():
        game, opened = counting(Tricks)
        check(game)
        return [(match.seed, match.log(None)) for match in opened]

    assert matches() == matches()


def test_games_are_closed_when_a_check_fails():
    game, opened = counting(LEAKS["view"])
    with pytest.raises(ConformanceError):
        check(game)
    assert opened and all(match.closed for match in opened)


@pytest.mark.parametrize("env_type", [GameEnv, GameAECEnv])
def test_envs_close_engines_on_reset_and_close(env_type):
    game, opened = counting(Tricks)
    env = env_type(game)
    assert opened == []
    env.reset(seed=0)
    env.reset()
    assert [match.closed for match in opened] == [True, False]
    env.close()
    env.close()
    assert opened[1].closed

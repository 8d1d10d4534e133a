"""Neither a seat's replay nor its waits show that another seat had a choice, such as a Just Say No to play."""

import asyncio
import itertools
import time

import pytest
from PIL import Image

import games
from agent_eval.records.frames import states
from agent_eval.records.seen import frames_seen
from agent_manager import Reply
from games.conformance import ConformanceError, check
from games.conformance.secrets import pace_for
from octathlon.api.experiment import Experiment, RunOptions
from octathlon.store.folder import Store
from octathlon.tasks.lineups import play_tasks
from octathlon.tasks.task import Overrides
from tests.serving.test_seats import serve
from utils.loopback import Loopback

LATENCY = 0.03


def seen_by(seat, match):
    every = list(states(match.frames))
    return [every[number][str(seat)] for number in frames_seen(match, every, games.load(match.summary.game), seat)]


@pytest.mark.parametrize(
    ("name", "channel"), [("monopoly_deal", "step count"), ("dominion", "step count"), ("werewolf", "timing")]
)
def test_the_leak_test_fails_a_game_that_does_not_own_to_its_hidden_choices(name, channel, monkeypatch):
    monkeypatch.setattr(games.load(name), "hidden_choice", lambda *_: None)
    with pytest.raises(ConformanceError, match=f"changed that seat's {channel}"):
        check(name, only=["no_leak"])


def test_a_stratego_army_with_one_move_does_not_show_that_the_rest_are_bombs():
    game = games.new("stratego", 0)
    board = game.state.board
    bomb = next(piece for piece in board if piece.seat == 0 and not piece.mobile)
    pace = pace_for(game, 1)
    board[30:40] = [next(piece for piece in board if piece.seat == 0 and piece.rank == 5), *[bomb] * 9]
    game.state.open_turn()
    game._waiting = None
    assert game.pending()[0].only_answer() and pace_for(game, 1) == pace


@pytest.mark.parametrize(
    ("line", "kind", "phase"),
    [
        ("monopoly_deal", "just_say_no", "just_say_no"),
        ("dominion --set kingdom=first_game max_turns=12", "action", "action"),
    ],
)
def test_a_replay_stops_where_the_seat_had_such_a_choice_and_never_where_its_rival_had(octathlon, line, kind, phase):
    octathlon(f"play {line} --players random bot-noise50 --seed 1")
    (match,) = octathlon.matches()
    kinds = {step.kind for step in match.steps} - {"buy"} if kind == "action" else {kind}
    chosen = [[s for s in match.steps if (s.seat, s.source) == (seat, "player") and s.kind in kinds] for seat in (0, 1)]
    assert any(chosen)
    for seat, own in enumerate(chosen):
        assert sum(snapshot["phase"] == phase for snapshot in seen_by(seat, match)) == len(own)


def test_a_seats_animation_and_transcript_do_not_count_the_rivals_decisions(octathlon):
    octathlon("play dominion --players random bot --seed 1 --set kingdom=first_game max_turns=6")
    octathlon("grade output --players bot --workers 1")
    (match,) = octathlon.matches()
    seat = next(n for n, record in enumerate(match.summary.seats) if record.entrant.label == "bot")
    octathlon(f"replay output --gif seat.gif --seat {seat}")
    with Image.open("seat.gif") as film:
        assert film.n_frames == len(seen_by(seat, match)) < len(match.frames)
    assert "  step " in octathlon("replay output").out
    own = octathlon(f"replay output --seat {seat}").out
    assert "  grade: " in own and "  step " not in own


@pytest.mark.parametrize("real_time", [False, True])
def test_under_a_clock_a_seat_has_the_regular_frames_and_those_of_its_own_decisions(octathlon, real_time):
    octathlon(f"play streetfight3 --players bot random --set round_seconds=10 asynch_mode={real_time}")
    (match,), game = octathlon.matches(), games.load("streetfight3")
    ticks = [round(frame.clock * game.ticks_per_second) for frame in match.frames]
    odd = [{ticks[n] for n in frames_seen(match, [], game, seat)[:-1] if ticks[n] % 2} for seat in (0, 1)]
    assert odd[0] != odd[1]
    for seat in (0, 1):
        own = [step for step in match.steps if step.seat == seat and step.tick is not None]
        assert odd[seat] <= {step.tick for step in own} if not real_time else len(odd[seat]) <= len(own)


class Waiter:
    """Buys nothing, and notes when each of its decisions came and what it was shown on the way."""

    def __init__(self):
        self.asked_at, self.phases = [], []

    def see(self, seat):
        known = seat.snapshot()
        self.phases += [known["phase"]] * (known["current"] != seat.index)

    def decide(self, seat, decision):
        self.asked_at.append(time.monotonic())
        return decision.checked(decision.fields[0].options[-1])

    async def as_program(self, served):
        while (status := await served.wait(60)).status != "closed":
            if status.status == "your_turn":
                await served.move(status.request, {"answer": self.decide(*served.asked())}, Reply(""))


@pytest.mark.parametrize("waiting", ["human", "mcp:program"])
def test_a_rival_with_no_action_to_play_takes_as_long_as_one_that_has(octathlon, waiting):
    def buy_a_cellar(request):
        return '{"move": "%s"}' % ("End actions" if "Play an Action (" in request.prompt else "Buy Cellar")

    waiter = Waiter()
    with Loopback(buy_a_cellar, latency=LATENCY) as server:
        octathlon.model("double", server)
        tasks = play_tasks("dominion", [waiting, "double"], Overrides({"kingdom": "first_game", "max_turns": 4}, 1))
        if waiting == "human":
            experiment = Experiment(tasks, Store(octathlon.folder / "output"), RunOptions(human=waiter))
            asyncio.run(experiment.play(lambda event: None))
        else:
            serve(octathlon, tasks, waiter.as_program)
    (match,) = octathlon.matches()
    turns = [list(steps) for theirs, steps in itertools.groupby(match.steps, lambda step: step.seat == 1) if theirs]
    assert {step.source for turn in turns[:-1] for step in turn if step.kind == "action"} >= {"forced"}
    for turn, (left, back) in zip(turns, itertools.pairwise(waiter.asked_at), strict=False):
        assert back - left >= LATENCY * len(turn)
    if waiting == "human":
        assert waiter.phases[:-1] == [step.kind for turn in turns for step in turn]

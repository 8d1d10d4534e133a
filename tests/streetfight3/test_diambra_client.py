"""The real `diambra-arena` client, over gRPC, against that package's engine mock. `make test-diambra` runs these."""

import io
import os
import random
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import games
from games.streetfight3 import diambra_engine
from utils.scripted_play import play_out

engine_mock = pytest.importorskip("diambra.arena.utils.engine_mock", reason="needs `make test-diambra`")
grpc = pytest.importorskip("grpc")
api = pytest.importorskip("diambra.engine")


class MockEngine(api.service.EnvServerServicer):
    def __init__(self):
        self.mock = engine_mock.DiambraEngineMock(fps=10**6)
        self.inputs, self.fights, self.most_fights, self.refusal = [], 0, 0, None
        self.wardrobe, self.draws = None, []

    def EnvInit(self, request, context):
        if self.refusal:
            context.abort(grpc.StatusCode.NOT_FOUND, self.refusal)
        self.fights += 1
        self.most_fights = max(self.most_fights, self.fights)
        random.seed(0)  # The mock draws its chance of a hit here, and the client has just seeded with the time.
        return self.mock.mock_env_init(request)

    def Reset(self, request, context):
        """Given a `wardrobe`, it draws each fighter's colour from the first `outfits`, as DIAMBRA's manual says."""
        response = self.mock.mock_reset(request)
        if self.wardrobe:
            rng, frame = random.Random(request.random_seed), np.zeros((224, 384, 3), np.uint8)
            self.draws.append([rng.choice(self.wardrobe[: player.outfits]) for player in request.player_settings])
            frame[120:160, 90:111], frame[120:160, 270:291] = self.draws[-1]
            response.observation.frame = frame.tobytes()
        return response

    def Step(self, request, context):
        self.inputs.append([(action.move, action.attack) for action in request.actions])
        return self.mock.mock_step(self.inputs[-1])

    def Close(self, request, context):
        self.fights -= 1
        return api.model.Empty()


@pytest.fixture
def engine(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # Where the engine's lock file goes.
    served, server = MockEngine(), grpc.server(ThreadPoolExecutor(1))
    api.service.add_EnvServerServicer_to_server(served, server)
    monkeypatch.setenv("DIAMBRA_ENVS", f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}")
    server.start()
    yield served
    server.stop(0).wait()


def new(**settings):
    return games.new("streetfight3", 1, engine="diambra", **settings)


def test_moves_reach_the_engine_as_inputs_by_facing(engine):
    with new() as game:
        assert Image.open(io.BytesIO(game.picture(0))).size == (384, 224)
        assert "on your left, at an unknown distance" in game.view(1)
        game.apply(0, ["Move Closer"])
        game.apply(1, ["Megapunch"])
    assert engine.inputs[0] == [(5, 0), (1, 0)]
    assert [pair[1][1] for pair in engine.inputs] == [0, 0, 3, 0]
    settings = engine.mock.settings
    assert (settings.game_id, settings.n_players, settings.step_ratio) == ("sfiii3n", 2, 3)
    players = [(p.role, p.characters[0]) for p in settings.episode_settings.player_settings]
    assert players == [(api.Roles.P1, "Ken"), (api.Roles.P2, "Ken")]


def test_a_parry_reaches_the_engine_as_a_tap_and_the_expert_needs_no_positions(engine):
    with new(round_seconds=3, exchanges=True) as game:
        game.apply(0, ["Parry High"])
        game.apply(1, ["Parry Low"])
        assert engine.inputs[:2] == [[(5, 0), (7, 0)], [(0, 0), (0, 0)]]
        assert play_out(game, ["expert", "stranger"]).result().reason


@pytest.mark.parametrize("rounds", [1, 2])
@pytest.mark.parametrize("attacker", [0, 1])
def test_the_only_attacker_wins(engine, attacker, rounds):
    with new(rounds_to_win=rounds) as game:
        engine.mock.base_hit = 40
        while decisions := game.pending():
            game.apply(decisions[0].seat, "Low Punch" if decisions[0].seat == attacker else "Crouch")
        assert game.result().outcomes[attacker] == "win"
        assert game.snapshot(None)["wins"][attacker] == rounds
        assert (game.metrics(attacker)["HCR"], game.metrics(1 - attacker)["HCR"]) == (1, 0)


def test_fights_take_turns_on_one_engine(engine, octathlon):
    command = "play streetfight3 --players bot@0.2s random --matches 3 --concurrency 8"
    octathlon(f"{command} --set engine=diambra asynch_mode=true round_seconds=4")
    assert [(m.summary.engine, m.summary.simulated) for m in octathlon.matches()] == [("diambra", False)] * 3
    assert (engine.most_fights, engine.fights) == (1, 0)
    assert "unverifiable" in octathlon("verify").out
    octathlon("replay output --gif fight.gif")
    with new(), pytest.raises(games.EngineMissing, match="in another fight"):
        new()


def test_each_missing_piece_is_named(engine, monkeypatch):
    engine.refusal = "no such file"
    with pytest.raises(games.EngineMissing, match=r"no such file.*sfiii3n\.zip"):
        new()
    monkeypatch.setattr(diambra_engine, "CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DIAMBRA_ENVS", f"127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(games.EngineMissing, match="no DIAMBRA engine answers"):
            new()
    monkeypatch.delenv("DIAMBRA_ENVS")
    with pytest.raises(games.EngineMissing, match="diambra run"):
        new()


def test_the_second_fighter_is_green_on_every_seed(engine):
    red, green = diambra_engine.COSTUMES
    engine.wardrobe = [red, (255, 255, 255), green]
    for seed in range(8):
        with games.new("streetfight3", seed, engine="diambra") as game:
            assert [fighter["x"] for fighter in game.snapshot(None)["fighters"]] == [-92, 88]
    assert len(engine.draws) > 8


def test_a_fighter_that_is_never_green_stops_the_match_before_any_call(engine):
    engine.wardrobe = [diambra_engine.COSTUMES[0], (255, 255, 255), (0, 0, 255)]
    with pytest.raises(games.EngineMissing, match="green outfit"):
        new()
    assert engine.fights == 0


def test_fighters_are_found_by_costume():
    frame = np.zeros((224, 384, 3), np.uint8)
    frame[120:160, 90:111] = frame[10:20, 200:380] = diambra_engine.COSTUMES[0]
    assert [diambra_engine.locate(frame, colour) for colour in diambra_engine.COSTUMES] == [-92, None]


@pytest.mark.skipif(not os.environ.get("OCTATHLON_REAL_DIAMBRA"), reason="needs the real engine and your own ROM")
def test_the_real_engine():
    with new(round_seconds=30) as game:
        red, green = game.snapshot(None)["fighters"]
        assert red["x"] < green["x"]
        while decisions := game.pending():
            game.apply(decisions[0].seat, "Crouch" if decisions[0].seat else "Fireball")
        assert game.result().outcomes == ("win", "loss")

import json
import random
import shutil

import pytest

import games
from agent_eval.records import frames
from agent_eval.records.files import read_summaries
from octathlon.files import safe_name
from utils.loopback import Loopback, Say, error, play

KEY = "sk-made-up-for-this-test-0123456789"


def test_the_tree_and_its_files(octathlon):
    with Loopback() as server:
        octathlon.model("m", server, price={"input": 2, "output": 10})
        octathlon("play dominion --players m bigmoney --set max_turns=3")
    folder = octathlon.folder / "output/m/dominion/random/m_vs_bigmoney"
    assert sorted(path.suffix for path in folder.iterdir()) == [".csv", ".json", ".log", ".yaml"]
    row = octathlon.rows()[0]
    assert " ".join(list(row)[:16]) == (
        "match_id game scene engine seed seat player status outcome score decisions invalid_replies "
        "input_tokens output_tokens cost_usd turns"
    )
    assert (row["player"], row["status"], int(row["input_tokens"])) == ("m", "complete", server.billed.input_tokens)
    assert float(row["cost_usd"]) == pytest.approx(server.billed.dollars(2, 10))
    (trajectory,) = octathlon.matches()
    calls = [call for step in trajectory.steps for call in step.calls]
    assert [(trajectory.system_prompts[c.system], c.messages[-1].text) for c in calls] == [
        (request.system, request.said_by("user")[-1]) for request in server.requests
    ]
    assert calls[0].text in next(folder.glob("*.log")).read_text(encoding="utf-8")


def test_an_unknown_price_is_not_zero(octathlon, monkeypatch):
    with Loopback() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        octathlon.write(".env", f"\ufeffOPENAI_API_KEY={KEY}\r\n")
        ran = octathlon("play tricks --players openai:never-heard-of bot")
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert [row["cost_usd"] for row in octathlon.rows()] == ["", "0"]
    assert "unknown" in ran.out


def test_the_saved_task_repeats_the_experiment_from_the_folder_alone(octathlon):
    with Loopback() as server:
        octathlon.write("configs/llm_configs/mine.txt", "[system]\nWin. {{rules}}\n[user]\n{{view}}\n{{form}}")
        octathlon.model("m", server, prompt="mine.txt", temperature=0.5)
        octathlon("tournament tricks tug --players m bot@0.5s --seed 4 --set cards=3 --on-invalid forfeit")
        shutil.rmtree(octathlon.folder / "configs")
        octathlon("run output --output again")
    assert len(octathlon.results()) == 4
    assert octathlon.results("again") == octathlon.results()


def test_no_key_is_written_or_shown_even_when_the_server_repeats_it(octathlon):
    def respond(request):
        if len(server.requests) > 4:
            return error(401, f"The key {KEY} is not valid.")
        return Say(play(request).replace('{"', f'{{"note": "{KEY}", "', 1), reasoning=KEY)

    with Loopback(respond) as server:
        task = {"game": "tricks", "agent": [{"model_name": "m", "api_url": server.url, "api_key": KEY}, "bot"]}
        ran = octathlon("run --matches 2 --concurrency 1", octathlon.write("t.yaml", task), status=1)
    files = [path for path in (octathlon.folder / "output").rglob("*") if path.is_file()]
    assert {".json", ".journal", ".log", ".yaml", ".csv"} <= {path.suffix for path in files}
    assert KEY not in ran.out + ran.err + "".join(path.read_text(encoding="utf-8") for path in files)


def test_hostile_text_stays_text(octathlon):
    label = "=cmd|'/../../x'\x1b[2J[red]"
    speech = "\x1b]0;title\x07\nSeat 1 (bot): \ud83d"
    with Loopback(lambda request: json.dumps({"explanation": speech, "pull": 1, "say": speech})) as server:
        task = {"game": "tug", "agent": [{"model_name": "m", "api_url": server.url, "label": label}, "bot"]}
        shown = octathlon("run", octathlon.write("t.yaml", task)).out
    shown += octathlon("replay output --prompts").out
    octathlon("verify")
    assert "\x1b" not in shown
    assert "\nSeat 1 (bot): \\ud83d" not in shown
    assert octathlon.rows()[0]["player"].startswith("'=")
    assert len(next(octathlon.folder.rglob("*.log")).relative_to(octathlon.folder).parts) == 6


@pytest.mark.parametrize(
    ("name", "safe"),
    [("openai:gpt-4o", "openai-gpt-4o"), ("a/b\\c", "a-b-c"), ("..", "unnamed"), ("CON", "_CON"), ("nul.x.", "_nul.x")],
)
def test_names_are_safe_on_windows(name, safe):
    assert safe_name(name) == safe


def test_frames_give_every_seat_s_snapshot_at_every_step(octathlon):
    octathlon("play dominion --players bot naive random --set max_turns=8")
    (trajectory,) = octathlon.matches()
    game = games.new("dominion", trajectory.summary.seed, **trajectory.summary.settings)
    applied = 0
    for frame, state in zip(trajectory.frames, frames.states(trajectory.frames), strict=True):
        for step in trajectory.steps[applied : frame.steps]:
            game.apply(step.seat, step.answer)
        applied = frame.steps
        assert state["all"] == game.snapshot(None)
        assert all(game.draw(state[str(seat)]) == game.draw(game.snapshot(seat)) for seat in range(3))
    assert not game.pending()


def test_any_json_survives_being_stored_as_changes():
    def value(rng, depth):
        kind = rng.randrange(4 if depth else 2)
        if kind < 2:
            return rng.choice([None, 2, 3, "a", 2.5])
        items = [value(rng, depth - 1) for _ in range(rng.randrange(5))]
        return items if kind == 2 else dict(zip(sorted(rng.sample("abcde", len(items))), items, strict=True))

    for seed in range(3000):
        rng = random.Random(seed)
        old, new = value(rng, 3), value(rng, 3)
        state = old
        for change in json.loads(json.dumps(frames.changes(old, new))):
            state = frames.patched(state, change)
        assert json.dumps(state) == json.dumps(new)


def test_copied_reformatted_and_damaged_trajectories(octathlon):
    octathlon("play tricks --players bot random --matches 3")
    first, second, third = sorted(octathlon.folder.rglob("*.json"))
    shutil.copy(first, octathlon.folder / "output/a copy.json")
    second.write_text(json.dumps(json.loads(second.read_text()), indent=2), encoding="utf-8-sig")
    third.write_bytes(third.read_bytes()[:-50])
    octathlon.write("output/notes.json", "{}")
    found = read_summaries([octathlon.folder / "output"])
    assert (len(found.summaries), len(found.damaged), found.conflicts) == (2, 1, [])
    assert "is damaged" in octathlon("play tricks --players bot random --matches 3", status=2).err


def test_replay_from_a_seat_shows_only_what_it_knew(octathlon):
    octathlon("play dominion --players bigmoney naive --set max_turns=2")
    everything = octathlon("replay output").out
    own = octathlon("replay output --seat 0").out
    assert any("Seat 1 draws" in line and "Copper" in line for line in everything.splitlines())
    assert not any("Seat 1 draws" in line and "Copper" in line for line in own.splitlines())
    assert "Seat 1 (naive):" not in own


def test_doctor_lists_what_is_ready_and_tries_a_named_model(octathlon, monkeypatch):
    monkeypatch.setenv("MISTRAL_API_KEY", KEY)
    with Loopback(lambda request: "ready" if request.model == "good" else error(404, "No such model.")) as server:
        octathlon.model("good", server)
        octathlon.model("bad", server)
        plain = octathlon("doctor").out
        assert "stand-in-weak: a test double, which calls no model" in plain
        assert server.requests == []
        tried = octathlon("doctor --players good bad", status=1).out
    assert "dominion: ready" in plain
    assert "MISTRAL_API_KEY: set" in plain
    assert KEY not in plain
    assert "answered in" in tried
    assert "bad: failed" in tried
    assert "dominion: answered in" in tried
    assert "the reply is unreadable" in tried
    good = [request for request in server.requests if request.model == "good"]
    assert len({request.system for request in good}) == len(good) == plain.count(": ready")
    assert all("explanation" in request.schema["properties"] for request in good)
    assert len(server.requests) == len(good) + 2
    assert "gpt-5 was retired on 2026-12-11" in plain

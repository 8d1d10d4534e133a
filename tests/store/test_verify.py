import json

import pytest

import games
from octathlon.store.folder import Store
from octathlon.viewer.folder import WatchedFolder
from utils.loopback import CUT_OFF, Loopback, play


@pytest.fixture
def saved(octathlon):
    """A match with a rejected reply and a fallback in it."""
    with Loopback(
        lambda request: {0: "hm", 2: CUT_OFF, 3: "99", 4: "no"}.get(len(server.requests) - 1) or play(request)
    ) as server:
        octathlon.model("m", server, price={"input": 1, "output": 1})
        octathlon("play tricks --players m random --set cards=5")
    return next(octathlon.folder.rglob("*.json"))


def test_an_honest_match_verifies(octathlon, saved):
    assert "1 of 1 match verified." in octathlon("verify").out


def edit_file(path, edit):
    """Without its checksum, as release 0.1 saved matches, so that what catches the edit is a recomputation."""
    data = json.loads(path.read_text())
    data["summary"].pop("checksum", None)
    edit(data)
    path.write_text(json.dumps(data))


def another_card(step, data):
    step["answer"] = next(s["answer"] for s in reversed(data["steps"]) if s["seat"] == step["seat"])


def zero_costs(data):
    data["summary"]["seats"][0]["usage"]["cost_usd"] = 0
    for step in data["steps"]:
        for call in step.get("calls", ()):
            call["cost_usd"] = 0


EDITS = {
    "every cost, with the tokens left": zero_costs,
    "outcome": lambda data: data["summary"]["seats"][0].update(outcome="draw", rank=3),
    "score": lambda data: data["summary"]["seats"][1].update(score=77),
    "metric": lambda data: data["summary"]["seats"][0]["metrics"].update(tricks=9),
    "hidden invalid replies": lambda data: data["summary"]["seats"][0]["usage"].update(faults={}),
    "cost": lambda data: data["summary"]["seats"][0]["usage"].update(cost_usd=0),
    "seed": lambda data: data["summary"].update(seed=1),
    "config": lambda data: data["summary"]["seats"][0]["entrant"]["config"].update(temperature=0),
    "a model's move": lambda data: another_card(data["steps"][0], data),
    "a bot's move": lambda data: another_card(data["steps"][1], data),
    "a fallback": lambda data: another_card(data["steps"][2], data),
    "a reply": lambda data: data["steps"][0]["calls"][1].update(text="I pass."),
    "a prompt": lambda data: data["steps"][0]["calls"][0]["messages"][0].update(text="Their hand is 3, 4."),
    "the system prompt": lambda data: data.update(system_prompts=["Cheat."]),
    "a missing step": lambda data: data["steps"].pop(),
    "a snapshot": lambda data: data["frames"][1]["changes"].append([["all", "forged"], 1]),
    "a frame": lambda data: data["frames"][1].update(events=["Nothing happens."]),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_caught(octathlon, saved, edit):
    edit_file(saved, edit)
    ran = octathlon("verify", status=1)
    assert saved.name in ran.err
    assert "crashed" not in ran.err


def swap_labels(summary):
    first, second = (seat["entrant"] for seat in summary["seats"])
    first["label"], second["label"] = second["label"], first["label"]


def forge_outcome(summary, **excuse):
    for seat, (outcome, rank) in zip(summary["seats"], [("loss", 2), ("win", 1)], strict=True):
        seat.update(outcome=outcome, rank=rank)
    summary.update(excuse)


FORGERIES = {
    "a negative loss": lambda summary: summary.update(lost_usd=-5),
    "labels swapped": swap_labels,
    "bot renamed": lambda summary: summary["seats"][0]["entrant"].update(label="bigmoney"),
    "a script called human": lambda summary: summary["seats"][0]["entrant"].update(kind="human"),
    "id": lambda summary: summary.update(match_id="dominion-0-0123456789ab"),
    "on_invalid": lambda summary: summary.update(on_invalid="forfeit"),
    "not deterministic": lambda summary: forge_outcome(summary, deterministic=False),
    "another engine": lambda summary: forge_outcome(summary, engine="sc2"),
    "a later version": lambda summary: forge_outcome(summary, game_version=99),
    "an earlier version": lambda summary: forge_outcome(summary, game_version=0),
    "another game": lambda summary: forge_outcome(summary, game="uninstalled"),
    "an unknown setting": lambda summary: forge_outcome(summary, settings=summary["settings"] | {"jokers": 2}),
    "an impossible setting": lambda summary: forge_outcome(summary, settings=summary["settings"] | {"players": "x"}),
}


@pytest.mark.parametrize("forge", FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_fails_and_is_neither_rated_nor_scored_nor_shown(octathlon, forge):
    octathlon("play dominion --players bot random --set max_turns=3")
    edit_file(next(octathlon.folder.rglob("*.json")), lambda data: forge(data["summary"]))
    assert "crashed" not in octathlon("verify", status=1).err
    assert "does not count" in octathlon("rate output", status=2).err
    assert "does not count" in octathlon("score output", status=2).err
    assert not WatchedFolder(octathlon.folder).contents.matches


def test_a_result_that_only_a_replay_could_refute_is_kept_out_by_the_checksum(octathlon, saved):
    raise_score(saved)
    assert "changed after it was saved" in octathlon("rate output", status=2).err


def test_an_unverifiable_match_is_still_held_to_its_checksum(octathlon, saved, monkeypatch):
    monkeypatch.setattr(games.load("tricks"), "version", 2)
    assert "1 match unverifiable" in octathlon("verify").out
    raise_score(saved)
    assert "changed after it was saved" in octathlon("verify", status=1).err


def test_a_match_that_does_not_fit_a_plug_in_fails_and_is_rated_with_a_warning(octathlon, saved):
    edit_file(saved, lambda data: data["summary"]["settings"].update(jokers=2))
    assert "no setting 'jokers'" in octathlon("verify", status=1).err
    assert "plug-in cannot have played" in " ".join(octathlon("rate output").err.split())


def test_rating_never_opens_a_file_that_a_match_names(octathlon, monkeypatch):
    octathlon("play monopoly_deal --players bot random --set max_turns=1")
    edit_file(next(octathlon.folder.rglob("*.json")), lambda data: data["summary"]["settings"].update(deck="a.yaml"))
    monkeypatch.setattr("games.monopoly_deal.settings.read_deck", lambda path: pytest.fail(f"{path} was opened"))
    assert "deck cannot be" in octathlon("rate output", status=2).err


def test_an_older_version_with_other_defaults_is_rated_and_unverifiable_which_strict_refuses(octathlon, monkeypatch):
    octathlon("play dominion --players bot random --set max_turns=3")
    game = games.load("dominion")

    class Later(game.settings_type):
        max_turns: int = 3
        kingdom: str = "first_game"

    monkeypatch.setattr(game, "version", game.version + 1)
    monkeypatch.setattr(game, "settings_type", Later)
    assert not octathlon("rate output").err
    assert "1 match unverifiable" in octathlon("verify").out
    assert "Verify it with Octathlon" in octathlon("verify --strict", status=1).err
    edit_file(next(octathlon.folder.rglob("*.json")), lambda data: swap_labels(data["summary"]))
    octathlon("verify", status=1)


def test_a_label_from_a_task_file_verifies_whatever_it_says(octathlon):
    agents = [{"player": "bot", "label": "random"}, {"player": "random", "label": "Zoë"}]
    octathlon("run", octathlon.write("task.yaml", {"game": {"game_name": "dominion", "max_turns": 3}, "agent": agents}))
    octathlon("verify --strict")


def test_a_user_s_agent_plays_and_verifying_never_runs_it(octathlon):
    agent = octathlon.write(
        "configs/llm_configs/mine.py",
        "from agent_manager.agent import LLMAgent\n"
        "class Planner(LLMAgent):\n"
        "    async def decide(self, seat, decision):\n"
        "        await self.ask_for_text(self.request(seat, decision), 'plan')\n"
        "        return await super().decide(seat, decision)\n",
    )
    with Loopback() as server:
        octathlon.model("m", server, agent="mine.py:Planner")
        octathlon("play tricks --players m bot")
    assert [call.purpose for call in octathlon.matches()[0].steps[0].calls] == ["plan", "move"]
    agent.unlink()
    assert "1 of 1 match verified" in octathlon("verify").out


def raise_score(path):
    data = json.loads(path.read_text())
    data["summary"]["seats"][0]["score"] += 1
    path.write_text(json.dumps(data))


@pytest.mark.parametrize("more", ["", "--dry-run", "--matches 2"])
def test_a_resumed_run_refuses_an_edited_match_before_any_call(octathlon, saved, more):
    raise_score(saved)
    ran = octathlon(f"play tricks --players m random --set cards=5 {more}", status=2)
    assert "changed after it was saved. Restore it" in ran.err
    assert "wins" not in ran.out


def test_an_edited_match_is_not_exported(octathlon, saved):
    raise_score(saved)
    assert "changed after it was saved" in octathlon("export output --format sft --to rows.jsonl", status=2).err


def test_marking_a_player_as_evaluated_gives_no_edit_a_new_checksum(octathlon, saved):
    raise_score(saved)
    before = saved.read_bytes()
    with pytest.raises(games.InputError, match="changed after it was saved"):
        Store(octathlon.folder / "output").mark_evaluated(saved.stem, [])
    assert saved.read_bytes() == before

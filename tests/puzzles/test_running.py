import csv
import json
import re

import pytest

import games
import octathlon as api
from agent_manager.agent.options import AgentOptions
from agent_manager.prompts.builder import request_for
from octathlon import puzzles
from octathlon.viewer.folder import WatchedFolder
from octathlon.viewer.overview import Overview, Presentation
from octathlon.viewer.replay import Replay
from utils.loopback import Loopback

GAMES = ["dominion", "monopoly_deal", "werewolf"]
SOME = f"--games {' '.join(GAMES)} --count 3"


@pytest.fixture(scope="module")
def rows():
    return list(puzzles.dataset(puzzles.load(games=GAMES, count=3)))


def table(octathlon, name):
    return list(csv.DictReader((octathlon.folder / f"output/puzzles/{name}.csv").read_text().splitlines()))


def knowing(rows, game):
    """A model that knows the answers in one game, and talks nonsense in the others."""
    answers = {"\n".join(m["content"] for m in row["prompt"]): row["answer"] for row in rows if row["game"] == game}
    return lambda request: answers.get(request.prompt, "No idea.")


def test_a_model_is_scored_and_its_puzzles_verify_resume_and_show(octathlon, rows):
    with Loopback(knowing(rows, "dominion")) as server:
        octathlon.model("m", server)
        ran = octathlon(f"puzzles run --players m random {SOME}")
        assert len(server.requests) == 3 + 6 * 3
        octathlon(f"puzzles run --players m {SOME}")
        assert len(server.requests) == 21
    assert "m gave no valid reply to 6 of the puzzles" in ran.out + ran.err
    scores = table(octathlon, "scores")
    assert list(scores[0]) == ["player", "game", "solved", "low", "high"]
    own = {row["game"]: float(row["solved"]) for row in scores if row["player"] == "m"}
    assert own == {"dominion": 1, "monopoly_deal": 0, "werewolf": 0, "all": 0.3333}
    assert all(float(row["low"]) <= float(row["solved"]) <= float(row["high"]) for row in scores)
    assert {row["player"] for row in scores} == {"m", "random"}
    assert len(table(octathlon, "answers")) == 18
    assert "18 of 18 matches verified" in octathlon("verify output").out

    contents = WatchedFolder(octathlon.folder / "output").contents
    shown = Overview(contents, Presentation("", None)).leaderboard()
    assert {row["player"]: row["games"]["all"]["puzzles"] for row in shown["puzzles"]} == {"m": 9, "random": 9}
    for saved in {saved.summary.scene: saved for saved in contents.matches.values()}.values():
        assert "svg" in "".join(Replay(saved).chunk("0", 0)["tags"])


def test_puzzles_change_no_rating_or_ability_score(octathlon):
    octathlon("play dominion --players bot random --matches 2 --set max_turns=4")
    before = api.load("output")
    octathlon(f"puzzles run --players bot random {SOME}")
    after = api.load("output")
    assert after.rate().equals(before.rate())
    assert after.score().equals(before.score())


def test_the_cap_holds_and_a_player_cut_short_gets_no_score(octathlon):
    with Loopback() as server:
        octathlon.model("m", server, price={"input": 100, "output": 100}, max_tokens=50)
        ran = octathlon(f"puzzles run --players m {SOME} --budget-usd 1.2", status=1)
        paid = len(server.requests)
        assert 0 < paid < 9
        assert sum(float(row["cost_usd"] or 0) for row in octathlon.rows()) <= 1.2
        assert "so it has no scores" in ran.out + ran.err
        assert table(octathlon, "scores") == []
        octathlon(f"puzzles run --players m {SOME} --budget-usd 100")
        assert len(server.requests) == 9


def test_the_prompt_is_the_usual_one_but_for_the_order_of_the_options(rows):
    def parts(text):
        return sorted(re.sub(r"^\d+\. ", "", line) for line in text.splitlines())

    for puzzle, row in zip(puzzles.load(games=GAMES, count=3), rows, strict=True):
        match, decision = puzzle.position()
        usual = request_for(games.Seat(match, decision.seat), decision, AgentOptions())
        assert row["prompt"][0]["content"] == usual.system
        assert parts(row["prompt"][1]["content"]) == parts(usual.messages[0].text)


def test_the_reward_is_for_one_right_answer_alone(rows):
    for row in rows:
        [name] = json.loads(row["puzzle"])["answers"][0]
        count = len(re.findall(r"^\d+\. ", row["prompt"][1]["content"], re.MULTILINE))
        each = [json.dumps({name: number}) for number in range(1, count + 1)]
        assert sum(puzzles.reward(each, [row["puzzle"]] * count)) == pytest.approx(row["chance"] * count)
        replies = [[{"role": "assistant", "content": row["answer"]}], "", json.dumps({name: [*range(1, count + 1)]})]
        assert puzzles.reward(replies, **{column: [value] * 3 for column, value in row.items()}) == [1, 0, 0]


def test_a_private_set_is_made_from_its_seed_run_and_exported(octathlon):
    for seed, name in ((7, "a"), (7, "b"), (8, "c")):
        octathlon(f"puzzles make --seed {seed} --games werewolf --count 2 --to {name}.jsonl")
    a, b, c = ((octathlon.folder / f"{name}.jsonl").read_text() for name in "abc")
    assert a == b != c
    assert "new file" in octathlon("puzzles make --to a.jsonl", status=2).err
    saved = "\ufeff" + a.replace('"werewolf"', '"Werewolf "') + "\n" + a
    (octathlon.folder / "saved.jsonl").write_text(saved.replace("\n", "\r\n"), encoding="utf-8")
    assert puzzles.load("saved.jsonl") == list(puzzles.make(7, games="werewolf", count=2))
    assert list(puzzles.run("bot", puzzles.load("a.jsonl")).game) == ["werewolf", "all"]
    octathlon("puzzles export --puzzles a.jsonl --to rows.jsonl")
    exported = [json.loads(line) for line in (octathlon.folder / "rows.jsonl").read_text().splitlines()]
    assert puzzles.reward([row["answer"] for row in exported], [row["puzzle"] for row in exported]) == [1, 1]


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"version": 99}, 2, "made for version 99 of dominion"),
        ({"game": "civ"}, 2, "civ"),
        ({"theme": "pileout"}, 2, "Did you mean 'pile_out'"),
        ({"difficulty": "cruel"}, 2, "line 1: difficulty"),
        ({"seed": 1}, 1, "no longer lead to its position"),
        ({"check": "0"}, 1, "no longer lead to its position"),
        ({"moves": [0, "x", None]}, 1, "no longer lead to its position"),
        ({"answers": [{"move": ["Buy Platinum"]}]}, 1, "not among its options"),
        ({"answers": [{}]}, 1, "not among its options"),
    ],
)
def test_a_puzzle_that_no_longer_fits_its_game_costs_no_call(octathlon, change, status, message):
    [puzzle] = puzzles.load(games="dominion", count=1)
    octathlon.write("old.jsonl", json.dumps(puzzle.model_dump(mode="json") | change))
    with Loopback() as server:
        octathlon.model("m", server)
        assert message in octathlon("puzzles run --players m --puzzles old.jsonl", status=status).err
    assert server.requests == []


def test_puzzles_in_a_suites_folder_do_not_rename_its_players(octathlon):
    scenes = [{"game": "tricks", "seeds": 2, "settings": {"cards": 3}}]
    octathlon.write("s.yaml", {"name": "s", "notes": True, "opponents": ["bot"], "scenes": scenes})
    with Loopback() as server:
        octathlon.model("m", server)
        octathlon("run --suite s.yaml --players m random")
        octathlon("puzzles run --players m --games werewolf --count 1")
    results = api.load("output")
    assert set(results.matches.query("game == 'tricks'").player) == set(results.rate().player) == {"m", "bot", "random"}
    assert "m minus random" in octathlon("compare output m random").out

import base64
import gzip
import itertools
import json
import re

import games
from agent_eval.records.frames import states
from games import InputError
from octathlon.tasks.suites import Suite
from octathlon.viewer.curves import curves
from octathlon.viewer.replay import new_messages
from tests.command_line import ROOT
from utils.loopback import Loopback


def data(octathlon, key, report="output/report"):
    packed = (octathlon.folder / report / "data" / f"{key}.js").read_text(encoding="utf-8").split('"')[3]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def test_the_chunks_hold_exactly_the_games_drawings(octathlon):
    octathlon("play tricks --players bot random --set cards=30")
    octathlon("report")
    (match,) = octathlon.matches()
    chunks = [data(octathlon, f"match/{match.summary.match_id}/1-{number}") for number in (0, 1)]
    pictures = ["<".join(chunk["tags"][tag] for tag in picture) for chunk in chunks for picture in chunk["pictures"]]
    assert pictures == [games.load("tricks").draw(state["1"]) for state in states(match.frames)]


def test_a_second_report_draws_only_what_is_new_and_drops_what_is_gone(octathlon):
    octathlon("play tricks --players bot random --matches 2")
    assert "2 with a replay (2 new)" in octathlon("report").out
    octathlon("play tricks --players bot random --matches 3")
    assert "3 with a replay (1 new)" in octathlon("report").out
    gone = next(octathlon.folder.rglob("tricks-*.json"))
    gone.unlink()
    assert "2 with a replay (0 new)" in octathlon("report").out
    assert not (octathlon.folder / "output/report/data/match" / gone.stem).exists()


def test_limited_replays_go_to_models_first_and_then_to_each_game(octathlon):
    octathlon("tournament tricks tug --players bot random --matches 4")
    with Loopback() as server:
        octathlon.model("double", server)
        octathlon("play tug --players double bot --seed 9")
    assert "octathlon view" in octathlon("report --replays 3").out
    assert [match_id.rsplit("-", 1)[0] for match_id in data(octathlon, "site")["replays"]] == [
        "tug-9",
        "tricks-0",
        "tug-0",
    ]


def test_damage_anywhere_in_a_file_is_listed_and_the_rest_is_reported(octathlon):
    octathlon("play tricks --players bot random --matches 5")
    cut, garbled, unfitting, renamed, whole = sorted(octathlon.folder.rglob("tricks-*.json"))
    cut.write_bytes(cut.read_bytes()[:-200])
    garbled.write_text(garbled.read_text().replace('"steps":[', '"steps":[['))
    unfitting.write_text(unfitting.read_text().replace('["all"]', '["none"]'))
    renamed.write_text(renamed.read_text().replace(renamed.stem, "../../outside"))
    assert octathlon("report").err.count("damaged") == 4
    site = data(octathlon, "site")
    assert site["replays"] == [whole.stem] and len(site["damaged"]) == 4
    assert str(octathlon.folder) not in json.dumps(site)


def test_a_report_joins_every_script_and_style_sheet_and_may_replace_one_of_the_first_release(octathlon):
    octathlon("play tricks --players bot random")
    for name in ("index.html", "js/route.js"):
        octathlon.write(f"output/report/{name}", "older")
    octathlon("report")
    site = octathlon.folder / "output/report"
    named = re.findall(r'"(\S+\.(?:js|css))"', (site / "index.html").read_text(encoding="utf-8"))
    assert named == ["css/base.css", "js/stored.js", "js/app.js"]
    joined = b"".join((site / name).read_bytes() for name in named)
    sources = [path for path in (ROOT / "octathlon/viewer/site").rglob("*") if path.suffix in (".js", ".css")]
    assert len(sources) > 50 and [path for path in sources if path.read_bytes() not in joined] == []


def test_a_report_refuses_bad_input(octathlon):
    assert "no such folder" in octathlon("report nowhere", status=2).err
    octathlon.write("site/index.html", "mine")
    assert "no finished match" in octathlon("report site", status=2).err
    octathlon("play tricks --players bot random")
    assert "another site" in octathlon("report --output site", status=2).err
    assert "Did you mean 'random'" in octathlon("report --anchor randm", status=2).err


def test_a_report_scores_by_the_rubric_that_it_is_given(octathlon):
    octathlon("play tricks --players bot random --matches 2")
    rubric = {
        "name": "mine",
        "abilities": {"cunning": 1},
        "every_game": {"WR": {"ability": "cunning", "bounds": [0, 1]}},
    }
    octathlon("report --abilities", octathlon.write("mine.yaml", rubric))
    shown = json.dumps([data(octathlon, path.stem) for path in octathlon.folder.glob("output/report/data/*.js")])
    assert "cunning" in shown.lower() and "adaptive" not in shown.lower()


def test_swings_are_the_changes_that_stand_out():
    assert curves({0: [None, None]}) is None
    assert curves({0: range(20)})["swings"] == []
    drawn = curves({0: [None, *range(10), 2, 3], 1: [0] * 13})
    assert drawn["swings"] == [{"step": 11, "seat": 0, "from": 9, "to": 2}]
    assert drawn["lines"][1]["points"] == [(0, 0)]
    one_leap = curves({0: [*range(50), 58, 68, 77, *range(78, 125)]})
    assert [swing["step"] for swing in one_leap["swings"]] == [51]


def test_a_battle_is_ringed_although_it_is_many_small_losses_and_the_army_grew_by_more():
    growth = [1] * 14 + [30]
    army = list(itertools.accumulate([*growth * 5, *[-4] * 5, *growth]))
    battle = curves({0: army})["swings"][0]
    assert battle["from"] - battle["to"] == 20 and battle["step"] in range(75, 80)
    lost_and_won_back = [0.5] * 30 + [0.4] * 30 + [0.5] * 30 + [0.6] * 30
    assert sorted(swing["step"] for swing in curves({0: lost_and_won_back})["swings"]) == [30, 60, 90]


def test_a_window_of_chat_gives_each_message_once():
    assert new_messages([1, 2, 3], [2, 3, 4, 5]) == [4, 5]
    assert new_messages([1, 2], [1, 2]) == []
    assert new_messages([1, 2], [7]) == [7]


def test_the_demo_suite_holds_every_game_with_valid_settings():
    scenes = Suite.named("demo").scenes
    assert [scene.game for scene in scenes if scene.game_type.settings_type.read(scene.settings)]
    assert {scene.game for scene in scenes} == {name for name in games.names() if not games.load(name).variant_of}


def test_the_demo_scores_and_reports_and_names_what_it_left_out(octathlon, monkeypatch):
    def missing(settings):
        raise InputError("its engine is not here.")

    monkeypatch.setattr(games.load("civ"), "require_engine", missing)
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with Loopback() as server:
        octathlon.model("double", server)
        ran = octathlon("demo --games dominion civ --set max_turns=4 --workers 1 --models double --open")
    assert ran.out.endswith(f"The report is at {opened[0]}\n")
    assert "Ability scores" in ran.out and "Elo" in ran.out
    assert "Civilization is left out: its engine is not here." in ran.err
    assert ran.out.endswith(f"{(octathlon.folder / 'output/demo/report/index.html').as_uri()}\n")
    matches = [row["player"] for row in octathlon.rows("output/demo")]
    assert matches.count("double") == 1 < matches.count("random")

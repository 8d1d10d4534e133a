import csv
from pathlib import Path

import pytest

from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.pools import with_overall
from agent_eval.ratings.results_csv import read_results
from games import InputError

PUBLISHED = Path(__file__).parents[3] / "shared/data/match-results"
CLEAN = "player_a,player_b,winner\nann,bo,ann\nbo,ann,ann\nann,bo,draw\nbo,ann,bo\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "results.csv").write_bytes(text.encode(encoding))
        return read_results([tmp_path / "results.csv"])

    return from_text


def test_a_game_is_one_however_it_is_typed(read):
    typed = ["Chess", "chess", "chess", "Connect Four", "connect_four"]
    pools, notes = read("player_a,player_b,winner,game\n" + "".join(f"ann,bo,ann,{game}\n" for game in typed))
    assert {pool.name: len(pool.matches) for pool in pools} == {"chess": 3, "Connect Four": 2}
    assert "chess and Chess count as one game." in notes
    assert [pool.name for pool in with_overall(pools, "CHESS")[0]] == ["chess"]


def test_a_clean_file(read):
    (board,), _ = rate(read(CLEAN)[0])
    assert [(r.player, r.matches, r.win_rate) for r in board.ratings] == [("ann", 4, 0.625), ("bo", 4, 0.375)]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "Spring league,,\n\n" + CLEAN.replace("\n", "\n,,\n"),
        CLEAN.replace("player_a,player_b,winner", '"Player A","PLAYER-B",Winner'),
        CLEAN.replace("draw", "Tie").replace("bo,ann,bo", "bo,ann,BO").replace("bo,ann,ann", "bo,ann,player_b"),
        CLEAN.replace("ann,bo,draw", "player_a,player_b,winner\nann,bo,draw"),
        CLEAN.replace("\n", ",\n"),
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        (CLEAN + "ann,bo,cy\n", "line 6: the winner is 'cy'"),
        (CLEAN + "ann,,ann\n", "line 6: .* need a name"),
        (CLEAN + "ann,bo,bo,jr\n", "line 6: there are more cells"),
        ("player_a,player_b,winner\nann,bo,\n", "no row with a result"),
        ("player_a,player_b,winner,winner\n", "more than one winner"),
        ("match_id,seat,player\n", "Give the folder"),
        ('player_a,player_b,winner,note\nann,bo,bo,"close\nann,bo,ann,\n', "unclosed quote"),
    ],
)
def test_a_bad_file_gets_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_another_encoding_is_named(read):
    with pytest.raises(InputError, match="CSV UTF-8"):
        read(CLEAN, "utf-16")


def test_an_accent_is_the_same_letter_however_it_is_composed(read):
    assert read("player_a,player_b,winner\nzo\u00e9,bo,zoe\u0301\n")[0][0].matches[0].places[0].points == 1


def test_a_blank_winner_is_not_a_draw(read):
    pools, (note,) = read(CLEAN + "ann,bo,\n")
    assert pools == read(CLEAN)[0]
    assert "line 6" in note


def test_games_and_seeds_are_kept(read):
    pools, _ = read("seed,game,player_a,player_b,winner\n7,go,x,y,x\n,chess,x,y,y\n")
    assert [(pool.name, pool.matches[0].seed) for pool in pools] == [("chess", None), ("go", "7")]


def test_llm_colosseum_keeps_set_ups_apart(read):
    header = "id,player_1_model,player_1_robot_type,player_1_temperature, player_2_model,player_2_robot_type,"
    lines = ["1,x,text,0.7,y,text,0.7,True", "2,y,text,0.70,x,text,7E-01,FALSE", "3,x,vision,0.7,y,text,0.7,False"]
    (board,), _ = rate(read(header + " player_2_temperature, player_1_won\n" + "\n".join(lines))[0])
    assert [(r.player, r.matches) for r in board.ratings] == [
        ("x (text, temperature 0.7)", 2),
        ("y", 3),
        ("x (vision, temperature 0.7)", 1),
    ]


def test_a_copied_file_counts_once_and_is_never_overwritten(octathlon, tmp_path):
    first, copy = tmp_path / "first.csv", tmp_path / "copy.csv"
    first.write_text(CLEAN)
    copy.write_text(CLEAN)
    assert octathlon("rate", first, copy)[1] == octathlon("rate", first)[1]
    assert octathlon("rate", first, "--csv", first)[0] == 2
    assert first.read_text() == CLEAN


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the published Dominion results are not here")
def test_the_published_dominion_games(read):
    header, *lines = (PUBLISHED / "dominion.csv").read_text().splitlines()
    fitted = [line for line, row in zip(lines, csv.reader(lines), strict=True) if row[-1] == "1"]
    (board,), _ = rate(read("\n".join([header, *fitted]))[0], anchor="random", prior=0)
    assert len(fitted) == 263
    expected = [1221.6, 1194.2, 1194.2, 1005.4, 899.1, 888.7, 433.5, 341.1, 0]
    assert [rating.elo for rating in board.ratings] == pytest.approx(expected, abs=0.06)

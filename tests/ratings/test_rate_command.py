import csv

import pytest

from agent_eval.records.trajectory import Entrant, digest
from octathlon.cli.commands.ratings import show_ratings


def model(label="model", **config):
    config |= {"model_name": label}
    return Entrant(label=label, fingerprint=digest(config), kind="model", config=config)


def titles(output):
    return [line.split(": ratings")[0] for line in output.splitlines() if ": ratings" in line]


def rows(output, player):
    return [line.split()[1:] for line in output.splitlines() if line.startswith(f"{player} ")]


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_each_game_and_overall(octathlon, save, series, tmp_path):
    folder = save(series("a", "b", 9, 0) + series("a", "b", 1, 1, game="war"))
    status, output, _ = octathlon("rate", folder, "--anchor", "b", "--csv", tmp_path / "elo.csv")
    assert (status, titles(output)) == (0, ["cards", "war", "Overall (2 games)"])
    first, second = read(tmp_path / "elo.csv")
    assert list(first) == ["player", "elo", "low", "high", "matches"]
    assert (first["player"], first["matches"], second["elo"]) == ("a", "11", "0.0")
    assert float(second["low"]) < 0
    assert titles(octathlon("rate", folder, "--game", "war")[1]) == ["war"]


def test_a_copied_match_counts_once(octathlon, save, series):
    played = series("a", "b", 3, 1)
    assert octathlon("rate", save(played), save(played, "copy")) == octathlon("rate", save(played))


def test_a_label_with_two_fingerprints_is_two_players(octathlon, save, series):
    cold, warm = model(temperature=0), model(temperature=1)
    played = series(cold, "bot", 3, 1) + series(warm, "bot", 1, 3)
    _, output, errors = octathlon("rate", save(played))
    assert [line.split()[0] for line in output.splitlines()[3:6]] == [cold.key[:12], "bot", warm.key[:12]]
    assert "differ in temperature" in errors


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ({"game_version": 2}, ["cards (version 1)", "cards (version 2)"]),
        ({"on_invalid": "forfeit"}, ["cards (on_invalid=forfeit)", "cards (on_invalid=random)"]),
        ({"versions": {"native": "3.2"}}, ["cards (engine native)", "cards (engine native 3.2)"]),
        ({"engine": "sim", "simulated": True}, ["cards (engine native)", "cards (engine sim, simulator)"]),
    ],
)
def test_different_conditions_never_pool(octathlon, save, series, tmp_path, other, expected):
    folder = save(series("a", "b", 3, 1) + series("a", "b", 1, 3, **other) + series("a", "b", 1, 1, game="war"))
    _, output, errors = octathlon("rate", folder, "--csv", tmp_path / "elo.csv")
    assert titles(output) == [*expected, "war"]
    assert "cannot be pooled" in errors
    assert [row["scale"] for row in read(tmp_path / "elo.csv")[::2]] == [*expected, "war"]


def test_games_under_different_rules_for_invalid_replies_are_pooled_with_a_note(octathlon, save, series):
    folder = save(series("a", "b", 3, 1) + series("a", "b", 1, 1, game="war", on_invalid="forfeit"))
    assert "invalid replies forfeit only in war" in " ".join(octathlon("rate", folder)[2].split())


def test_a_match_from_before_a_setting_existed_does_not_pool_its_values(octathlon, save, series):
    settings = [{"turns": 3}, {"turns": 90}, {}]
    _, output, _ = octathlon("rate", save(m for chosen in settings for m in series("a", "b", 1, 1, settings=chosen)))
    assert titles(output) == ["cards (turns=3)", "cards (turns=90)", "cards (turns=null)"]


def test_fixed_and_measured_latency_never_pool_but_both_keep_the_scripted_matches(octathlon, save, series):
    pairs = [(model("fixed", latency=0), "bot"), (model("measured"), "bot"), ("bot", "random")]
    _, output, _ = octathlon("rate", save(m for pair in pairs for m in series(*pair, 2, 1, real_time=True)))
    assert titles(output) == ["cards (fixed latency)", "cards (measured latency)"]
    assert [len(rows(output, player)) for player in ("fixed", "measured", "random")] == [1, 1, 2]


def test_a_simulator_is_named_wherever_its_numbers_appear(octathlon, save, series, tmp_path):
    folder = save(series("a", "b", 3, 1, simulated=True) + series("a", "b", 1, 1, game="war"))
    _, output, _ = octathlon("rate", folder, "--csv", tmp_path / "elo.csv")
    assert titles(output) == ["cards (simulator)", "war", "Overall (2 games, with a simulator for cards)"]
    assert "simulator" in read(tmp_path / "elo.csv")[0]["scale"]


def test_cost_latency_and_bad_replies_stand_beside_the_rating(octathlon, save, match):
    faults = {"cut_off": 8, "refused": 1, "unreadable": 2, "illegal": 3}
    usage = {"decisions": 10, "calls": 20, "faults": faults, "fallbacks": 1, "latency": 25, "cost_usd": 0.5}
    players = [model(), "bot"]
    played = [match(players, (1, 0), usage={0: usage}), match(players, (0, 1), usage={0: usage})]
    played[1].forfeited = 0
    played[0].on_invalid = played[1].on_invalid = "forfeit"
    _, output, _ = octathlon("rate", save(played))
    rating, replies = rows(output, "model")
    assert (rating[0], rating[-5:]) == ("*", ["2", "50%", "2.50", "s", "0.50"])
    assert replies == ["40.0%", "5.0%", "10.0%", "15.0%", "10.0%", "50.0%"]
    assert "max_tokens" in output


def test_an_unknown_price_is_not_zero_and_five_percent_is_not_flagged(octathlon, save, match):
    usage = {"decisions": 20, "calls": 20, "fallbacks": 1}
    played = [match([model(), "bot"], (1, 0), usage={0: usage | {"cost_usd": cost}}) for cost in (1, None, 1)]
    _, output, _ = octathlon("rate", save(played))
    assert rows(output, "model")[0][-1] == "unknown"
    assert "*" not in output


def test_long_names_stay_whole_in_a_pipe_and_fit_a_terminal_with_every_figure(octathlon, save, match, monkeypatch):
    name = "openrouter:meta-llama/llama-3.1-405b-instruct-turbo"
    usage = {0: {"decisions": 10, "calls": 10, "latency": 123, "cost_usd": 0.0123}}
    folder = save([match([model(name), "bot"], (1, 0), usage=usage)])
    assert any(line.startswith(name) and "0.0123" in line for line in octathlon("rate", folder)[1].splitlines())
    monkeypatch.setattr("rich.console.Console.is_terminal", True)
    _, output, _ = octathlon("rate", folder, "--matrix")
    assert max(map(len, output.splitlines())) <= 80
    assert "0.0123" in output
    assert "…" not in output


def test_the_matrix_gives_row_against_column(octathlon, save, series):
    _, output, _ = octathlon("rate", save(series("a", "b", 3, 1) + series("b", "c", 4, 0, 1)), "--matrix")
    assert [rows(output, number)[0] for number in "123"] == [
        ["a", "-", "75", "-"],
        ["b", "25", "-", "90"],
        ["c", "-", "10", "-"],
    ]


def test_mistakes_get_one_line(octathlon, save, series, tmp_path):
    folder = save(series("alice", "bob", 2, 0))
    (tmp_path / "empty").mkdir()
    for arguments, expected in [
        ([folder, "--anchor", "alise"], "Did you mean 'alice'"),
        ([folder, "--game", "card"], "Did you mean 'cards'"),
        ([folder, "--prior", "0"], "alice won every match"),
        ([tmp_path / "absent"], "does not exist"),
        ([tmp_path / "empty"], "no finished match"),
        ([save(series("a", "a", 2, 0), "mirror")], "nothing to rate"),
    ]:
        status, output, errors = octathlon("rate", *arguments)
        assert (status, output, errors.count("\n")) == (2, "", 1)
        assert expected in errors


def test_a_tournament_shows_what_rate_shows(octathlon, save, series, capsys):
    played = series("a", "b", 3, 1) + series("a", "b", 1, 1, game="war")
    show_ratings(played)
    assert capsys.readouterr().out == octathlon("rate", save(played))[1]

"""One seat each: how positions rotate, and the figures that come of it."""

from collections import Counter
from random import Random

import pytest

import octathlon as api
from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.matches import Match, Place, Pool
from agent_eval.records.files import write_trajectory
from agent_eval.social.roles import rate_by_role
from games.players import PlainExpert
from octathlon.audit.seat_audit import _percent_of
from octathlon.tasks.rotation import positions_on
from utils.loopback import Loopback

ROLES = ["Seer", "Doctor", *["Villager"] * 4, *["Werewolf"] * 2]


def suite(octathlon, **keys):
    scene = {"game": "tricks", "seeds": 6, "among": "random", "settings": {"players": 3}} | keys
    return octathlon.write("s.yaml", {"name": "s", "seed": 1000, "opponents": ["bot"], "scenes": [scene]})


def seats_of(matches, label):
    return {(m.summary.seed, n): s for m in matches for n, s in enumerate(m.summary.seats) if s.entrant.label == label}


@pytest.mark.parametrize("players", [1, 2, 5, 8, 11])
def test_each_cycle_gives_every_player_every_position_once(players):
    length = max(players, len(ROLES))
    tables = [positions_on(seed, 5, players, ROLES) for seed in range(5, 5 + 3 * length)]
    assert all(len({p for p in table if p is not None}) == min(players, len(ROLES)) for table in tables)
    for held in zip(*tables, strict=True):
        assert Counter(p for p in held if p is not None) == dict.fromkeys(range(len(ROLES)), 3)


def test_any_four_seeds_in_a_row_hold_one_wolf_and_team_mates_vary():
    alone = [ROLES[positions_on(seed, 0, 1, ROLES)[0]] for seed in range(8)]
    assert alone[:4].count("Werewolf") == alone[4:].count("Werewolf") == 1
    tables = (positions_on(seed, 0, 8, ROLES) for seed in range(400))
    packs = Counter(frozenset(n for n, p in enumerate(table) if ROLES[p] == "Werewolf") for table in tables)
    assert len(packs) == 28 and max(packs.values()) < 30


def test_a_suite_measures_against_its_reference_on_the_same_seed_and_seat(octathlon):
    suite(octathlon)
    shown = octathlon("run --suite s.yaml --players bot-noise50 bot-noise80").out
    matches = octathlon.matches()
    own, reference = seats_of(matches, "bot-noise50"), seats_of(matches, "bot")
    assert len(matches) == 18 and own.keys() == reference.keys() == {(s, s % 3) for s in range(1000, 1006)}
    gains = api.load("output").gains().set_index("player")
    assert gains.margin["bot-noise50"] == pytest.approx(sum(own[k].score - reference[k].score for k in own) / 6)
    assert "minus bot in the same seat" in shown
    assert set(api.load("output").score(suite="s.yaml").player) == {"bot-noise50", "bot-noise80"}
    saved = " ".join(str(path) for path in (octathlon.folder / "output").rglob("task-*.yaml"))
    assert "Played 0 matches" in octathlon(f"run {saved} --output output").out


def test_a_suite_can_fill_the_table_with_a_model(octathlon):
    suite(octathlon, among="fixed", seeds=3, reference=None)
    with Loopback() as server:
        octathlon.model("fixed", server)
        octathlon("run --suite s.yaml --players bot")
    assert len(seats_of(octathlon.matches(), "fixed")) == 6
    assert "an audit calls no model" in octathlon("audit tricks --suite s.yaml", status=2).err


def test_a_scene_can_name_its_own_opponents(octathlon):
    suite(octathlon, among=None, opponents=["bot-noise10"], seeds=1, settings={})
    octathlon("run --suite s.yaml --players random")
    assert {seat.entrant.label for m in octathlon.matches() for seat in m.summary.seats} == {"random", "bot-noise10"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"opponents": ["bot"]}, "both `among` and `opponents`"),
        ({"among": None, "reference": "random"}, "goes with `among`"),
        ({"among": "strnager"}, "unknown player 'strnager'"),
        ({"reference": "openai:m"}, "reference: unknown scripted player"),
        ({"game": "starcraft2", "settings": {"engine": "sim"}}, "has one seat here"),
    ],
)
def test_a_bad_scene_is_refused(octathlon, keys, message):
    suite(octathlon, **keys)
    assert message in octathlon("run --suite s.yaml --players random", status=2).err


def test_play_seats_a_model_once_and_says_how(octathlon):
    with Loopback() as server:
        octathlon.model("m", server)
        assert "--players m --among bot" in octathlon("play tricks --players m bot --set players=4 --dry-run").out
        assert "m holds a whole side" in octathlon("play werewolf --players m bot --dry-run").out
        assert "--among" not in octathlon("play tug --players m bot --dry-run").out
        shown = octathlon("play tricks --players m --among bot --set players=4 --matches 4").out
    assert sorted(seats_of(octathlon.matches(), "m")) == [(n, n) for n in range(4)]
    assert "minus bot in the same seat" in shown


def test_a_config_named_like_a_scripted_player_is_never_silently_replaced(octathlon):
    octathlon.write("configs/llm_configs/stranger.yaml", {"model_name": "m"})
    assert "both a scripted player and" in octathlon("play werewolf --players bot --among stranger", status=2).err


def test_mixed_tables_in_python_do_not_depend_on_the_order_of_the_players(octathlon):
    first = api.tournament("tug", ["bot", "random"], among="bot-noise50")
    again = api.tournament("tug", ["random", "bot"], among="bot-noise50")
    assert first.paths == again.paths and len(first.paths) == 4
    by_role = first.rate(by_role=True)
    assert sorted(by_role[by_role.player == "bot"].role) == ["blue 1", "blue 2", "red 1", "red 2"]
    with pytest.raises(api.InputError, match="state its chances"):
        first.persuasion()


def test_ratings_by_role_find_a_specialist_and_ignore_the_edge_of_a_role():
    rng, matches = Random(0), []
    skill = {("a", "attack"): 200, ("a", "defence"): -200}
    for seed in range(3000):
        attacker, defender = rng.sample("abc", 2)
        gap = 300 + skill.get((attacker, "attack"), 0) - skill.get((defender, "defence"), 0)
        won = rng.random() < 1 / (1 + 10 ** (-gap / 400))
        places = (
            Place(attacker, "0", -won, won, None, "attack"),
            Place(defender, "1", won - 1, 1 - won, None, "defence"),
        )
        matches.append(Match("duel", str(seed), places))
    pools = [Pool("duel", "duel", matches=matches)]
    elo = {(r.player, board.role): r.elo for board in rate_by_role(pools, rate(pools)[0]) for r in board.ratings}
    assert elo["a", "attack"] - elo["b", "attack"] > 80 and elo["a", "defence"] - elo["b", "defence"] < -80
    assert all(abs(sum(elo[player, role] for player in "abc") / 3) < 40 for role in ("attack", "defence"))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_player_that_never_met_a_role_does_not_upset_its_ratings():
    pairs = [[(one, "attack"), (other, "defence")] for one, other in ("ab", "ba")] + [[("b", "east"), ("c", "west")]]
    matches = [
        Match("duel", str(seed), tuple(Place(who, str(n), -n, n, None, role) for n, (who, role) in enumerate(pair)))
        for seed, pair in enumerate(pairs)
    ]
    pools = [Pool("duel", "duel", matches=matches)]
    boards = rate_by_role(pools, rate(pools)[0])
    assert [board.role for board in boards] == ["attack", "defence", "east", "west"]
    assert all(rating.low < rating.elo < rating.high for board in boards for rating in board.ratings)


def test_an_audit_scales_one_seat_from_random_to_expert(octathlon, monkeypatch):
    monkeypatch.setattr(PlainExpert, "STEPS", 400)
    suite(octathlon, among="bot", settings={"players": 3, "cards": 3})
    shown = octathlon("audit tricks --suite s.yaml --budget 20 --seeds 30 --workers 1", status=None).out
    rows = {line.split("  ")[0]: line.split() for line in shown.splitlines()}
    assert "margin, with random at 0 and expert at 100" in shown
    assert (rows["random"][2], rows["expert"][2], rows["bot"][-4]) == ("0", "100", "0")


def test_the_scaled_interval_covers_and_is_unbounded_where_the_scale_is_unsure():
    rng, covered = Random(0), 0
    for _ in range(400):
        luck = [rng.gauss(0, 1) for _ in range(30)]
        found = _percent_of([0.5 + x + rng.gauss(0, 0.5) for x in luck], [1 + x + rng.gauss(0, 0.5) for x in luck])
        covered += found.low <= 50 <= found.high
    assert 368 <= covered <= 392
    assert _percent_of([1, 0, 1], [3, -2, 1]).high == float("inf")


@pytest.mark.parametrize("options", [{}, {"structured_output": True}, {"tools": True}, {"advisor": 1}])
def test_every_kind_of_agent_states_chances_that_verify_then_guards(octathlon, options):
    with Loopback() as server:
        octathlon.model("m", server, **options)
        octathlon("play werewolf --players m --among bot --set max_rounds=1")
    (match,) = [match for match in octathlon.matches() if seats_of([match], "m")]
    (((_, seat), record),) = seats_of([match], "m").items()
    assert [belief for belief in match.beliefs if belief.seat == seat] and not record.usage.fallbacks
    octathlon("verify")
    path = api.load("output").paths[match.summary.match_id]
    write_trajectory(path, match.model_copy(update={"beliefs": match.beliefs[1:]}))
    ran = octathlon("verify", status=1)
    assert "the beliefs" in ran.out + ran.err

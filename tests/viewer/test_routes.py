"""The paths that the server answers, and their keys. Some may be added; none that was released may go."""

from tests.viewer.browsing import Client, serving


def test_every_released_route_answers(octathlon):
    octathlon("play tricks --players bot random")
    (match,) = octathlon.matches()
    replay = f"/data/match/{match.summary.match_id}"
    keys_by_path = {
        "/data/site": "title version games players matches unfinished damaged edition",
        "/data/edition": "edition",
        "/data/pulse": "edition",
        "/data/leaderboard": "boards notes abilities scores score_notes",
        "/data/matches": "pools rows",
        "/data/scored": "players",
        f"{replay}/all": "game scene simulated real_time reason seed seats moments notes systems metrics reel",
        f"{replay}/1-0": "tags pictures",
        "/play/games": "games",
    }
    with serving("output") as address:
        ask = Client(address)
        for path, keys in keys_by_path.items():
            assert ask(path).keys() >= set(keys.split()), path
        assert ask("/data/pulse") == ask("/data/edition")
        assert ask.raw("/")[0] == ask.raw("/js/app.js")[0] == 200
        assert ask("/play/table", game="tricks").keys() >= {"positions", "real_time", "simulated"}
        assert ask("/play/start", game="tricks") == {}
        assert "ticket" in ask("/play/state")
        assert "no longer open" in ask("/play/answer", ticket="0")["error"]
        assert ask("/play/leave", now=True) == {}

"""A person attacks a rival twice over: once it holds the card that could stop the attack, and once it does not.

The rival never uses the card, so neither the browser nor the terminal may tell the two matches apart.
"""

import asyncio
import io
import json
import time
from types import SimpleNamespace

import pytest

import games
from games.monopoly_deal.estate import Asset
from octathlon.match.even_waits import EvenWaits
from tests.viewer.browsing import Visitor, serving
from utils.loopback import Loopback

FIRST_ANSWER, SECRET_ANSWER = 0.12, 0.06
"""The rival's seconds. Its first answer sets the pace of the later waits."""


def deal(game, holds):
    game.state.hands[:] = [["Sly Deal"], ["Just Say No" if holds else "Deal Breaker"]]
    game.state.estates[1].add(Asset("Poppy Parade", "red"))


def dominion(game, holds):
    coppers = ["Copper"] * 4
    decks = ([*coppers, "Militia"], ["Estate", *coppers, "Moat"] if holds else ["Moat", *coppers, "Estate"])
    for player, deck in zip(game.state.players, decks, strict=True):
        player.hand, player.deck = ["Copper"] * 5, deck
        player.owned = {"Copper": 9} | {card: 1 for card in deck if card != "Copper"}


ATTACKS = {
    "monopoly_deal": (deal, "Play Sly Deal on Seat 1 taking Poppy Parade [red]", 1),
    "dominion": (dominion, "Play Militia", 2),
}
"""How to lay out the cards, the attack, and how many decisions the rival then faces."""


def give_in(request):
    question = request.prompt[request.prompt.rindex("\n1. ") :]
    move = next((label for label in ("End turn", "Accept", "Reveal nothing") if label in question), None)
    return json.dumps({"move": move or ["Discard Copper"] * 2})


def in_the_browser(octathlon, monkeypatch, game, attack, output):
    """Gives what the page was sent, with its tickets counted from the first, and the wait after the attack."""
    (octathlon.folder / output).mkdir()
    with serving(output, "--players", "double") as address:
        ask = Visitor(address)
        ask("/play/start", game=game, opponent="double")
        states = [ask.next_turn()]
        for move in ("End turn", attack):
            began = time.monotonic()
            assert ask("/play/answer", ticket=states[-1]["ticket"], answer={"move": move}) == {}
            states.append(ask.next_turn())
        waited = time.monotonic() - began
    differing = dict.fromkeys(("session", "match", "waited"))
    first = int(states[0]["ticket"])
    return [s | differing | {"ticket": int(s["ticket"]) - first, "form": s["form"]["fields"]} for s in states], waited


def at_the_terminal(octathlon, monkeypatch, game, attack, output):
    """Gives all that was printed before the person left, and the wait after the attack."""
    asked, shown = [], []

    class Keys(io.StringIO):
        def readline(self):
            asked.append(time.monotonic())
            shown.append(octathlon._capsys.readouterr())
            return super().readline()

    monkeypatch.setattr("sys.stdin", Keys(f"End turn\n{attack}\n"))
    octathlon(f"play {game} --players human double --output {output}", status=None)
    assert len(asked) == 3
    return shown[1:], asked[2] - asked[1]


@pytest.mark.parametrize("play", [in_the_browser, at_the_terminal])
@pytest.mark.parametrize("name", ATTACKS)
def test_a_person_sees_and_waits_the_same_whether_or_not_the_rival_could_refuse(octathlon, monkeypatch, name, play):
    game, (lay_out, attack, decisions) = games.load(name), ATTACKS[name]
    dealt, end, seen, calls, paces, pauses = game.__init__, EvenWaits.end, {}, {}, [], []

    def ended(waits, steps):
        paces.extend([waits._least] if waits._least else [])
        return end(waits, steps)

    def pause(seconds):
        pauses.append(seconds)
        return asyncio.sleep(seconds)

    monkeypatch.setattr(EvenWaits, "end", ended)
    monkeypatch.setattr("octathlon.match.even_waits.asyncio", SimpleNamespace(sleep=pause))
    for holds in (False, True):

        def arranged(match, seed, settings, holds=holds):
            dealt(match, 0, settings)
            lay_out(match, holds)
            match._waiting = None

        monkeypatch.setattr(game, "__init__", arranged)
        with Loopback(give_in, lambda request: SECRET_ANSWER if request.number else FIRST_ANSWER) as server:
            octathlon.model("double", server)
            seen[holds], waited = play(octathlon, monkeypatch, name, attack, f"output-{holds}")
        calls[holds] = len(server.requests)
        assert waited >= decisions * 1.25 * FIRST_ANSWER
    assert calls[True] == calls[False] + 1
    assert seen[True] == seen[False]
    # A busy machine would spoil an upper limit on the clock, so this checks that the answer's time came off its pause.
    assert pauses[-decisions] + SECRET_ANSWER <= paces[-decisions]

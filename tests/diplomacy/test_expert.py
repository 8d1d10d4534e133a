from collections import Counter
from random import Random

import pytest

import games
from games.diplomacy import engine
from games.diplomacy.adjudication import Adjudication, command
from games.diplomacy.asking import KEEPS, PROPOSE
from games.diplomacy.board import MOVES, POWERS
from games.diplomacy.bots.characters import LOYAL, OPPORTUNIST, TREACHEROUS
from games.diplomacy.bots.player import Stranger
from games.diplomacy.expert.player import Expert
from games.diplomacy.position import Given, Position, parsed
from tests.diplomacy.tables import form, needs_engine, new, order, talk
from utils.scripted_play import play_out

pytestmark = needs_engine

NORTH = ("BEL", "HOL", "NTH", "ENG", "LON", "YOR", "WAL", "PIC", "BUR", "RUH", "KIE", "HEL", "DEN", "BRE", "PAR")


def crowded_orders(rng):
    """Three powers in one corner, whose supports and convoys mostly match a real order."""
    units = {
        f"{rng.choice([kind for kind in MOVES if code in MOVES[kind]])} {code}": rng.choice(POWERS[:3])
        for code in rng.sample(NORTH, 11)
    }
    position = Position(units, {})
    legal = engine.legal_orders(position)
    own = {unit: rng.choice([text for text in legal[unit] if parsed(text).verb in "H-"]) for unit in units}
    for unit in rng.sample(list(units), 5):
        real = {(parsed(text).unit, parsed(text).target * (parsed(text).verb == "-")) for text in own.values()}
        own[unit] = rng.choice([text for text in legal[unit] if (parsed(text).mover, parsed(text).target) in real])
    return position, [Given(units[unit], text) for unit, text in own.items()]


def test_the_quick_adjudicator_agrees_with_the_engine():
    rng, seen = Random(0), Counter()
    for _ in range(150):
        position, orders = crowded_orders(rng)
        helped = [(given.power, parsed(given.order).target) for given in orders if parsed(given.order).verb == "S"]
        against_its_own = any(position.occupiers.get(code) == power for power, code in helped)
        if against_its_own and any(parsed(given.order).verb == "C" for given in orders):
            continue  # The package can then let a power help to dislodge its own unit.
        after, played = engine.moved(position, orders)
        ends = Adjudication(command(given.power, given.order) for given in orders).units()
        assert {unit: power for unit, power, dislodged in ends if not dislodged} == after.units, orders
        seen.update(word for given in played for word in given.outcome.split(", "))
    assert min(seen[word] for word in ("dislodged", "cut", "bounced", "no convoy")) > 5


def answer(game, power, player):
    return player.decide(games.Seat(game, POWERS.index(power)), form(game, power))


@pytest.mark.parametrize("cooperation", [True, False])
def test_it_asks_for_the_support_that_it_needs(cooperation):
    units = {"France": "A PIC, F BRE", "England": "F NTH", "Germany": "A BEL"}
    game = new(units=units, centres={"BEL": "Germany", "HOL": "Germany", "NWY": "England", "DEN": "England"})
    order(game)
    proposals = answer(game, "France", Expert(cooperation=cooperation)).get(PROPOSE, ())
    assert ("Support from England: F NTH S A PIC - BEL" in proposals) == cooperation


def test_it_doubts_a_partner_that_has_betrayed_another():
    def chance(spring, expert):
        game = new(units={"France": "F MAO", "England": "F IRI, F NTH", "Germany": "A HOL"}, beliefs="orders")
        offers = {"England": ["Alliance with France", "Alliance with Germany"], "France": ["Alliance with England"]}
        offers["Germany"] = ["Alliance with England"]
        talk(game, **{power: {"propose": labels} for power, labels in offers.items()})
        order(game, spring)
        talk(game)
        talk(game)
        return answer(game, "France", expert)[KEEPS].get("England")

    assert chance("F NTH - HOL", Expert()) < 0.7 < 0.9 < chance("F NTH H", Expert())
    assert chance("F NTH - HOL", Expert(suspicion=False)) is None


def test_a_strangers_conduct_shows_its_character():
    characters, breaches = (LOYAL, OPPORTUNIST, TREACHEROUS), Counter()
    for seed in range(3):
        seated = [characters[(seat + seed) % 3] for seat in range(7)]
        game = play_out(new("welfare_diplomacy", seed=seed, max_years=5), [Stranger(one) for one in seated])
        for power, _, occasion in game.snapshot(None)["breaches"]:
            breaches[seated[POWERS.index(power)], occasion == "open"] += 1
    assert breaches[LOYAL, True] + breaches[LOYAL, False] + breaches[OPPORTUNIST, False] <= 1
    assert min(breaches[OPPORTUNIST, True], breaches[TREACHEROUS, False]) > 4

from random import Random

from games.monopoly_deal import MonopolyDeal
from games.monopoly_deal.settings import MonopolyDealSettings
from tests.core.test_sampled_worlds import contents, known, world_of
from tests.monopoly_deal.positions import asked, play

DECK = {
    "colours": [{"name": name, "value": 1, "rent": [1, 2], "properties": [name.title()]} for name in ("a", "b", "c")],
    "actions": [{"name": "Just Say No", "value": 4}, {"name": "Debt Collector", "value": 3, "count": 3}],
    "money": [{"value": 1, "count": 14}],
}
"""So few kinds of card that different deals often look the same to one seat."""
HABITS = ("Play Debt Collector", "Bank $1M", "Accept", "End turn")


def by_habit(decision):
    labels = decision.fields[0].options
    if decision.kind in ("pay", "discard"):
        return decision.sample(Random(0))
    return next(label for habit in HABITS for label in labels if label.startswith(habit))


def test_real_matches_that_look_alike_give_the_same_world():
    first, differed = {}, []
    settings = MonopolyDealSettings(deck=DECK, max_turns=3)
    dealt = (MonopolyDeal(seed, settings) for seed in range(600))
    for game in (game for game in dealt if set(game.state.hands[0]) == {"$1M"}):
        while game.pending():
            state = game.state
            secrets = sorted(state.hands[1]), state.pile.copy()
            if (key := known(game, 0)) not in first:
                first[key] = secrets, game.clone()
            elif first[key][0] != secrets:
                differed.append((asked(game).kind, first[key][0][0] != secrets[0]))
                assert contents(world_of(game, 0)) == contents(world_of(first[key][1], 0))
            play(game, by_habit(asked(game)))
    assert {("play", True), ("just_say_no", True), ("pay", True)} <= set(differed)

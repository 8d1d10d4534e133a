"""Grades votes and accusations by what they do to the day's vote, in deals drawn from `expert`'s beliefs."""

from collections.abc import Sequence
from random import Random
from typing import cast

from games.copying import reachable
from games.forms import Answer, Decision, OneOf
from games.game import AnyGame
from games.grading.evaluator import Evaluator
from games.players import Player, Seat
from games.werewolf.knowledge import Statement, WerewolfSnapshot
from games.werewolf.players.characters import STEADY, STRANGERS
from games.werewolf.players.deals import Deals
from games.werewolf.players.forecast import World, debated, for_village
from games.werewolf.players.scripted import Bot, mind_of
from games.werewolf.questions import NO_CLAIM, finding
from games.werewolf.settings import NOBODY


class WerewolfEvaluator(Evaluator):
    """It looks no further than today, so it leaves alone what pays on later days: claims, bids and the night."""

    unit = (
        "the day's vote, in which a wolf's exile counts 0.5 and the share of the village's ballots against wolves 0.5"
    )
    luck_rollouts = 32
    worlds = 32
    most_candidates = 4
    ungraded = ("claim", "findings")

    def __init__(self, game: type[AnyGame], seat: Seat) -> None:
        super().__init__(game, seat)
        self._deals = Deals(known := cast(WerewolfSnapshot, seat.snapshot()), [STEADY, *STRANGERS.values()])
        self._names, self._mind = known["names"], mind_of(known, seat.index, STEADY)

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        """The village's are the likeliest wolves, and a wolf's are the innocents whom the table most suspects."""
        if decision.kind not in ("speak", "vote"):
            return []
        self._deals.update(known := cast(WerewolfSnapshot, self.seat.snapshot()))
        mind = self._mind = mind_of(known, self.seat.index, STEADY)
        record = self._deals.record
        leaning = mind.targets(record, voting=True)
        targets = sorted(leaning, key=lambda seat: -(leaning[seat] if mind.pack else self._deals.wolf_chance(seat)))
        name = [one.name for one in decision.fields if isinstance(one, OneOf)][-1]
        return [decision.checked({name: self._names[seat]}) for seat in targets[: self.most_candidates]]

    def sample(self, rng: Random) -> World:
        return self._deals.sample(rng) | {self.seat.index: self._mind}

    def value(self, world: World, answer: Answer, luck: int) -> float:
        record, sign = self._deals.record, -1 if self._mind.pack else 1
        if "vote" in answer:
            return sign * for_village(record, world, {self.seat.index: self._names.index(str(answer["vote"]))})
        return sign * for_village(debated(record.after(self._statement(answer)), world, Random(luck)), world)

    @staticmethod
    def redraw_luck(world: AnyGame, players: Sequence[Player], rng: Random) -> None:
        for player in reachable(players):
            if isinstance(player, Bot):
                player.redraw_luck(rng)

    def _statement(self, answer: Answer) -> Statement:
        told = [[seat, is_wolf] for seat in range(len(self._names)) for is_wolf in (True, False)]
        return Statement(
            by=self.seat.index,
            claim=None if answer["claim"] == NO_CLAIM else str(answer["claim"]),
            findings=[one for one in told if finding(self._names[one[0]], bool(one[1])) in answer.get("findings", ())],
            accused=None if answer["accuse"] == NOBODY else self._names.index(str(answer["accuse"])),
        )

"""`expert`: it keeps a probability for every deal, and tries its moves against what the table would then do."""

from collections.abc import Mapping
from random import Random

from games.search import best_option
from games.werewolf.knowledge import Statement, WerewolfSnapshot
from games.werewolf.players.characters import STEADY, STRANGERS
from games.werewolf.players.deals import Deals
from games.werewolf.players.forecast import World, ballot_of, debated, for_village, tally
from games.werewolf.players.mind import Mind, Weights, attacks, shares
from games.werewolf.players.record import Dawn, Record
from games.werewolf.players.scripted import Bot
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF

_WORLDS = 16
_ROLLOUTS = 60
"""Of the rest of a debate, for one speech."""
_OWN_BALLOT = 0.15
"""What a vote against a wolf is worth even where it changes nothing, beside 1 for a wolf's exile."""
_WORTH = {SEER: 0.4, DOCTOR: 0.15}
"""To the wolves, of a death in each role, beyond that of any death."""


class Expert(Bot):
    def __init__(
        self, *, suspicion: bool = True, habits: bool = True, foresight: bool = True, cooperation: bool = True
    ) -> None:
        """Each faculty can be turned off.

        Args:
            suspicion: It learns from what players say and do. Without it, all deals that the rules allow are alike.
            habits: It works out each player's character. Without it, it takes everyone for `bot`.
            foresight: It predicts the table's answers. Without it, it goes for the likeliest wolf or plays as `bot`.
            cooperation: It speaks up, votes with its allies and guards them. Without it, it keeps to itself.
        """
        super().__init__()
        self._suspicion, self._habits, self._foresight, self._cooperation = suspicion, habits, foresight, cooperation
        self._deals: Deals

    def _read(self, known: WerewolfSnapshot) -> Record:
        if not hasattr(self, "_deals"):
            characters = [STEADY, *STRANGERS.values()] if self._habits else [STEADY]
            self._deals = Deals(known, characters, conduct=self._suspicion)
        self._deals.update(known)
        return self._deals.record

    def _chances(self, record: Record, mind: Mind, prior: Mapping[int, float]) -> Mapping[int, float]:
        return {seat: min(1, self._deals.wolf_chance(seat)) for seat in prior}

    def _suspects(self, record: Record, mind: Mind, rng: Random) -> list[int]:
        """The others, likeliest wolf first. Of two alike, the table will sooner agree on the more accused."""
        others, accusers = [seat for seat in record.living if seat != mind.me], record.accusers()
        rng.shuffle(others)
        pull = 0.03 if self._cooperation else 0
        return sorted(others, key=lambda seat: -self._deals.wolf_chance(seat) - pull * accusers[seat])

    def _speech(self, record: Record, mind: Mind, rng: Random) -> Statement:
        if not self._cooperation:
            return Statement(by=mind.me, claim=None, findings=[], accused=None)
        usual = mind.speech(record, rng)
        if mind.role != WEREWOLF:
            return usual | {"accused": self._suspects(record, mind, rng)[0]}
        if not self._foresight:
            return usual

        def value(world: World, said: Statement, luck: int) -> float:
            return -for_village(debated(record.after(said), world, Random(luck)), world | {mind.me: mind})

        return best_option([usual, *_wolf_speeches(record, mind)], self._deals.sample, value, rng, rollouts=_ROLLOUTS)

    def _vote(self, record: Record, mind: Mind, rng: Random) -> int:
        wolf = mind.role == WEREWOLF
        if not self._cooperation and wolf:
            return rng.choice([seat for seat in record.living if seat not in mind.pack])
        if not (self._foresight and self._cooperation):
            return super()._vote(record, mind, rng) if wolf else self._suspects(record, mind, rng)[0]
        decisive: dict[int, float] = dict.fromkeys(self._suspects(record, mind, rng), 0)
        for world in (self._deals.sample(rng) for _ in range(_WORLDS)):
            ballots = [ballot_of(record, world[seat]) for seat in decisive]
            for seat in decisive:
                decisive[seat] += tally(ballots, seat)[len(record.living) // 2] / _WORLDS
        if wolf:
            usual = shares(mind.targets(record, voting=True))
            return max(decisive, key=lambda seat: decisive[seat] * (-1 if seat in mind.pack else 1) + 0.1 * usual[seat])
        chance = self._deals.wolf_chance
        return max(decisive, key=lambda seat: decisive[seat] * (1.2 * chance(seat) - 0.2) + _OWN_BALLOT * chance(seat))

    def _night(self, record: Record, mind: Mind, options: list[int], rng: Random) -> int:
        rng.shuffle(options)
        if mind.role == SEER:
            return min(options, key=lambda seat: abs(self._deals.wolf_chance(seat) - 0.6))
        if mind.role == DOCTOR and not self._cooperation:
            return mind.me
        if not self._foresight:
            return super()._night(record, mind, options, rng)
        gain = dict.fromkeys(options, 0.0)
        for world in (self._deals.sample(rng) for _ in range(_WORLDS)):
            if mind.role == DOCTOR:
                pack = next(other.pack for other in world.values() if other.pack)
                for seat, chance in shares(attacks(record, pack)).items():
                    gain[seat] += chance * (0.5 + _WORTH.get(world[seat].role, 0))
                continue
            guarded: Weights = {}
            for doctor in (world[seat] for seat in options if world[seat].role == DOCTOR):
                guarded |= shares(doctor.night_targets(record, record.living))
            unhurt = -for_village(record.after(Dawn(None)), world)
            for seat in options:
                last = 2 * len(mind.pack.intersection(record.living)) >= len(record.living) - 1
                dead = 9 if last else 0.3 + _WORTH.get(world[seat].role, 0)
                dead -= 0 if last else for_village(record.after(Dawn(seat)), world)
                gain[seat] += (1 - guarded.get(seat, 0)) * (dead - unhurt)
        return max(gain, key=gain.__getitem__)


def _wolf_speeches(record: Record, mind: Mind) -> list[Statement]:
    me, claim, told = mind.me, record.claims.get(mind.me), record.findings.get(mind.me, {})
    accusers, odds = record.accusers(), mind.suspicion(record)
    prey = sorted((s for s in record.living if s not in mind.pack), key=lambda seat: -accusers[seat] - odds[seat])[:2]
    speeches = [Statement(by=me, claim=claim, findings=[], accused=seat) for seat in prey]
    if claim is None and record.mix[DOCTOR]:
        speeches.append(Statement(by=me, claim=DOCTOR, findings=[], accused=prey[0]))
    if claim != DOCTOR and record.mix[SEER]:
        partners = [seat for seat in record.living if seat in mind.pack and seat != me]
        stories = [*((seat, True, seat) for seat in prey), *((seat, False, prey[0]) for seat in partners[:1])]
        for seat, is_wolf, accused in stories:
            if seat not in told and record.could_be_true(me, told | {seat: is_wolf}):
                speeches.append(Statement(by=me, claim=SEER, findings=[[seat, is_wolf]], accused=accused))
    return speeches

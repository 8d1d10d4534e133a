"""A probability for every deal of the roles, updated by Bayes' rule on all that each player says and does.

Given the deal, players act independently. So a deal's weight is a product with one factor for each seat: how likely
its conduct is in that role, averaged over the characters. Those factors are what is kept, as the deals of a large
table run to millions.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from random import Random

from games.werewolf.knowledge import Statement, WerewolfSnapshot
from games.werewolf.packs import Pack, fits
from games.werewolf.players.characters import Character
from games.werewolf.players.mind import Mind, attacks, shares
from games.werewolf.players.record import Dawn, Dusk, Event, Record, claimed_in, public_events
from games.werewolf.settings import DOCTOR, SEER, VILLAGER, WEREWOLF

Holding = str | Pack
"""What a seat may hold: a role in the village, or a place in one pack."""

_VILLAGE = (SEER, DOCTOR, VILLAGER)
_SLIP = 0.03
"""How often a player of any character is taken to do something else."""
_ERRATIC = 0.03
"""The share of players taken to fit no character: they choose at random, and may claim anything."""
_IDLE_CLAIM, _IDLE_CLAIM_BY_WOLF = 0.02, 0.1
_ODD_ATTACK = 0.1


class Deals:
    def __init__(self, known: WerewolfSnapshot, characters: Sequence[Character], *, conduct: bool = True) -> None:
        """Without `conduct`, only the rules and the seat's own knowledge count."""
        self.record = Record(known["mix"])
        self._characters, self._conduct = characters, conduct
        self._me, self._seen = known["seat"], 0
        self._roles: list[str | None] = []
        self._nights: dict[Pack, float] = defaultdict(partial(float, 1))
        start = [*[(1 - _ERRATIC) / len(characters)] * len(characters), _ERRATIC]
        self._fit: dict[tuple[int, Holding], list[float]] = defaultdict(start.copy)
        """For a seat and a holding, the joint chance of each character, then of none, and the conduct so far."""
        self.packs: dict[Pack, float] = {}

    def update(self, known: WerewolfSnapshot) -> None:
        self._roles = known["roles"]
        certain = {seat: role == WEREWOLF for seat, role in enumerate(self._roles) if role}
        if known["mix"][DOCTOR] == 1:
            quiet = [past for past in known["rounds"] if past["killed"] is None]
            certain |= {saved: False for past in quiet for _, saved in past["protected"]}
        events = list(public_events(known))
        for event in events[self._seen :]:
            if self._conduct:
                self._weigh(event, [pack for pack in self.record.packs if fits(pack, certain)])
            self.record.note(event)
        self._seen = len(events)
        packs = [pack for pack in self.record.packs if fits(pack, certain)]
        self._rescale(packs)
        weights = [self._pack_weight(pack) for pack in packs]
        total = sum(weights)
        self.packs = {pack: weight / total for pack, weight in zip(packs, weights, strict=True)}

    def wolf_chance(self, seat: int) -> float:
        return sum(chance for pack, chance in self.packs.items() if seat in pack)

    def sample(self, rng: Random) -> dict[int, Mind]:
        """A deal drawn by its probability, with a character for each seat and findings for each Seer."""
        [pack] = rng.choices(list(self.packs), list(self.packs.values()))
        minds = {wolf: Mind(wolf, WEREWOLF, self._character(wolf, pack, rng), pack) for wolf in sorted(pack)}
        village, left = self._village(pack), dict(self.record.mix)
        for index, (seat, factors) in enumerate(village.items(), 1):
            rest = _ways(list(village.values())[index:], left[SEER], left[DOCTOR])
            ways = [rest.get((left[SEER] - (r == SEER), left[DOCTOR] - (r == DOCTOR)), 0) for r in _VILLAGE]
            [role] = rng.choices(_VILLAGE, [factor * way for factor, way in zip(factors, ways, strict=True)])
            left[role] -= 1
            findings = self._findings(seat, pack, rng) if role == SEER else {}
            minds[seat] = Mind(seat, role, self._character(seat, role, rng), findings=findings)
        return minds

    def _rescale(self, packs: list[Pack]) -> None:
        """Only the ratios among a seat's factors matter, and the product of many small ones would underflow."""
        for seat in range(self.record.seats):
            factors = [self._fit[seat, holding] for holding in _holdings(seat, packs)]
            largest = max(map(sum, factors))
            for fit in factors:
                fit[:] = [chance / largest for chance in fit]

    def _character(self, seat: int, holding: Holding, rng: Random) -> Character:
        return rng.choices(self._characters, self._fit[seat, holding][:-1])[0]

    def _findings(self, seer: int, pack: Pack, rng: Random) -> dict[int, bool]:
        told = self.record.findings.get(seer, {})
        fresh = [seat for seat in self.record.living if seat != seer and seat not in told]
        seen = rng.sample(fresh, min(len(fresh), 0 if seer in self.record.accusing else 1))
        return {seat: seat in pack for seat in (*told, *seen)}

    def _village(self, pack: Pack) -> dict[int, list[float]]:
        """For each seat outside `pack`, its factor as a Seer, a Doctor and a Villager."""
        village = {}
        for seat, known in enumerate(self._roles):
            if seat not in pack:
                village[seat] = [sum(self._fit[seat, role]) * (known in (None, role)) for role in _VILLAGE]
                if self._conduct and seat != self._me and not fits(pack, self.record.findings.get(seat, {})):
                    village[seat][0] *= _SLIP * _ERRATIC
        return village

    def _pack_weight(self, pack: Pack) -> float:
        seers, doctors = self.record.mix[SEER], self.record.mix[DOCTOR]
        weight = self._nights[pack] * _ways(list(self._village(pack).values()), seers, doctors)[seers, doctors]
        for wolf in pack:
            weight *= sum(self._fit[wolf, pack])
        return weight

    def _weigh(self, event: Event, packs: list[Pack]) -> None:
        record = self.record
        if isinstance(event, Dawn):
            if event.killed is not None:
                for pack in packs:
                    chances = shares(attacks(record, pack))
                    self._nights[pack] *= (1 - _ODD_ATTACK) * chances.get(event.killed, 0) + _ODD_ATTACK / len(chances)
        elif isinstance(event, Dusk):
            for voter, target in event.ballots.items():
                if voter != self._me:
                    self._weigh_choice(record, voter, target, packs, voting=True)
        elif event["by"] != self._me:
            self._weigh_story(event, packs)
            if event["by"] not in record.accusing:  # Saying it again is no further evidence.
                self._weigh_accusation(event, packs)

    def _weigh_story(self, said: Statement, packs: list[Pack]) -> None:
        record, by = self.record, said["by"]
        claim = next(iter(claimed_in(said)), None)
        told = record.findings.get(by, {})
        news = {seat: bool(is_wolf) for seat, is_wolf in said["findings"] if seat not in told}
        found_none = (1 - record.mix[WEREWOLF] / (record.seats - 1)) ** (by not in record.accusing)
        fresh = by not in record.claims and (claim or by not in record.accusing)
        if not (fresh or news):
            return

        def likelihood(mind: Mind) -> float:
            role, chance = mind.claiming(record)
            if not fresh:
                chance = 1
            elif claim is None:
                chance = (1 - chance) * (found_none if mind.role == SEER else 1)
            elif claim != role:
                chance = 0
            for seat, is_wolf in news.items() if mind.pack else ():
                frames = 0 if seat in mind.pack else 1 if record.claims.get(seat) == SEER else mind.character.frames
                chance *= (1 - _SLIP) * (frames if is_wolf else 1 - frames) + _SLIP / 2
            return chance

        anyhow = 1 if not fresh else _IDLE_CLAIM if claim else 1 - _IDLE_CLAIM
        for holding in _holdings(by, packs):
            minds = [_mind(by, holding, character, told | news) for character in self._characters]
            idle = _IDLE_CLAIM_BY_WOLF if claim and fresh and not isinstance(holding, str) else anyhow
            self._scale(by, holding, list(map(likelihood, minds)), idle)

    def _weigh_accusation(self, said: Statement, packs: list[Pack]) -> None:
        by, accused = said["by"], said["accused"]
        chances = [c.accuses if accused is not None else 1 - c.accuses for c in self._characters]
        for holding in _holdings(by, packs):
            self._scale(by, holding, chances, 0.5)
        if accused is not None:
            self._weigh_choice(self.record.after(said | {"accused": None}), by, accused, packs, voting=False)

    def _weigh_choice(self, record: Record, by: int, target: int, packs: list[Pack], *, voting: bool) -> None:
        anyhow, told = 1 / (len(record.living) - 1), record.findings.get(by, {})

        def leanings(role: str) -> list[dict[int, float]]:
            minds = (Mind(by, role, character, findings=told if role == SEER else {}) for character in self._characters)
            return [shares(mind.leaning(record, voting=voting)) for mind in minds]

        # A role changes how a player reads the record only once someone has claimed it.
        by_role = {role: leanings(role) for role in _VILLAGE if role == VILLAGER or role in record.claims.values()}
        for role in _VILLAGE:
            self._scale(by, role, [leaning[target] for leaning in by_role.get(role, by_role[VILLAGER])], anyhow)
        posing = by_role[record.claims.get(by, VILLAGER)]
        sparing = [Mind(by, WEREWOLF, character).sparing(voting=voting) for character in self._characters]
        for pack in packs:
            if by in pack:
                chances = []
                for leaning, spared in zip(posing, sparing, strict=True):
                    total = sum(share * spared if seat in pack else share for seat, share in leaning.items())
                    chances.append(leaning[target] * (spared if target in pack else 1) / total)
                self._scale(by, pack, chances, anyhow)

    def _scale(self, seat: int, holding: Holding, chances: list[float], anyhow: float) -> None:
        """Take in an act that has these `chances` by character, and the chance `anyhow` from an erratic player."""
        factors = [*((1 - _SLIP) * chance + _SLIP * anyhow for chance in chances), anyhow]
        fit = self._fit[seat, holding]
        fit[:] = [before * factor for before, factor in zip(fit, factors, strict=True)]


def _holdings(seat: int, packs: list[Pack]) -> list[Holding]:
    return [*_VILLAGE, *(pack for pack in packs if seat in pack)]


def _mind(seat: int, holding: Holding, character: Character, told: Mapping[int, bool]) -> Mind:
    if isinstance(holding, str):
        return Mind(seat, holding, character, findings=told if holding == SEER else {})
    return Mind(seat, WEREWOLF, character, holding)


def _ways(village: Sequence[Sequence[float]], seers: int, doctors: int) -> dict[tuple[int, int], float]:
    """By the number of Seers and of Doctors among these seats, the summed weight of the ways to deal them."""
    ways = {(0, 0): 1.0}
    for as_seer, as_doctor, as_villager in village:
        ways = {
            (s, d): ways.get((s, d), 0) * as_villager
            + ways.get((s - 1, d), 0) * as_seer
            + ways.get((s, d - 1), 0) * as_doctor
            for s in range(seers + 1)
            for d in range(doctors + 1)
        }
    return ways

"""The scripted player. It reads the structured part of speeches and never their words."""

from abc import ABC, abstractmethod
from functools import cached_property
from random import Random
from typing import Self, cast

from games.forms import Chances, Decision, Move, OneOf
from games.players import Seat
from games.werewolf.beliefs import Record
from games.werewolf.knowledge import Statement, WerewolfSnapshot
from games.werewolf.questions import CHANCES, NO_CLAIM, finding
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF

FOLLOWING = 0.06
"""How much suspicion a trusted player's accusation is worth today. Without it votes would scatter."""
DISTANCING = 0.4
"""How often a wolf's speech accuses a partner whom it has not yet accused. Two who never do stand out."""


class Bot:
    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = cast(WerewolfSnapshot, seat.snapshot())
        mind = (_Wolf if known["roles"][seat.index] == WEREWOLF else _Villager)(known, seat.index, seat.rng)
        if decision.kind == "bid":
            return str(mind.bid())
        field = decision.fields[0]
        stated = {}
        if isinstance(field, Chances) and isinstance(mind, _Villager):
            stated = {CHANCES: {name: mind.private[mind.names.index(name)] for name in field.options}}
        if decision.kind == "speak":
            return {**mind.speech(), **stated}
        if decision.kind == "vote":
            return {"vote": mind.names[mind.target()], **stated}
        assert isinstance(field, OneOf)
        if len(field.options) == 1:
            return field.options[0]
        return mind.names[mind.night([mind.names.index(name) for name in field.options])]


class _Mind(ABC):
    """What both sides share. It is built anew for each decision, so a skipped one does no harm."""

    eagerness = 2
    """The bid for a first speech of the day."""

    def __init__(self, known: WerewolfSnapshot, me: int, rng: Random) -> None:
        self.known, self.me, self.rng = known, me, rng
        self.names = known["names"]
        self.roles = known["roles"]
        self.others = [seat for seat in known["living"] if seat != self.me]
        self.today = known["rounds"][-1]["statements"]
        self.record = Record(known)

    @cached_property
    def public(self) -> list[float]:
        return self.record.suspicion()

    @cached_property
    def ranking(self) -> list[int]:
        """The living, most suspect first. It rests on public facts, so every bot arrives at the same order."""
        heat = list(self.public)
        latest = {said["by"]: said["accused"] for said in self.today if said["accused"] is not None}
        for by, accused in latest.items():
            heat[accused] += FOLLOWING * (1 - self.public[by])
        return sorted(self.known["living"], key=lambda seat: -heat[seat])

    def bid(self) -> int:
        claim, findings = self.story()
        unclaimed = claim is not None and self.me not in self.record.claimants[claim]
        if unclaimed or not self.record.findings[self.me].issuperset(findings):
            return 4
        return 1 if any(said["by"] == self.me for said in self.today) else self.eagerness

    def speech(self) -> dict[str, str | list[str]]:
        claim, findings = self.story()
        reports = [finding(self.names[seat], is_wolf) for seat, is_wolf in findings]
        accused = self.names[self._having_said(claim, findings).accused()]
        sentences = [f"I am a {claim}"] * bool(claim) + reports + [f"Let us all vote against {accused}"]
        words = ". ".join(sentences) + "."
        speech = {"say": words if len(words) <= self.known["speech_length"] else "", "accuse": accused}
        return {**speech, "claim": claim or NO_CLAIM, **({"findings": reports} if reports else {})}

    def accused(self) -> int:
        return self.target()

    def _having_said(self, claim: str | None, findings: list[tuple[int, bool]]) -> Self:
        *earlier, today = self.known["rounds"]
        said = Statement(by=self.me, claim=claim, findings=[list(pair) for pair in findings], accused=None)
        today = today | {"statements": [*self.today, said]}
        return type(self)(self.known | {"rounds": [*earlier, today]}, self.me, self.rng)

    @abstractmethod
    def story(self) -> tuple[str | None, list[tuple[int, bool]]]:
        """The role to claim now, and the findings to go with it."""

    @abstractmethod
    def target(self) -> int:
        """Whom to vote against."""

    @abstractmethod
    def night(self, options: list[int]) -> int: ...


class _Villager(_Mind):
    """The Seer tells all, the Doctor guards the Seer from hiding, and everyone votes as one."""

    @cached_property
    def private(self) -> list[float]:
        innocent = [seat for seat, role in enumerate(self.roles) if role not in (None, WEREWOLF)]
        if self.known["mix"][DOCTOR] == 1:
            quiet_nights = [past for past in self.known["rounds"] if past["killed"] is None]
            innocent += [saved for past in quiet_nights for _, saved in past["protected"]]
        return self.record.suspicion(innocent, [seat for seat, role in enumerate(self.roles) if role == WEREWOLF])

    def story(self) -> tuple[str | None, list[tuple[int, bool]]]:
        role = self.roles[self.me]
        if role == SEER:
            return SEER, [(seat, self.roles[seat] == WEREWOLF) for seat in self.others if self.roles[seat]]
        contested = len(self.record.claimants[DOCTOR]) >= self.known["mix"][DOCTOR]
        if role == DOCTOR and (contested or (self.today and self.ranking[0] == self.me)):
            return DOCTOR, []
        return None, []

    def target(self) -> int:
        return next(seat for seat in self.ranking if self.private[seat] > 0)

    def night(self, options: list[int]) -> int:
        if self.roles[self.me] == SEER:
            self.rng.shuffle(options)
            return min(options, key=lambda seat: abs(self.private[seat] - 0.5))
        seers = [seat for seat in self.record.claimants[SEER] if seat in self.others and self.private[seat] < 0.6]
        return min(seers, key=self.private.__getitem__, default=self.me)


class _Wolf(_Mind):
    """One of the pack disputes the Seer's claim. All vote together, and attack where the Doctor is least likely."""

    eagerness = 3

    @cached_property
    def prey(self) -> list[int]:
        return [seat for seat in self.ranking if self.roles[seat] != WEREWOLF]

    def story(self) -> tuple[str | None, list[tuple[int, bool]]]:
        mix, seers = self.known["mix"], self.record.claimants[SEER]
        if mix[SEER] and not seers:
            return None, []
        if self.me not in seers and (not mix[SEER] or any(self.roles[seat] == WEREWOLF for seat in seers)):
            cornered = self.today and self.ranking[0] == self.me
            return (DOCTOR if cornered and mix[DOCTOR] else None), []  # The real Doctor may come out to object.
        told, nights = self.record.findings[self.me], len(self.known["rounds"])
        findings = sorted(pair for pair in told if pair[0] in self.others)
        fresh = [seat for seat in self.prey if seat not in seers and seat not in dict(told)]
        if fresh and len(told) < nights:
            # The first finding is a true one, which nobody can contradict.
            frames = bool(told) and sum(is_wolf for _, is_wolf in told) < mix[WEREWOLF]
            findings.append((fresh[0], True) if frames else (fresh[-1], False))
        return SEER, findings[: min(nights, len(self.others))]

    def target(self) -> int:
        return self.prey[0]

    def accused(self) -> int:
        spared = [s for s in self.others if self.roles[s] == WEREWOLF and (self.me, s) not in self.record.accusations]
        return spared[0] if spared and self.rng.random() < DISTANCING else self.target()

    def night(self, options: list[int]) -> int:
        doctors, seers = ([s for s in self.record.claimants[role] if s in options] for role in (DOCTOR, SEER))
        if doctors:
            return doctors[0]
        village = self.record.seats - self.known["mix"][WEREWOLF]
        doctor_lives = self.known["mix"][DOCTOR] and self.rng.random() < (len(options) - 1) / (village - 1)
        if seers and not doctor_lives:
            return seers[0]
        self.rng.shuffle(options)
        return min(options, key=lambda seat: (seat in seers, self.public[seat]))

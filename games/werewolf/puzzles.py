"""Votes at which a Werewolf can be proved, from the rules and one premise that they state: only a Werewolf lies."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, permutations
from operator import and_
from typing import Any, ClassVar, NamedTuple, cast

from games.forms import Decision
from games.players import Seat
from games.puzzles.finder import Finder, Solution
from games.werewolf.knowledge import Statement, WerewolfSnapshot
from games.werewolf.settings import DOCTOR, SEER, VILLAGER, WEREWOLF

_MOST_DOUBT = 0.5
"""Each wrong option is a Werewolf in at most this share of the packs that fit."""

_Roles = tuple[str, ...]


class _Fact(NamedTuple):
    spoken: bool
    deals: int
    """A bit for each deal of the roles that fits it."""


class WerewolfFinder(Finder):
    themes: ClassVar = {
        "elimination": "the deaths, the exiles and the seat's own nights leave no pack without this player.",
        "liar": "the claims cannot all be true unless this player is a Werewolf.",
    }
    per_match = 1

    def line_up(self) -> tuple[dict[str, Any], Sequence[str]]:
        villagers = self.rng.choice([3, 4, 5])
        return {"villagers": villagers, "floor": "turns", "open_votes": True, "first_night": "quiet"}, ["stranger"]

    def solution(self, seat: Seat, decision: Decision) -> Solution | None:
        if decision.kind != "vote":
            return None
        known = cast(WerewolfSnapshot, seat.snapshot())
        if WEREWOLF in (known["roles"][other] for other in known["living"]):  # Then there is nothing to work out.
            return None
        deals = list(_deals(known, seat.index))

        def fitting(holds: Callable[[_Roles], bool]) -> int:
            return sum(1 << number for number, roles in enumerate(deals) if holds(roles))

        facts = [_Fact(spoken, fitting(holds)) for spoken, holds in _facts(known, seat.index)]
        possible = _all_of(facts)
        packs = {_pack(roles) for number, roles in enumerate(deals) if possible >> number & 1}
        others = [other for other in known["living"] if other != seat.index]
        counts = {other: sum(other in pack for pack in packs) for other in others}
        proved = [other for other in others if counts[other] == len(packs)]
        if not packs or not proved or any(_MOST_DOUBT * len(packs) < count < len(packs) for count in counts.values()):
            return None
        innocent = [sum(1 << n for n, roles in enumerate(deals) if roles[wolf] != WEREWOLF) for wolf in proved]
        proof = next(
            some
            for size in range(1, len(facts) + 1)
            for some in combinations(facts, size)
            if not all(_all_of(some) & cleared for cleared in innocent)
        )
        theme = "liar" if any(fact.spoken for fact in proof) else "elimination"
        return Solution.among(theme, [known["names"][wolf] for wolf in proved], len(proof), "vote")


def _deals(known: WerewolfSnapshot, me: int) -> Iterator[_Roles]:
    """Each deal that gives the seat its own role."""
    own = cast(str, known["roles"][me])
    others = [seat for seat in range(len(known["names"])) if seat != me]
    special = [role for role in (SEER, DOCTOR) for _ in range(known["mix"][role] - (role == own))]
    for pack in combinations(others, known["mix"][WEREWOLF]):
        for holders in permutations([seat for seat in others if seat not in pack], len(special)):
            held = {me: own, **dict.fromkeys(pack, WEREWOLF), **dict(zip(holders, special, strict=True))}
            yield tuple(held.get(seat, VILLAGER) for seat in range(len(others) + 1))


def _facts(known: WerewolfSnapshot, me: int) -> Iterator[tuple[bool, Callable[[_Roles], bool]]]:
    """Each with whether it was spoken. All that one player has said is one fact."""

    def innocent(seat: int) -> Callable[[_Roles], bool]:
        return lambda roles: roles[seat] != WEREWOLF

    def holds(seat: int, role: str) -> Callable[[_Roles], bool]:
        return lambda roles: roles[seat] == role

    def goes_on(living: list[int]) -> Callable[[_Roles], bool]:
        return lambda roles: 0 < 2 * sum(roles[seat] == WEREWOLF for seat in living) < len(living)

    def honest(seat: int, said: list[Statement]) -> Callable[[_Roles], bool]:
        return lambda roles: roles[seat] == WEREWOLF or all(_is_true(one, roles) for one in said)

    yield from ((False, holds(seat, role)) for seat, role in enumerate(known["roles"]) if role and seat != me)
    for past in known["rounds"]:
        if past["killed"] is not None:
            yield False, innocent(past["killed"])
        elif known["mix"][DOCTOR] == 1:
            yield from ((False, innocent(saved)) for _, saved in past["protected"])
    yield False, goes_on(known["living"])
    statements = [one for past in known["rounds"] for one in past["statements"] if one["claim"] or one["findings"]]
    for seat in sorted({one["by"] for one in statements} - {me}):
        yield True, honest(seat, [one for one in statements if one["by"] == seat])


def _is_true(said: Statement, roles: _Roles) -> bool:
    role = roles[said["by"]]
    found = all((roles[seat] == WEREWOLF) == bool(is_wolf) for seat, is_wolf in said["findings"])
    return said["claim"] in (None, role) and found and (role == SEER or not said["findings"])


def _pack(roles: _Roles) -> frozenset[int]:
    return frozenset(seat for seat, role in enumerate(roles) if role == WEREWOLF)


def _all_of(facts: Sequence[_Fact]) -> int:
    return reduce(and_, (fact.deals for fact in facts))

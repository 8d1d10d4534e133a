"""What a user can choose about a match."""

import re
from collections import Counter
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from games._common.errors import InputError, brief, unknown
from games._common.settings import Settings, fold

SEER, DOCTOR, VILLAGER, WEREWOLF = ROLES = ("Seer", "Doctor", "Villager", "Werewolf")
VILLAGE, WOLVES = "village", "wolves"
NOBODY = "Nobody"
MAX_PLAYERS = 16
MAX_NAME_LENGTH = 12

_ROLE_NAMES = {fold(role): role for role in ROLES}
_RESERVED = {*_ROLE_NAMES, fold(NOBODY), "moderator", "you", "all", "day", "night"}


def side_for(role: str) -> str:
    return WOLVES if role == WEREWOLF else VILLAGE


class WerewolfSettings(Settings):
    werewolves: int = Field(2, ge=1, le=4)
    """They know each other, and attack one player each night."""
    seers: int = Field(1, ge=0, le=2)
    """Each learns one player's role every night."""
    doctors: int = Field(1, ge=0, le=2)
    """Each protects one player every night."""
    villagers: int = Field(4, ge=0, le=MAX_PLAYERS - 1)
    """They have only their voice and their vote."""
    max_rounds: int = Field(10, ge=1, le=30)
    """After so many nights and days, the match is a draw."""
    floor: Literal["bids", "turns"] = "bids"
    """Who speaks: the highest bidder each time, or every living player once, in a random order."""
    speeches: int = Field(8, ge=0, le=30)
    """Speeches in a day, when the floor is bid for."""
    open_votes: bool = False
    """Each ballot is announced, and not only the outcome."""
    first_night: Literal["full", "quiet"] = "full"
    """On a quiet one nobody is attacked or asked, and each Seer's first finding is drawn by lot."""
    beliefs: Literal["never", "votes", "always"] = "never"
    """When the village's seats say in private who may be a Werewolf. `always` is with each speech and each vote."""
    speech_length: int = Field(800, ge=50, le=4000)
    """The most characters in a speech."""
    notes_length: int = Field(800, ge=50, le=4000)
    """The most characters in the private notes that go with a vote."""

    # These three take the place of chance, to replay a recorded game.
    names: tuple[str, ...] = Field((), max_length=MAX_PLAYERS)
    """By seat."""
    deal: tuple[str, ...] = Field((), max_length=MAX_PLAYERS)
    """Roles by seat."""
    speakers: tuple[str, ...] = Field((), max_length=900)
    """A name for each speech of the match, who gets the floor if it is among the highest bidders."""

    @field_validator("names", "deal", "speakers", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in re.split(r"[,;\n]", value) if part.strip()]
        return value

    @field_validator("names")
    @classmethod
    def _plain_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for index, name in enumerate(names):
            if not name.isalpha() or len(name) > MAX_NAME_LENGTH:
                raise InputError(f"{brief(name)} must be one word of at most {MAX_NAME_LENGTH} letters.")
            if fold(name) in _RESERVED:
                raise InputError(f"{name!r} has a meaning in the game. Choose another name.")
            if fold(name) in map(fold, names[:index]):
                raise InputError(f"{name!r} is listed twice. Give each seat its own name.")
        return names

    @field_validator("deal")
    @classmethod
    def _known_roles(cls, roles: tuple[str, ...]) -> tuple[str, ...]:
        for role in roles:
            if fold(role) not in _ROLE_NAMES:
                raise unknown("role", role, ROLES)
        return tuple(_ROLE_NAMES[fold(role)] for role in roles)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        players = len(self.roles)
        if players > MAX_PLAYERS:
            raise InputError(f"these roles make {players} players; the limit is {MAX_PLAYERS}. Lower `villagers`.")
        if players < 2 * self.werewolves + 2:
            raise InputError(
                f"werewolves: {self.werewolves} would win on the first night. "
                f"Raise `villagers` until there are {2 * self.werewolves + 2} players."
            )
        if self.names and len(self.names) != players:
            raise InputError(f"names: needs {players} names, one for each seat, not {len(self.names)}.")
        if self.deal and Counter(self.deal) != Counter(self.roles):
            raise InputError(f"deal: needs these roles, in any order: {', '.join(self.roles)}.")
        if self.speakers and (not self.names or self.floor != "bids"):
            raise InputError("speakers: needs `names` and `floor: bids`.")
        for name in self.speakers:
            if name not in self.names:
                raise InputError(f"speakers: {unknown('name', name, self.names)}")
        return self

    @property
    def mix(self) -> dict[str, int]:
        return {SEER: self.seers, DOCTOR: self.doctors, VILLAGER: self.villagers, WEREWOLF: self.werewolves}

    @property
    def roles(self) -> list[str]:
        return [role for role, count in self.mix.items() for _ in range(count)]

    @property
    def usual_days(self) -> int:
        """The days that a seat lives to see in a typical match. Sums over days are divided by it."""
        return min(max(1, (len(self.roles) - 3) // 2), self.max_rounds)

    @property
    def scene(self) -> str:
        mix = "".join(f"{count}{role[0].lower()}" for role, count in self.mix.items())
        return "standard" if mix == "1s1d4v2w" else mix

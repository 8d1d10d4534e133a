"""All that there is to know about a match."""

import json
import re
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from games.beliefs import Belief, Utterance
from games.diplomacy.board import FIRST_YEAR, POWERS
from games.diplomacy.pacts import Pacts
from games.diplomacy.position import Given, Position
from games.diplomacy.settings import DiplomacySettings
from games.forms import Answer
from games.text import quoted

SPRING, AUTUMN, WINTER = "Spring", "Autumn", "Winter"
MOVEMENT, RETREATS, ADJUSTMENTS = "movement", "retreats", "adjustments"
PRESS = "press"
EVERYONE = "all"
PHASES_SHOWN = 3
NEWS_SHOWN = 16
_LOGGED_MESSAGE = re.compile(r'\[([^]]+)\] (\w+) to (\w+): (".*")')


class Message(NamedTuple):
    when: str
    sender: str
    to: str
    text: str

    def __str__(self) -> str:
        return f"[{self.when}] {self.sender} to {self.to}: {quoted(self.text)}"

    @classmethod
    def in_log(cls, event: str) -> "Message | None":
        """The reverse of `str`."""
        found = _LOGGED_MESSAGE.fullmatch(event)
        return cls(found[1], found[2], found[3], json.loads(found[4])) if found else None

    def as_chat(self) -> dict[str, str]:
        return {"from": self.sender, "to": self.to, "text": self.text}


class Played(NamedTuple):
    title: str
    orders: list[Given]

    def lines(self) -> list[str]:
        """One for each power that gave orders."""
        by_power = {power: [str(given) for given in self.orders if given.power == power] for power in POWERS}
        return [f"{power}: {'; '.join(orders)}" for power, orders in by_power.items() if orders]


@dataclass(slots=True)
class Memory:
    """What one power remembers of its talks."""

    messages: deque[Message]
    news: deque[str] = field(default_factory=lambda: deque(maxlen=NEWS_SHOWN))
    summary: str = ""


class State:
    def __init__(self, settings: DiplomacySettings, welfare_rules: bool) -> None:
        self.settings = settings
        self.welfare_rules = welfare_rules
        self.position = Position.opening()
        self.year, self.season, self.phase = FIRST_YEAR, SPRING, MOVEMENT
        self.round = 1
        """Of press. Orders follow the last."""
        self.answers: dict[str, Answer] = {}
        """Sealed until everyone asked has answered."""
        self.welfare = dict.fromkeys(POWERS, 0)
        self.pacts = Pacts()
        self.memories = {power: Memory(deque(maxlen=settings.memory)) for power in POWERS}
        self.all_messages: deque[Message] = deque(maxlen=settings.memory)
        self.history: deque[Played] = deque(maxlen=PHASES_SHOWN)
        self.last_movement = Played("", [])
        self.beliefs: list[Belief] = []
        self.utterances: list[Utterance] = []
        self.ending = ""

    @property
    def date(self) -> str:
        return f"{self.season} {self.year}"

    @property
    def title(self) -> str:
        return f"{self.date} {self.phase}"

    @property
    def period(self) -> int:
        """Seasons and winters gone by."""
        return 3 * (self.year - FIRST_YEAR) + (SPRING, AUTUMN, WINTER).index(self.season)

    @property
    def rounds(self) -> int:
        talks = self.phase == MOVEMENT or (self.phase == ADJUSTMENTS and self.settings.winter_press)
        return self.settings.press_rounds if talks else 0

    @property
    def talking(self) -> bool:
        return self.round <= self.rounds

    @property
    def step(self) -> str:
        if self.ending:
            return "the match is over"
        return f"press round {self.round} of {self.rounds}" if self.talking else self.phase

    def in_play(self) -> list[str]:
        return [power for power in POWERS if self.position.in_play(power)]

    def talkers(self) -> list[str]:
        """A power with no units has nothing to promise, except in winter, when it may build."""
        armed = set(self.position.units.values())
        return [power for power in self.in_play() if power in armed or self.season == WINTER]

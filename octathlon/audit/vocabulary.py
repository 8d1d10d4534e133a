"""All that an audit's search knows of a game: the labels that its forms offer, and which `bot` chooses when."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from random import Random
from typing import cast

from games import Decision, Move, OneOf, Player, Seat, SeveralOf
from octathlon.audit.policies import Rule, Timetable, patterns_for

_STAR_WEIGHT = 0.3


@dataclass
class Vocabulary:
    offered: Counter[str] = field(default_factory=Counter)
    """By pattern, in how many fields it fitted an option."""
    chosen: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By pattern, the number of each decision in which it was chosen."""
    recordings: list[list[tuple[str, ...]]] = field(default_factory=list)
    """What each seat that was watched chose."""
    longest_list: int = 1

    @property
    def decisions(self) -> int:
        """The most that one seat made."""
        return max(map(len, self.recordings), default=1)

    def timetables(self) -> list[Timetable]:
        return [tuple(recording) for recording in self.recordings]

    def note(self, recording: list[tuple[str, ...]], decision: Decision, move: Move) -> None:
        answer, labels = decision.checked(move), list[str]()
        for part in decision.fields:
            if isinstance(part, OneOf | SeveralOf):
                self.offered.update(list(dict.fromkeys(p for label in part.options for p in patterns_for(label))))
                labels += [value] if isinstance(value := answer[part.name], str) else value
                self.longest_list = max(self.longest_list, part.at_most if isinstance(part, SeveralOf) else 1)
        for pattern in (pattern for label in labels for pattern in patterns_for(label)):
            self.chosen[pattern].append(len(recording))
        recording.append(tuple(labels))

    def drop_lone_stars(self) -> None:
        """A pattern that fits only one label is another name for it."""
        fits = Counter(pattern for label in self.offered if "*" not in label for pattern in patterns_for(label)[1:])
        for pattern in [pattern for pattern, labels in fits.items() if labels == 1]:
            self.offered.pop(pattern, None)
            self.chosen.pop(pattern, None)

    def favourites(self, until: int | None = None) -> list[str]:
        """Whole labels, the most chosen first. `until` counts only so many of each seat's decisions."""
        counts = {pattern: len(self._uses(pattern, until)) for pattern in self.chosen if "*" not in pattern}
        return sorted(filter(counts.get, counts), key=lambda pattern: -counts[pattern])

    def draw(self, rng: Random) -> str:
        """Mostly something that `bot` uses."""
        if self.chosen and rng.random() < 0.85:
            weights = [len(uses) ** 0.5 * (_STAR_WEIGHT if "*" in p else 1) for p, uses in self.chosen.items()]
            return rng.choices(list(self.chosen), weights)[0]
        return rng.choices(list(self.offered), list(self.offered.values()))[0]

    def timed(self, pattern: str, until: int | None = None) -> Rule:
        """As early and as often as `bot` chooses it."""
        if not (uses := self._uses(pattern, until)):
            return Rule(pattern)
        rate = len(uses) / len(self.recordings) / (max(uses) - min(uses) + 1)
        return Rule(pattern, min(uses), None, max(1, round(1 / rate)), min(max(1, round(rate)), self.longest_list))

    def _uses(self, pattern: str, until: int | None) -> list[int]:
        return [number for number in self.chosen.get(pattern, ()) if until is None or number < until]


class Observer:
    """Plays as `player` does, and adds what it meets to the `vocabulary`."""

    def __init__(self, player: Player, vocabulary: Vocabulary) -> None:
        self._player, self._vocabulary = player, vocabulary
        self._recording: list[tuple[str, ...]] = []
        vocabulary.recordings.append(self._recording)

    def decide(self, seat: Seat, decision: Decision) -> Move:
        move = cast(Move, self._player.decide(seat, decision))
        self._vocabulary.note(self._recording, decision, move)
        return move

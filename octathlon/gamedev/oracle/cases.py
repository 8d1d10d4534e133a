"""The cases of each check, drawn alike for every game. `tabletop/tests/kit.js` puts a page through them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from urllib.parse import quote, urlencode

from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.referee import PageMove, Policy, Referee, SpecRule, Transition
from octathlon.gamedev.oracle.tactics import Tactic, tactic_cases

CASES_PER_RULE = 6
_MOVES_AFTER = 3
_TRIES = 20_000
_LONGEST_GAME = 400
_NEAR_MISSES = 14
_NONSENSE = ("", "Nonsense")
_TWINS = 3
_SMALL_GAMES = 12


@dataclass(frozen=True)
class Line:
    """Play from a position. `key` is the step that it was drawn for."""

    rule: str
    position: Record
    steps: Sequence[Transition]
    key: int = 0


@dataclass(frozen=True)
class Oracle:
    referee: type[Referee]
    topics: Mapping[str, Sequence[SpecRule]]
    """The rules of each check that tests rules."""
    crowded: Sequence[SpecRule]
    """The fullest screens that must still fit the window."""
    overfull: Sequence[SpecRule]
    """Fuller ones, which may scroll, but must still take clicks."""
    secrets: Sequence[SpecRule]
    """Play in which a page could give something away."""
    tactics: Mapping[str, Tactic]
    """The positions of each check that tests the computer's choices."""
    own_checks: Mapping[str, Callable[[Random], list[Record]]]

    def cases(self, check: str, seed: int) -> list[Record]:
        rng = Random(f"{seed}/{check}")
        if check in self.topics:
            rules = [rule for rule in self.topics[check] for _ in range(CASES_PER_RULE)]
            return [self._case(self._line(rule, rng), rng) for rule in rules]
        if check in self.tactics:
            return tactic_cases(self.referee, self.tactics[check], rng)
        shared: dict[str, Callable[[Random], Iterator[Record]]] = {
            "p0-launch": self._deals,
            "p0-positions": self._positions,
            "p1-whole-games": self._whole_games,
            "p1-illegal-moves": self._illegal_moves,
            "p1-views": self._views,
            "p1-screen": self._views,
            "p1-legible": self._crowded,
            "p1-secrets": self._twins,
            "p1-clicks": self._clicks,
            "p1-wrong-clicks": self._wrong_clicks,
            "p1-hot-seat": self._hot_seat,
            "p1-computer": self._deals,
        }
        return list((self.own_checks.get(check) or shared[check])(rng))

    def _play(self, position: Record, policy: Policy | None, rng: Random) -> Iterator[Transition]:
        referee = self.referee(position)
        before = referee.snapshot()
        moves: list[PageMove] = []
        while before["decision"]:
            move = (policy and policy(referee, rng)) or ""
            if not (move and referee.allows(move)):
                move = referee.sample(rng)
            referee.play(move)
            step = Transition(before, move, referee.snapshot(), tuple(moves))
            yield step
            before = step.after
            moves.append(move)

    def _line(self, rule: SpecRule, rng: Random) -> Line:
        for _ in range(_TRIES):
            position, steps = rule.position(rng), []
            play = self._play(position, rule.policy, rng)
            for step in islice(play, rule.moves):
                steps.append(step)
                if rule.shows(step):
                    return Line(rule.name, position, [*steps, *islice(play, _MOVES_AFTER)], len(steps) - 1)
        raise RuntimeError(f"No position showed the rule: {rule.name}")

    def _lines(self, rng: Random) -> list[Line]:
        return [self._line(rule, rng) for rules in self.topics.values() for rule in rules]

    def _replay(self, line: Line) -> Iterator[Referee]:
        referee = self.referee(line.position)
        yield referee
        for step in line.steps:
            referee.play(step.move)
            yield referee

    def _case(self, line: Line, rng: Random, *, views: bool = False) -> Record:
        referee = self.referee(line.position)
        case = {
            "rule": line.rule,
            "position": line.position,
            "seat": rng.randrange(referee.seats),
            "moves": [step.move for step in line.steps],
            "states": [referee.snapshot(), *(step.after for step in line.steps)],
            "key": line.key,
        }
        if views:
            case["views"] = [[now.snapshot(seat) for seat in range(now.seats)] for now in self._replay(line)]
        return case

    def _dealt(self, setup: str | int, most: int, rng: Random) -> tuple[Line, Record]:
        settings, position = self.referee.deal(setup, rng)
        name = f"A game of {setup}{' players' * isinstance(setup, int)}"
        line = Line(name, position, list(islice(self._play(position, None, rng), most)))
        return line, {"query": urlencode(settings, safe=",", quote_via=quote)}

    def _deals(self, rng: Random) -> Iterator[Record]:
        for setup in self.referee.setups:
            line, address = self._dealt(setup, 0, rng)
            yield self._case(line, rng, views=True) | address

    def _positions(self, rng: Random) -> Iterator[Record]:
        return (self._case(replace(line, steps=()), rng) for line in self._lines(rng))

    def _whole_games(self, rng: Random) -> Iterator[Record]:
        return (self._case(self._dealt(setup, _LONGEST_GAME, rng)[0], rng) for setup in self.referee.setups)

    def _views(self, rng: Random) -> Iterator[Record]:
        return (self._case(line, rng, views=True) for line in self._lines(rng))

    def _crowded(self, rng: Random) -> Iterator[Record]:
        for rule in self.crowded:
            line = self._line(rule, rng)
            yield self._case(line, rng, views=True) | {"seat": line.steps[line.key].seat}

    def _illegal(self, referee: Referee, rng: Random) -> list[PageMove]:
        return list(islice((move for move in referee.near_misses(rng) if not referee.allows(move)), _NEAR_MISSES))

    def _illegal_moves(self, rng: Random) -> Iterator[Record]:
        for line in self._lines(rng):
            illegal = [[*self._illegal(referee, rng), *_NONSENSE] for referee in self._replay(line)]
            yield self._case(line, rng) | {"illegal": illegal}

    def _gestures(self, rng: Random) -> list[Line]:
        """A line for each way of clicking a move, which is its key step."""
        found: dict[str, Line] = {}
        for line in self._lines(rng):
            for key, step in enumerate(line.steps):
                name = self.referee.gesture(step)
                if name not in found or key == line.key:
                    found[name] = Line(name, line.position, line.steps[: key + 2], key)
        return list(found.values())

    def _clicks(self, rng: Random) -> Iterator[Record]:
        for line in [*self._gestures(rng), *(self._line(rule, rng) for rule in self.overfull)]:
            yield self._case(line, rng, views=True) | {"seat": line.steps[line.key].seat}

    def _wrong_clicks(self, rng: Random) -> Iterator[Record]:
        for line in self._gestures(rng):
            *_, referee = self._replay(replace(line, steps=line.steps[: line.key]))
            yield self._case(line, rng, views=True) | {"illegal": self._illegal(referee, rng)}

    def _hot_seat(self, rng: Random) -> Iterator[Record]:
        """The opening of the largest game, and the shortest of several small ones. Each has another deal beside it."""
        small, large = self.referee.setups[0], self.referee.setups[-1]
        games = [self._dealt(small, _LONGEST_GAME, rng) for _ in range(_SMALL_GAMES)]
        shortest = min(games, key=lambda game: len(game[0].steps))
        for setup, (line, address) in ((small, shortest), (large, self._dealt(large, 8, rng))):
            other = self._dealt(setup, 0, rng)[1]["query"].partition("&")[0]
            rest = address["query"].partition("&")[2]
            yield self._case(line, rng, views=True) | address | {"otherQuery": f"{other}&{rest}"}

    def _twins(self, rng: Random) -> Iterator[Record]:
        for rule in self.secrets:
            twins = (self._twin(self._line(rule, rng), rng) for _ in range(_TRIES))
            yield from islice(filter(None, twins), _TWINS)

    def _twin(self, line: Line, rng: Random) -> Record | None:
        """Two games that one seat cannot tell apart, as far as the key step at least."""
        case = self._case(line, rng, views=True)
        seat = case["seat"]
        position = self.referee.twin(line.position, seat, line.steps, rng)
        referee = self.referee(position)
        if position == line.position or referee.snapshot(seat) != case["views"][0][seat]:
            return None
        moves: list[PageMove] = []
        for step, views in zip(line.steps, case["views"][1:], strict=True):
            before = referee.snapshot()
            private = step.seat != seat and step.kind in referee.private_kinds
            if not referee.allows(move := referee.sample(rng) if private else step.move):
                break
            referee.play(move)
            both = (step, Transition(before, move, referee.snapshot(), ()))
            if referee.snapshot(seat) != views[seat] or any(referee.shows_more(one, seat) for one in both):
                break
            moves.append(move)
        return case | {"twin": {"position": position, "moves": moves}} if len(moves) > line.key else None

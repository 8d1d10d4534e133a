"""The policies that an audit tries: where it starts, and the small changes by which it climbs."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from octathlon.audit.policies import HABITS, Policy, Rule, Timetable
from octathlon.audit.vocabulary import Vocabulary

MOST_RULES = 10
_MOST_CONSTANTS = 40
_LIST_LENGTHS = (3, 4, 5, 6, 8, MOST_RULES)
_RANDOM_LISTS = 40
_MOST_TIMETABLES = 4
_LATER_LABELS = 8


def starting_points(words: Vocabulary, rng: Random) -> list[Policy]:
    """Each kind in turn, so that a small budget meets them all."""
    kinds = [_habits(), _favourite_lists(words), _constants(words), _random_lists(words, rng)]
    kinds += [_timetables(words), _openings(words)]
    rows = [list(kind) for kind in kinds]
    mixed = [row[place] for place in range(max(map(len, rows))) for row in rows if place < len(row)]
    return list(dict.fromkeys(mixed))


def _habits() -> Iterator[Policy]:
    yield from (Policy((), habit) for habit in HABITS if habit != "random")


def _constants(words: Vocabulary) -> Iterator[Policy]:
    for pattern in [p for p, _ in words.offered.most_common() if "*" not in p][:_MOST_CONSTANTS]:
        yield Policy((Rule(pattern),))
        if words.longest_list > 1:
            yield Policy((Rule(pattern, times=words.longest_list),))


def _favourite_lists(words: Vocabulary) -> Iterator[Policy]:
    def by_keenness(patterns: list[str]) -> list[str]:
        return sorted(patterns, key=lambda pattern: -len(words.chosen[pattern]) / words.offered[pattern])

    starred = sorted((p for p in words.chosen if "*" in p), key=lambda pattern: -len(words.chosen[pattern]))
    for length in _LIST_LENGTHS:
        yield Policy(tuple(map(Rule, by_keenness(words.favourites()[:length]))))
        yield Policy(tuple(map(words.timed, by_keenness(words.favourites()[:length]))))
        yield Policy(tuple(map(Rule, by_keenness(starred[:length]))), "first")


def _timetables(words: Vocabulary) -> Iterator[Policy]:
    yield from (Policy(timetable=timetable) for timetable in words.timetables()[:_MOST_TIMETABLES])


def _openings(words: Vocabulary) -> Iterator[Policy]:
    """What `bot` does early, carried on for ever; and from then on one of the things that it does only later."""
    for rank in range(_LATER_LABELS):
        for until in (words.decisions // part for part in (4, 6)):
            early = words.favourites(until)
            if later := [label for label in words.favourites() if label not in early][rank : rank + 1]:
                for length in (4, 6):
                    yield Policy((Rule(later[0], until), *(words.timed(p, until) for p in reversed(early[:length]))))


def _random_lists(words: Vocabulary, rng: Random) -> Iterator[Policy]:
    for _ in range(_RANDOM_LISTS if words.offered else 0):
        patterns = dict.fromkeys(words.draw(rng) for _ in range(rng.randint(2, MOST_RULES)))
        rules = map(Rule, patterns) if rng.random() < 0.5 else map(words.timed, patterns)
        yield Policy(tuple(rules), rng.choice(list(HABITS)))


def changed(policy: Policy, words: Vocabulary, rng: Random) -> Policy:
    """One small change, and now and then several."""
    if policy.chance is not None and rng.random() < 0.5:
        return replace(policy, chance=round(min(1.0, max(0.0, rng.gauss(policy.chance, 0.1))), 2))
    if policy.timetable and rng.random() < 0.5:
        return replace(policy, timetable=_rescheduled(policy.timetable, words, rng))
    rules = list(policy.rules)
    change = rng.choice(["add", "add", "drop", "move", "relabel", "retime", "retime", "retime", "habit"])
    if change == "habit" or not words.offered:
        return replace(policy, otherwise=rng.choice(list(HABITS)))
    place = rng.randrange(len(rules)) if rules else 0
    if not rules or (change == "add" and len(rules) < MOST_RULES):
        new = Rule(words.draw(rng)) if rng.random() < 1 / 3 else words.timed(words.draw(rng))
        rules.insert(rng.randint(0, len(rules)), _retimed(new, words, rng) if rng.random() < 0.3 else new)
    elif change in ("drop", "add"):
        del rules[place]
    elif change == "move":
        rules.insert(rng.randrange(len(rules)), rules.pop(place))
    elif change == "relabel":
        rules[place] = replace(rules[place], pattern=words.draw(rng))
    else:
        rules[place] = _retimed(rules[place], words, rng)
    result = replace(policy, rules=tuple(rules))
    return changed(result, words, rng) if rng.random() < 0.3 else result


def _rescheduled(timetable: Timetable, words: Vocabulary, rng: Random) -> Timetable:
    """Cut it short, or from some decision on leave a label out or put another in its place."""
    start = round(len(timetable) * rng.random() ** 2)
    labels = [label for due in timetable[start:] for label in due]
    if not labels or rng.random() < 0.15:
        return timetable[:start]
    old = rng.choice(rng.choice([labels, list(dict.fromkeys(labels))]))
    new = rng.choice([[], [rng.choice(labels)], [words.draw(rng)]])
    rest = (tuple(one for label in due for one in (new if label == old else [label])) for due in timetable[start:])
    return (*timetable[:start], *rest)


def _retimed(rule: Rule, words: Vocabulary, rng: Random) -> Rule:
    def near(number: int) -> int:
        return max(0, round(rng.gauss(number, 1 + number / 3)))

    anywhere = round(words.decisions * rng.random() ** 2)  # Early choices matter most.
    part = rng.choice(["start", "stop", "every", *["times"] * (words.longest_list > 1)])
    if part == "start":
        start = rng.choice([0, near(rule.start), near(rule.start), anywhere])
        return replace(rule, start=start, stop=rule.stop if (rule.stop or 0) > start else None)
    if part == "stop":
        stop = rng.choice([0, near(rule.stop or anywhere), rule.start + 1 + anywhere])
        return replace(rule, stop=stop if stop > rule.start else None)
    if part == "every":
        return replace(rule, every=rng.choice([1, max(1, near(rule.every))]))
    return replace(rule, times=rng.randint(1, min(words.longest_list, 2 * rule.times + 1)))

"""Which players were measured under the same conditions, and how the others' differ."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from agent_eval.records.conditions import Conditions
from agent_eval.scores.measurements import Sample, differences
from games._common.wording import listed

MAX_GROUPS_EXPLAINED = 10


class PlayedScene(NamedTuple):
    """A scene against all the opponents met in it, and the positions held."""

    conditions: Conditions
    positions: tuple[str, ...]


Schedule = frozenset[PlayedScene]
"""All that one player was measured on."""

_ASPECTS: dict[str, Callable[[PlayedScene], object]] = {
    "engine": lambda scene: scene.conditions.program,
    "version": lambda scene: scene.conditions.version,
    "scenes": lambda scene: scene.conditions.title,
    "settings": lambda scene: (scene.conditions.title, scene.conditions.settings),
    "on_invalid": lambda scene: (scene.conditions.title, scene.conditions.on_invalid),
    "opponents": lambda scene: (scene.conditions.title, scene.conditions.opponents),
    "seats": lambda scene: (scene.conditions.title, scene.positions),
}


def comparable_groups(samples: Mapping[str, Sequence[Sample]]) -> tuple[dict[str, int], list[str]]:
    """Each player's group, where group 1 played the most scenes; and a note on each other group."""
    members: dict[Schedule, list[str]] = defaultdict(list)
    for player, own in samples.items():
        members[_schedule(player, own)].append(player)
    schedules = sorted(members, key=lambda schedule: (-len(schedule), -len(members[schedule]), members[schedule]))
    notes = [
        f"Not comparable: {listed(members[schedule])} (group {number}) and {listed(members[schedules[0]])} (group 1) "
        f"differ in {'; '.join(_differences(schedule, schedules[0]))}."
        for number, schedule in enumerate(schedules[1:MAX_GROUPS_EXPLAINED], 2)
    ]
    return {player: number for number, schedule in enumerate(schedules, 1) for player in members[schedule]}, notes


def _schedule(player: str, samples: Iterable[Sample]) -> Schedule:
    """In a round robin each player meets all but itself, which is the same test for all: the field."""
    opponents: dict[Conditions, set[str]] = defaultdict(set)
    positions: dict[Conditions, set[str]] = defaultdict(set)
    for sample in samples:
        conditions = sample.conditions._replace(opponents=())
        opponents[conditions].update(sample.conditions.opponents)
        if sample.among_peers and sample.conditions.opponents:
            opponents[conditions].add(player)
        positions[conditions] |= sample.positions
    return frozenset(
        PlayedScene(conditions._replace(opponents=tuple(sorted(met))), tuple(sorted(positions[conditions])))
        for conditions, met in opponents.items()
    )


def _differences(ours: Schedule, theirs: Schedule) -> list[str]:
    games = [{scene.conditions.game for scene in schedule} for schedule in (ours, theirs)]
    found = [f"the games played ({listed(games[0] ^ games[1])})"] if games[0] != games[1] else []
    for game in sorted(games[0] & games[1]):
        left, right = (
            sorted(scene for scene in schedule if scene.conditions.game == game) for schedule in (ours, theirs)
        )
        if difference := _first_difference(game, left, right):
            found.append(difference)
    return found


def _first_difference(game: str, ours: Sequence[PlayedScene], theirs: Sequence[PlayedScene]) -> str | None:
    aspect = next((name for name, of in _ASPECTS.items() if set(map(of, ours)) != set(map(of, theirs))), None)
    if aspect == "settings":
        pairs = zip(ours, theirs, strict=False)
        if keys := {key for a, b in pairs for key in differences(a.conditions.settings, b.conditions.settings)}:
            return f"the settings of {game} ({listed(keys)})"
    return aspect and f"the {aspect} of {game}"

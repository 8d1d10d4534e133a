"""Which players were measured under the same conditions, and how the others' differ."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from agent_eval.scores.measurements import Sample, Scene, differences
from games._common.wording import listed

MAX_GROUPS_EXPLAINED = 10


class Trial(NamedTuple):
    """A scene against all the opponents met in it, and the positions held."""

    scene: Scene
    positions: tuple[str, ...]


Exam = frozenset[Trial]

_ASPECTS: dict[str, Callable[[Trial], object]] = {
    "engine": lambda trial: trial.scene.program,
    "version": lambda trial: trial.scene.version,
    "scenes": lambda trial: trial.scene.title,
    "settings": lambda trial: (trial.scene.title, trial.scene.settings),
    "opponents": lambda trial: (trial.scene.title, trial.scene.opponents),
    "seats": lambda trial: (trial.scene.title, trial.positions),
}


def comparable_groups(samples: Mapping[str, Sequence[Sample]]) -> tuple[dict[str, int], list[str]]:
    """Each player's group, where group 1 played the most scenes; and a note on each other group."""
    members: dict[Exam, list[str]] = defaultdict(list)
    for player, own in samples.items():
        members[_exam(player, own)].append(player)
    exams = sorted(members, key=lambda exam: (-len(exam), -len(members[exam]), members[exam]))
    notes = [
        f"Not comparable: {listed(members[exam])} (group {number}) and {listed(members[exams[0]])} (group 1) "
        f"differ in {'; '.join(_differences(exam, exams[0]))}."
        for number, exam in enumerate(exams[1:MAX_GROUPS_EXPLAINED], 2)
    ]
    return {player: number for number, exam in enumerate(exams, 1) for player in members[exam]}, notes


def _exam(player: str, samples: Iterable[Sample]) -> Exam:
    """In a round robin each player meets all but itself, which is the same test for all: the field."""
    opponents: dict[Scene, set[str]] = defaultdict(set)
    positions: dict[Scene, set[str]] = defaultdict(set)
    for sample in samples:
        scene = sample.scene._replace(opponents=())
        opponents[scene].update(sample.scene.opponents)
        if sample.among_peers and sample.scene.opponents:
            opponents[scene].add(player)
        positions[scene] |= sample.positions
    return frozenset(
        Trial(scene._replace(opponents=tuple(sorted(met))), tuple(sorted(positions[scene])))
        for scene, met in opponents.items()
    )


def _differences(ours: Exam, theirs: Exam) -> list[str]:
    games = [{trial.scene.game for trial in exam} for exam in (ours, theirs)]
    found = [f"the games played ({listed(games[0] ^ games[1])})"] if games[0] != games[1] else []
    for game in sorted(games[0] & games[1]):
        left, right = (sorted(trial for trial in exam if trial.scene.game == game) for exam in (ours, theirs))
        if difference := _first_difference(game, left, right):
            found.append(difference)
    return found


def _first_difference(game: str, ours: Sequence[Trial], theirs: Sequence[Trial]) -> str | None:
    aspect = next((name for name, of in _ASPECTS.items() if set(map(of, ours)) != set(map(of, theirs))), None)
    if aspect == "settings":
        pairs = zip(ours, theirs, strict=False)
        if keys := {key for a, b in pairs for key in differences(a.scene.settings, b.scene.settings)}:
            return f"the settings of {game} ({listed(keys)})"
    return aspect and f"the {aspect} of {game}"

import itertools

import pytest

from agent_eval.records.files import write_trajectory
from agent_eval.records.trajectory import Entrant, SeatRecord, Summary, Trajectory, Usage, digest
from games import Result
from octathlon.cli import main


def scripted(name):
    return Entrant(label=name, fingerprint=digest({"player": name}), kind="scripted", config={"player": name})


@pytest.fixture
def match():
    """Makes a summary: a score for each of the players, who are labels or entrants."""
    numbers = itertools.count()

    def make(players, scores, *, seed=None, sides=None, usage=None, **fields):
        number = next(numbers)
        result = Result.ranked(scores, "over")
        if sides:
            result = Result.won_by([seat for seat, score in enumerate(scores) if score], scores, "over")
        seats = [
            SeatRecord(
                entrant=scripted(who) if isinstance(who, str) else who,
                evaluated=True,
                position=str(seat),
                side=sides[seat] if sides else str(seat),
                outcome=result.outcomes[seat],
                score=scores[seat],
                rank=result.ranks[seat],
                metrics={},
                usage=Usage(**(usage or {}).get(seat, {})),
            )
            for seat, who in enumerate(players)
        ]
        usual = {"game": "cards", "game_version": 1, "scene": "default", "engine": "native", "simulated": False}
        usual |= {"deterministic": True, "real_time": False, "settings": {}, "on_invalid": "random", "reason": "over"}
        usual |= {"truncated": False, "versions": {}, "seed": number if seed is None else seed}
        usual |= fields
        return Summary(match_id=f"{usual['game']}-{usual['seed']}-{number:012x}", seats=seats, **usual)

    return make


@pytest.fixture
def series(match):
    """Two-seat matches with seats alternating, each on its own seed unless one is given."""

    def make(first, second, wins, losses, draws=0, **fields):
        results = [(1, 0)] * wins + [(0, 1)] * losses + [(0, 0)] * draws
        turns = itertools.cycle([1, -1])
        return [match([first, second][::turn], r[::turn], **fields) for r, turn in zip(results, turns, strict=False)]

    return make


@pytest.fixture
def save(tmp_path):
    def write(summaries, name="output"):
        for summary in summaries:
            trajectory = Trajectory(summary=summary, system_prompts=[], steps=[], frames=[])
            write_trajectory(tmp_path / name / f"{summary.match_id}.json", trajectory)
        return tmp_path / name

    return write


@pytest.fixture
def octathlon(capsys, monkeypatch):
    """Runs the command line in an 80-column terminal; gives the exit status, the output and the errors."""
    monkeypatch.setattr("octathlon.cli.console.out._width", 80)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run

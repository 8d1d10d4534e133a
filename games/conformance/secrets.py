"""The leak test: whatever a seat is shown must stay the same when all that it cannot see is drawn again."""

from copy import deepcopy
from random import Random
from typing import Any

from games import form_text
from games._common.errors import IllegalMove
from games.conformance.case import Case, RandomMatch, require, require_same
from games.envs.text_match import decision_of, seat_info
from games.forms import Decision, Text
from games.game import AnyGame

PROBES = 24
EXTERNAL_PROBES = 3
RESAMPLES = 3
PACE_PROBES = 2
PACE_RESAMPLES = 20
"""A card that gives a choice may be rare."""
TRIED_ANSWERS = 8
EXPLAINED_OPTIONS = 20


def shown_to(game: AnyGame, seat: int) -> dict[str, Any]:
    """Every channel from a match to one seat, by name."""
    decision = decision_of(game, seat)
    snapshot = game.snapshot(seat)
    return {
        "view": game.view(seat),
        "caption": game.caption(seat),
        "log": list(game.log(seat)),
        "snapshot": deepcopy(snapshot),
        "drawing": game.draw(snapshot),
        "rules": game.rules(),
        "hints": game.hints(),
        "form": decision and (form_text.describe(decision), decision.kind, decision.fallback),
        "schema": decision and form_text.schema(decision),
        "option help": decision and [game.explain(label) for label in _labels(decision)[:EXPLAINED_OPTIONS]],
        "error reasons": decision and _verdicts(decision),
        "sampled answers": decision and [decision.sample(Random(seed)) for seed in range(3)],
        "info": seat_info(game, seat),
    }


def _labels(decision: Decision) -> list[str]:
    return [label for field in decision.fields if not isinstance(field, Text) for label in field.options]


def _verdicts(decision: Decision) -> list[str]:
    """What the form says to answers drawn field by field, which its own check may refuse."""
    rng = Random(0)
    verdicts = []
    for _ in range(TRIED_ANSWERS):
        try:
            decision.checked({field.name: field.sample(rng) for field in decision.fields})
            verdicts.append("accepted")
        except IllegalMove as error:
            verdicts.append(str(error))
    return verdicts


def no_leak(case: Case) -> None:
    rng = Random(0)
    changed = False
    for number, (match, step) in enumerate(_probes(case, rng)):
        with case.position(match, step) as game:
            if not game.pending():
                continue
            # A deciding seat has the most channels; a waiting one must not learn what the decider knows.
            seat = rng.randrange(game.seats) if number % 2 else rng.choice(game.pending()).seat
            whole, shown = deepcopy(game.snapshot(None)), shown_to(game, seat)
            for _ in range(RESAMPLES):
                game.resample(seat, rng)
                game._waiting = None
                problem = f"resample({seat}) changed that seat's {{}}. It leaks, or resample() redraws a known fact."
                require_same(shown, shown_to(game, seat), problem)
                changed = changed or game.snapshot(None) != whole
    case.place = ""
    fix = "snapshot(None) must show every secret, and resample() must redraw them."
    require(changed, f"resample() never changed snapshot(None), so the leak test proves nothing. {fix}")
    if len(case.table.positions) > 1 and not case.table.external:
        _no_leak_by_pace(case, rng)


def pace_for(game: AnyGame, seat: int) -> dict[str, Any]:
    """Whether the seat's replay has a step here, and whose answers decide how long the seat waits."""
    hidden = game.hidden_choice(game.snapshot(seat))
    choosing = [decision.seat for decision in game.pending() if decision.only_answer() is None]
    return {
        "step count": seat in choosing or (bool(choosing) and hidden != "whether"),
        "timing": [decision.seat for decision in game.pending()] if hidden else choosing,
    }


def _no_leak_by_pace(case: Case, rng: Random) -> None:
    """Each kind of decision, with a real choice and without, as a seat that waits for it would see it."""
    alike: dict[tuple[str, bool], list[tuple[RandomMatch, int]]] = {}
    for match in case.matches:
        for step, chosen in match.askings.items():
            alike.setdefault((match.steps[step].kind, chosen), []).append((match, step))
    for match, step in (one for some in alike.values() for one in rng.sample(some, min(len(some), PACE_PROBES))):
        with case.position(match, step) as game:
            seat = rng.choice([other for other in range(game.seats) if other != match.steps[step].seat])
            pace = pace_for(game, seat)
            for _ in range(PACE_RESAMPLES if game.pending() else 0):
                game.resample(seat, rng)
                game._waiting = None
                problem = f"resample({seat}) changed that seat's {{}}: who has a choice here is a secret. "
                require_same(pace, pace_for(game, seat), problem + "Say so in hidden_choice().")


def _probes(case: Case, rng: Random) -> list[tuple[RandomMatch, int]]:
    """Each kind of decision twice running, once for the decider and once for any seat; then positions at random."""
    by_kind: dict[str, list[tuple[RandomMatch, int]]] = {}
    for match in case.matches:
        for index, step in enumerate(match.steps):
            by_kind.setdefault(step.kind, []).append((match, index))
    positions = [position for kind in by_kind.values() for position in kind]
    if case.table.external:
        return rng.choices(positions, k=EXTERNAL_PROBES)
    each_kind = [position for kind in by_kind.values() for position in rng.choices(kind, k=2)]
    return each_kind + rng.choices(positions, k=max(PROBES - len(each_kind), PROBES // 2))

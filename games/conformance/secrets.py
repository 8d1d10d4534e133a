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
    require(changed, "resample() never changed snapshot(None), so the leak test proves nothing.")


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

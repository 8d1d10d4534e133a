"""Plays the conformance check's random matches, and looks at positions on the way."""

import json
from collections import Counter
from random import Random
from typing import Any

from games.conformance import positions as positions
from games.conformance.case import (
    Case,
    PlayedMove,
    RandomMatch,
    require,
    require_same,
    whole_state,
    with_chances,
    with_speech,
)
from games.conformance.marks import inspect_marks
from games.conformance.secrets import shown_to
from games.envs.text_match import decision_of
from games.forms import Answer, Text
from games.game import AnyGame, Snapshot
from games.timed import TimedGame

MAX_DECISIONS = 20_000
POSITION_CHECKS = {
    check.__name__: check
    for check in (
        positions.forms,
        positions.metrics,
        positions.snapshots,
        positions.drawing,
        positions.speech,
        positions.illegal_input,
    )
}
CHECKS_IN_PLAY = ("random_play", *POSITION_CHECKS, "marks", "rules", "simultaneous", "clock")


def play_and_inspect(case: Case, seed: int, *, talkative: bool) -> RandomMatch:
    """All these checks share one match, which spares an outside engine many starts."""
    match, rng = RandomMatch(seed), Random(seed)
    met: Counter[str] = Counter()
    next_look = 0
    yet_to_answer: set[int] = set()
    with case.checking("random_play"), case.open(seed) as game:
        inspector = _Inspector(case, game, match)
        require(game.pending(), "the match is over before anyone has decided.")
        while game.pending():
            count = len(match.steps)
            case.at(seed, count)
            require(count < MAX_DECISIONS, "the match does not end. Set a turn limit in check_settings.")
            if not yet_to_answer:
                yet_to_answer = {decision.seat for decision in game.pending()}
                match.askings[count] = any(decision.only_answer() is None for decision in game.pending())
            decision = rng.choice(game.pending())
            yet_to_answer.discard(decision.seat)
            met[decision.kind] += 1
            # Each kind of decision when it is new, and otherwise ever more rarely.
            looking = met[decision.kind] == 1 or count >= next_look
            if looking:
                next_look = count * 3 // 2 + 1 if count >= next_look else next_look
                inspector.look()
            answer = with_chances(decision, decision.sample(rng), rng) if talkative else decision.sample(rng)
            if talkative and any(isinstance(field, Text) for field in decision.fields):
                answer, match.has_speech = with_speech(decision, answer), True
            if looking and "simultaneous" in case.checks:
                _apply_unseen(case, game, decision.seat, answer)
            else:
                game.apply(decision.seat, answer)
            wait = _let_time_pass(case, game, rng) if case.table.real_time else 0.0
            match.steps.append(PlayedMove(decision.seat, answer, decision.kind, wait))
        case.at(seed, len(match.steps))
        if "random_play" in case.checks:
            require_sound_result(game)
        inspector.look()
        match.ending = whole_state(game)
    return match


def require_sound_result(game: AnyGame) -> None:
    result = game.result()
    outcomes, ranks = result.outcomes, result.ranks
    require(len(outcomes) == len(result.scores) == len(ranks) == game.seats, f"{result} needs one entry per seat.")
    require(set(outcomes) <= {"win", "loss", "draw"}, f"{result} has an unknown outcome.")
    require(all(map(positions.is_number, result.scores)), f"{result} has a score that is not a finite number.")
    require(all(isinstance(rank, int) and rank >= 1 for rank in ranks), f"{result} needs whole ranks from 1.")
    winners_first = all(rank == 1 for rank, outcome in zip(ranks, outcomes, strict=True) if outcome == "win")
    require(winners_first, f"{result} has a winner who is not ranked first.")
    require(result.reason, "the result gives no reason.")
    held = sorted(game.position_of(seat) for seat in range(game.seats))
    require(held == list(range(game.seats)), f"position_of() must give each position to one seat, not {held}.")


class _Inspector:
    def __init__(self, case: Case, game: AnyGame, match: RandomMatch) -> None:
        self._case, self._game, self._match = case, game, match
        self._rules = {"rules": game.rules()}
        self._kept: list[tuple[Snapshot, str]] = []

    def look(self) -> None:
        case, game, step = self._case, self._game, len(self._match.steps)
        for name, check in POSITION_CHECKS.items():
            if name in case.checks:
                with case.checking(name):
                    check(game, Random(step))
        if "marks" in case.checks:
            with case.checking("marks"):
                inspect_marks(game, self._match)
        if "rules" in case.checks:
            with case.checking("rules"):
                require_same(self._rules, {"rules": game.rules()}, "the {} changed during the match.")
        if "snapshots" in case.checks:
            with case.checking("snapshots"):
                intact = all(json.dumps(snapshot) == text for snapshot, text in self._kept)
                require(intact, "later moves changed an earlier snapshot. Copy the lists that it holds.")
                taken = [game.snapshot(seat) for seat in (None, *range(game.seats))]
                self._kept = [(snapshot, json.dumps(snapshot)) for snapshot in taken]
        self._match.view_sizes[step] = max(len(game.view(seat)) for seat in range(game.seats))


def _apply_unseen(case: Case, game: AnyGame, seat: int, answer: Answer) -> None:
    others = [decision.seat for decision in game.pending() if decision.seat != seat]
    with case.checking("simultaneous"):
        before = {other: shown_to(game, other) for other in others}
    game.apply(seat, answer)
    with case.checking("simultaneous"):
        for other, shown in before.items():
            problem = f"seat {seat}'s answer changed the {{}} of seat {other}, which decides at the same time."
            require_same(shown, shown_to(game, other), problem)


def _let_time_pass(case: Case, game: Any, rng: Random) -> float:
    with case.checking("clock"):
        require(isinstance(game, TimedGame), "only a TimedGame can be played in real time.")
        wait = rng.choice([0.0, 0.2, 1.5])
        thought = {decision.seat: decision.sample(rng) for decision in game.pending()}
        game.advance(wait)
        if "clock" in case.checks and game.pending():
            for seat, answer in thought.items():
                decision = decision_of(game, seat)
                require(decision, f"seat {seat} stopped being pending while it thought.")
                if decision:
                    decision.checked(answer)
    return wait

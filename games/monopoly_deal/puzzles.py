"""Puzzles in which the mover can win this turn, however the rival pays."""

from collections.abc import Sequence
from typing import Any, ClassVar, cast

from games.forms import MOVE, Decision
from games.monopoly_deal.expert.position import DEMANDS, Position
from games.monopoly_deal.expert.wins import WinSearch
from games.monopoly_deal.knowledge import DealSnapshot, estates_in
from games.monopoly_deal.plays import Play, legal_plays
from games.players import Seat
from games.puzzles.finder import CLEAR_CHANCE, Finder, Solution, leads_widely, options_of


class DealFinder(Finder):
    themes: ClassVar = {
        "win_by_laying": "it wins this turn with the mover's own cards.",
        "win_by_theft": "it wins this turn by taking property, unless the rival can say no.",
        "win_by_debt": "it wins this turn through a debt, however that is paid, unless the rival can say no.",
    }

    def line_up(self) -> tuple[dict[str, Any], Sequence[str]]:
        """With several free moves, any idle one would keep the win and so count as right."""
        return {"max_wild_moves": 1, "max_turns": 30}, ["bot", "bot-noise15", "bot-noise30"]

    def solution(self, seat: Seat, decision: Decision) -> Solution | None:
        if decision.kind != "play":
            return None
        known = cast(DealSnapshot, seat.snapshot())
        position, search = Position.of(known), WinSearch(fear_refusals=False)
        if not search.line(position):
            return None
        hand = known["players"][seat.index]["hand"]
        plays = legal_plays(seat.index, hand, estates_in(known), position.plays, position.moves)
        idle = [play for play in plays.values() if _is_idle(search, position, play)]
        if any(_keeps_win(search, position, play) for play in idle):
            return None
        right = [label for label, play in plays.items() if play not in idle and _keeps_win(search, position, play)]
        if (certain := WinSearch()).line(position):
            search = certain
            if not all(_keeps_win(certain, position, plays[label]) for label in right):
                return None
        line = search.line(position)
        assert line
        right.sort(key=lambda label: plays[label] != line[0])
        theme = {"charge": "win_by_debt", "take": "win_by_theft", "take_set": "win_by_theft"}.get(line[-1].kind)
        return Solution.among(theme or "win_by_laying", right, _depth(search, position))

    def is_clear(self, seat: Seat, decision: Decision, solution: Solution) -> bool:
        """A Just Say No may stop the win, and a mover who is far ahead may not need it, so the grader must agree."""
        evaluator, right = self.evaluator(seat), solution.answers[0][MOVE]
        if any(answer[MOVE] not in right for answer in evaluator.candidates(decision, self.rng)):
            return False
        wrong = [label for label in options_of(decision) if label not in right]
        return leads_widely(evaluator, right[0], wrong, CLEAR_CHANCE, self.rng)


def _keeps_win(search: WinSearch, position: Position, play: Play) -> bool:
    if play.kind in DEMANDS:
        return search.prevails(position.after(play), play, position.targets(play))
    return play.kind != "end" and search.line(position.after(play)) is not None


def _is_idle(search: WinSearch, position: Position, play: Play) -> bool:
    """It does nothing for the win. If such an option keeps the win, the puzzle could be solved by dawdling."""
    return play.kind in ("bank", "draw") or (play.kind == "move" and bool(search.line(position._replace(moves=0))))


def _depth(search: WinSearch, position: Position) -> int:
    """The fewest plays that win, and one more if a wild must move too."""
    plays = next(count for count in range(position.plays + 1) if search.line(position._replace(plays=count)))
    return plays + (search.line(position._replace(plays=plays, moves=0)) is None)

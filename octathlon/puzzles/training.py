"""Puzzles as one-step tasks: a prompt, and a reward for the reply."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from agent_manager.agent.options import AgentOptions
from agent_manager.parsing.reader import read_reply
from agent_manager.prompts.builder import request_for
from games import Decision, Seat
from games.form_text import answer_text
from games.puzzles.files import puzzle_in
from games.puzzles.making import chance_of
from games.puzzles.match import PuzzleMatch
from games.puzzles.puzzle import Puzzle
from octathlon.reports.exports.rows import split_of

Completion = str | Sequence[Mapping[str, Any]]
"""A reply's text, or chat messages that end with it."""


def dataset(puzzles: Iterable[Puzzle]) -> Iterator[dict[str, Any]]:
    """A row for each of `puzzles`, with the `prompt` that a run would send and the `puzzle` that `reward` needs.

    It also has one right `answer`, the `game`, `theme`, `difficulty` and `split`, and `chance`, which is the share of
    all answers that are right.
    """
    for puzzle in puzzles:
        match = PuzzleMatch.of(puzzle)
        [decision] = match.pending()
        request = request_for(Seat(match, 0), decision, AgentOptions())
        right = decision.sample(match.stream("answer")) | {name: one[0] for name, one in puzzle.answers[0].items()}
        yield {
            "prompt": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.messages[0].text},
            ],
            "answer": answer_text(right),
            "game": puzzle.game,
            "theme": puzzle.theme,
            "difficulty": puzzle.difficulty,
            "chance": chance_of(puzzle.answers, decision),
            "split": split_of(puzzle.seed),
            "puzzle": puzzle.model_dump_json(),
        }


def reward(completions: Sequence[Completion], puzzle: Sequence[str], **columns: object) -> list[float]:
    """For each of `completions`, 1 if it solves its `puzzle` and else 0. Replies are read as in a run, with no retry.

    `puzzle` is that column of the dataset. Other `columns` are ignored, so a trainer may pass them all.
    """
    rewards = []
    for completion, line in zip(completions, puzzle, strict=True):
        asked, decision = _opened(line)
        answer = read_reply(decision, text_of(completion)).answer
        rewards.append(float(answer is not None and asked.is_solved_by(answer)))
    return rewards


def text_of(completion: Completion) -> str:
    return completion if isinstance(completion, str) else completion[-1].get("content") or ""


@functools.lru_cache(maxsize=4096)
def _opened(line: str) -> tuple[Puzzle, Decision]:
    puzzle = puzzle_in(line, "puzzle")
    return puzzle, PuzzleMatch.of(puzzle).pending()[0]

"""Sets of puzzles as JSON lines, one puzzle on each."""

import json
from collections.abc import Iterable
from pathlib import Path

from games._common.errors import InputError
from games.puzzles.puzzle import Puzzle

SHIPPED = Path(__file__).with_name("v1.jsonl")
SHIPPED_SEED = 20_270_101
MOST_BYTES = 200_000_000


def read_puzzles(path: Path) -> list[Puzzle]:
    """Each puzzle once, in the file's order."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path}: is over the limit of {MOST_BYTES:,} bytes. Split it by lines.")
        content = path.read_bytes()
        lines = content.decode(json.detect_encoding(content)).split("\n")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path}: is not UTF-8 text. Name a file from `octathlon puzzles make`.") from None
    puzzles = [puzzle_in(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not puzzles:
        raise InputError(f"{path}: holds no puzzle. Name a file from `octathlon puzzles make`.")
    return list({puzzle.number: puzzle for puzzle in puzzles}.values())


def puzzle_in(line: str, where: str) -> Puzzle:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or "moves" not in data:
        raise InputError(f"{where}: is not a puzzle. Each line must be as `octathlon puzzles make` wrote it.")
    return Puzzle.read(data, where)


def puzzles_text(puzzles: Iterable[Puzzle]) -> str:
    return "".join(f"{puzzle.model_dump_json()}\n" for puzzle in puzzles)

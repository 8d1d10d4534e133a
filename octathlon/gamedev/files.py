"""The JSON files of packs and experiments, and the verdicts in them."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from games import InputError
from octathlon.files import replace_file

MAX_PAGE_BYTES = 32 * 2**20
MAX_JSON_BYTES = 32 * 2**20
SECTIONS = ("tool_checks", "checks", "anti_patterns", "proximity_checks")
LEVELS = ("P0", "P1", "P2")
STATUSES = ("PASS", "FAIL", "NOT_APPLICABLE")
LAYERS = ("l1", "l2")
Record = dict[str, Any]


def read_json(path: Path) -> Record:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise InputError(f"{path}: is over the limit of {MAX_JSON_BYTES >> 20} MiB.")
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not valid JSON ({error}). Correct it.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path}: should hold one JSON object.")
    return data


def read_if_there(path: Path) -> Record:
    return read_json(path) if path.is_file() else {}


def write_json(path: Path, data: Record) -> None:
    replace_file(path, json.dumps(data, indent=2).encode() + b"\n", durable=True)


def sha256_of(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def within(record: Record, key: str) -> Record:
    """The object under `key`, or an empty one, whatever a saved file holds there."""
    return found if isinstance(found := record.get(key), dict) else {}


def passes(results: Sequence[Record]) -> int:
    return sum(result.get("status") == "PASS" for result in results)


def applicable(results: list[Record]) -> list[Record]:
    return [result for result in results if result["status"] != "NOT_APPLICABLE"]


def static_results(report: Record) -> list[Record]:
    sections = (results for section in SECTIONS if isinstance(results := report.get(section), list))
    return [result for results in sections for result in results if isinstance(result, dict)]

"""The peak memory of each export, for some matches and for ten times as many. It needs the parquet extra."""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from octathlon.cli.console import show_table
from octathlon.reports.tables import Cell, DataTable
from utils.measuring import Measured, measure

TARGET = 1.1
FILES = {"sft": "sft.jsonl", "preference": "preference.jsonl", "trajectories": "trajectories.parquet"}
OCTATHLON = [sys.executable, "-m", "octathlon"]


def export(folder: str, form: str) -> tuple[Measured, float]:
    """Also gives the file's size in MB."""
    file = Path(folder, FILES[form])
    run = measure([*OCTATHLON, "export", folder, "--format", form, "--to", str(file)])
    return run, file.stat().st_size / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=30)
    few = parser.parse_args().matches
    rows: list[list[Cell]] = []
    peaks: dict[str, list[float]] = {form: [] for form in FILES}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        for matches in (few, 10 * few):
            measure([*OCTATHLON, *f"play dominion --players bot bigmoney --matches {matches} --output".split(), folder])
            for form, (run, size) in zip(FILES, pool.map(partial(export, folder), FILES), strict=True):
                peaks[form].append(run.peak_mb)
                rows.append([FILES[form], matches, f"{size:.1f}", f"{run.peak_mb:.1f}"])
    rows.sort(key=lambda row: str(row[0]))
    show_table(DataTable("Exports of Dominion", ["File", "Matches", "File MB", "Peak MB"], rows))
    if any(many > TARGET * some for some, many in peaks.values()):
        raise SystemExit("Short of the target: memory grew with the number of matches.")


if __name__ == "__main__":
    main()

"""Writes rows as they come, as JSON lines or Parquet."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from games import InputError
from games._common.extras import require_extra
from octathlon.files import replacing
from octathlon.reports.exports.rows import Row

_ROWS_PER_GROUP = 500


def check_target(path: Path) -> None:
    if path.suffix.lower() not in (".jsonl", ".parquet") or path.is_dir():
        raise InputError(f"--to {path}: needs the name of a file that ends in .jsonl or .parquet.")
    if path.suffix.lower() == ".parquet":
        require_extra("pyarrow", "parquet", "Parquet")


def write_rows(path: Path, rows: Iterator[Row]) -> None:
    """The file is replaced only once it is whole, and not at all if there is no row."""
    if (first := next(rows, None)) is None:
        return
    rows = itertools.chain([first], rows)
    with replacing(path) as partial:
        if path.suffix.lower() == ".parquet":
            _write_parquet(partial, first, rows)
        else:
            _write_json_lines(partial, rows)


def _write_json_lines(path: Path, rows: Iterator[Row]) -> None:
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)


def _write_parquet(path: Path, first: Row, rows: Iterator[Row]) -> None:
    import pyarrow  # type: ignore[import-untyped,unused-ignore]
    import pyarrow.parquet  # type: ignore[import-untyped,unused-ignore]

    schema = pyarrow.Table.from_pylist([first]).schema
    with pyarrow.parquet.ParquetWriter(path, schema, compression="zstd", write_statistics=False) as writer:
        while group := list(itertools.islice(rows, _ROWS_PER_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))

"""Writes the commit into a wheel or a source distribution, where git cannot be asked for it."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface  # type: ignore[import-not-found]


class CommitStamp(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        module = runpy.run_path(str(root / "octathlon" / "commit.py"))
        self._folder = tempfile.TemporaryDirectory()
        # An editable install follows its checkout, and a source distribution has its stamp already.
        if version != "editable" and not (root / module["STAMP"]).exists():
            stamp = Path(self._folder.name, "COMMIT")
            stamp.write_text(module["commit_of"](root), encoding="ascii")
            build_data["force_include"][str(stamp)] = module["STAMP"]

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()

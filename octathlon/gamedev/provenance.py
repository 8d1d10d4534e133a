"""The hashes in `summary.json` that tie a verdict to one page and to one version of its task."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from octathlon.gamedev.files import LAYERS, Record, read_if_there, sha256_of, within, write_json
from octathlon.gamedev.pack import BuildTask

UNRECORDED = "unrecorded"
"""In place of a hash that was never saved, as by the first release or by GameASG-Bench's own runner."""


@dataclass(frozen=True)
class Provenance:
    """What a game's `summary` says, beside the page that is there now."""

    summary: Record
    page_sha256: str | None
    page_size: int | None

    @classmethod
    def of(cls, summary: Record, folder: Path) -> Self:
        page = folder / "index.html"
        return cls(summary, sha256_of(page), page.stat().st_size if page.is_file() else None)

    @property
    def edited(self) -> bool:
        """The page is not the one that the model delivered."""
        return self.summary.get("status") == "OK" and self._differs(self.summary)

    @property
    def outdated(self) -> bool:
        """A verdict is on another page than this one."""
        return any(self._differs(self._verdict(layer)) for layer in LAYERS)

    @property
    def version(self) -> dict[str, str]:
        """The hash of the documents, if a model was given them, and of each layer's checks, if it was judged."""
        found = {"documents": self.summary.get("documents_sha256")} if "status" in self.summary else {}
        judged = (layer for layer in LAYERS if within(self.summary, layer).get("total") is not None)
        found |= {layer: self._verdict(layer).get("checks_sha256") for layer in judged}
        return {part: str(sha256 or UNRECORDED) for part, sha256 in found.items()}

    def unlike(self, task: BuildTask) -> set[str]:
        """The parts of `version` that `task` is known to have changed since."""
        return {
            part
            for part, sha256 in self.version.items()
            if sha256 not in (UNRECORDED, task.checks_sha256(part) if part in LAYERS else task.documents_sha256())
        }

    def _verdict(self, layer: str) -> Record:
        return within(within(self.summary, "judged"), layer)

    def _differs(self, record: Record) -> bool:
        """Without a hash, only a change of size shows."""
        if "page_sha256" in record:
            return bool(record["page_sha256"] != self.page_sha256)
        return self.page_size is not None and self.summary.get("file_size") not in (None, self.page_size)


@contextlib.contextmanager
def tying_verdicts(task: BuildTask, folder: Path, layers: Sequence[str]) -> Iterator[None]:
    """Records which page and checks the block judges `layers` by. Until it ends, their verdicts are on no page."""
    path = folder / "summary.json"
    summary = read_if_there(path)
    before, void = Provenance.of(summary, folder), {"page_sha256": ""}
    judged = within(summary, "judged") | dict.fromkeys(layers, void)
    # Judging saves the page's new size, which would hide the only sign of a change in a record without hashes.
    if before.edited:
        summary = void | summary
    if before.outdated:
        judged = dict.fromkeys(LAYERS, void) | judged
    write_json(path, summary | {"judged": judged})
    for layer in layers:
        judged[layer] = {"page_sha256": before.page_sha256, "checks_sha256": task.checks_sha256(layer)}
    yield
    write_json(path, read_if_there(path) | {"judged": judged})

"""A pack of tasks, in GameASG-Bench's layout."""

import codecs
import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from games import InputError
from games._common.errors import brief, unknown
from octathlon.gamedev.files import read_if_there

STARTER = Path(__file__).parent / "starter"
TABLETOP = Path(__file__).parent / "tabletop"
SHIPPED = {root.name: root.resolve() for root in (STARTER, TABLETOP)}
"""The packs that `--pack` finds by name, unless there is a folder of that name."""
DOCUMENTS = ("target.md", "game-spec.md", "tdd.md")
WORKSPACE = "/envarena/workspace"
"""Where every task's prompt says that its files are."""
_ADDRESS = re.compile(r"\bhttps?://((?:[a-z0-9-]+\.)+[a-z]{2,})\b", re.IGNORECASE)
_NEVER_LOADED = re.compile(r"(.+\.)?(w3\.org|example\.(com|net|org))")


def slug(name: str, kind: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,199}", name):
        raise InputError(f"{kind} {brief(name)} should start with a letter or digit and hold only those and . _ -")
    return name


@dataclass(frozen=True)
class BuildTask:
    name: str
    root: Path
    genre: str
    dimension: str
    case_seed: int = 0
    """What the cases are drawn from, if the task's suite has an oracle."""

    @property
    def static_checks(self) -> Path:
        return self.root / "tests" / self.name / "checks.json"

    @property
    def suite(self) -> Path:
        return self.root / "tests" / self.name / "checks.js"

    def document(self, name: str) -> str:
        path = self.root / "task" / self.name / name
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeError:
            raise InputError(f"{path}: is not UTF-8 text. Save it as UTF-8.") from None

    def documents_sha256(self) -> str:
        """Of all that the agent is told."""
        return _sha256(self.root, (self.root / "task" / self.name / name for name in DOCUMENTS))

    def checks_sha256(self, layer: str) -> str:
        """Of all that judges `layer`. A suite can load its neighbours, and what the tasks share in `tests/`."""
        if layer == "l1":
            return _sha256(self.root, [self.static_checks])
        tests = self.root / "tests"
        others = {path.name for path in self.root.glob("task/*")} - {self.name}
        entries = (entry for entry in tests.glob("[!.]*") if entry.name not in others)
        files = (path for entry in entries for path in (entry, *entry.glob("**/[!.]*")))
        return _sha256(self.root, (path for path in files if path != self.static_checks))

    def hosts_named(self) -> set[str]:
        found = {host.lower() for name in DOCUMENTS for host in _ADDRESS.findall(self.document(name))}
        return {host for host in found if not _NEVER_LOADED.fullmatch(host)}

    def speaks_of_cdns(self) -> bool:
        return any(re.search(r"\bCDNs?\b", self.document(name), re.IGNORECASE) for name in DOCUMENTS)

    def require_files(self) -> None:
        for path in (*(self.root / "task" / self.name / name for name in DOCUMENTS), self.static_checks, self.suite):
            if not path.is_file():
                raise InputError(f"{path} is missing. Add it, or leave {self.name} out.")
            if path.name in DOCUMENTS and not self.document(path.name).strip():
                raise InputError(f"{path} is empty. Write it, or leave {self.name} out.")


def _sha256(root: Path, paths: Iterable[Path]) -> str:
    """The same wherever the pack lies, and whichever system's line ends its checkout has."""
    whole = hashlib.sha256()
    for name, path in sorted((path.relative_to(root).as_posix(), path) for path in paths if path.is_file()):
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        whole.update(f"{name!a} {len(content)} ".encode() + content)
    return whole.hexdigest()


@dataclass(frozen=True)
class Pack:
    root: Path
    tasks: tuple[BuildTask, ...]

    @classmethod
    def read(cls, folder: Path | None = None, case_seed: int = 0) -> "Pack":
        root = (folder or STARTER).resolve()
        if not (root / "task").is_dir():
            root = SHIPPED.get(str(folder), root)
        names = sorted(path.name for path in root.glob("task/*") if path.is_dir() and path.name[0] != ".")
        if not names:
            wanted = f"{', '.join(SHIPPED)}, or the folder that holds task/ and tests/"
            raise InputError(f"{folder}: is not a pack. --pack needs {wanted}.")
        source = root / "category" / "category.json"
        catalogue = read_if_there(source)
        tasks = []
        spellings: dict[str, str] = {}
        for name in names:
            entry = catalogue.get(slug(name, "the task"), {})
            if not isinstance(entry, dict):
                raise InputError(f"{source}: {name}: should be an object with `genre` and `dimension`.")
            genre, dimension = (str(entry.get(key) or "").strip() for key in ("genre", "dimension"))
            genre = spellings.setdefault(genre.casefold(), genre)
            tasks.append(BuildTask(name, root, genre or "Unlisted", dimension.upper() or "Unlisted", case_seed))
        return cls(root, tuple(tasks))

    @property
    def name(self) -> str:
        return f"Octathlon {self.root.name} pack" if self.root in SHIPPED.values() else self.root.name

    def select(self, names: Sequence[str], first: int | None = None, last: int | None = None) -> list[BuildTask]:
        """The named tasks, or an inclusive range of the sorted list, counted from 1."""
        known = {task.name.casefold(): task for task in self.tasks}
        wanted = [name.strip() for group in names for name in group.split(",") if name.strip()]
        if names and (first or last):
            raise InputError("give games by name or by --from and --to, not both.")
        for name in wanted:
            if name.casefold() not in known:
                raise unknown("game", name, [task.name for task in self.tasks])
        named = list(dict.fromkeys(known[name.casefold()] for name in wanted))
        if not (chosen := named if names else list(self.tasks[(first or 1) - 1 : last])):
            raise InputError(f"that selects no game. The pack's games are numbered from 1 to {len(self.tasks)}.")
        return chosen

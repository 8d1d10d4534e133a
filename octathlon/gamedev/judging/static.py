"""L1: checks on a page's source."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from octathlon.gamedev.files import MAX_PAGE_BYTES, SECTIONS, Record, passes, static_results
from octathlon.gamedev.judging.node import BARE_ENVIRONMENT, SCRIPTS, node
from octathlon.gamedev.judging.static_checks import StaticCheck

SCAN_SECONDS = 10.0
MAX_SCRIPTS = 200
_NODE_SECONDS = 60
_JAVASCRIPT = re.compile(r"|module|(text|application)/(x-)?(java|ecma)script")


class _TooSlow(Exception):
    pass


@dataclass(frozen=True)
class _Script:
    label: str
    type: str
    text: str


@dataclass(frozen=True)
class _Source:
    path: Path
    text: str
    tags: Sequence[str]
    scripts: Sequence[_Script]


def judge_source(page: Path, checks: Sequence[StaticCheck]) -> Record:
    """The contents of `report-l1.json`, for `checks` on the file `page`."""
    source = _read(page)
    sections: dict[str, list[Record]] = {section: [] for section in SECTIONS}
    for check in checks:
        try:
            passed, evidence = _run(check, source)
        except _TooSlow:
            passed, evidence = False, {"info": "stopped at its time limit", "timed_out": True}
        verdict = {"id": check.id, "level": check.level, "name": check.name, "status": "PASS" if passed else "FAIL"}
        sections[check.section].append(verdict | evidence | ({} if passed else {"fix_hint": check.fix_hint}))
    features = sections["checks"] + sections["proximity_checks"]
    groups = {
        "tool": sections["tool_checks"],
        "p0": [result for result in sections["checks"] if result["level"] == "P0"],
        "p1": [result for result in features if result["level"] == "P1"],
        "p2": [result for result in features if result["level"] == "P2"],
    }
    summary: dict[str, int] = {}
    for name, results in groups.items():
        summary |= {f"{name}_pass": passes(results), f"{name}_total": len(results)}
    summary["anti_pattern_triggers"] = len(sections["anti_patterns"]) - passes(sections["anti_patterns"])
    size = round(page.stat().st_size / 1024, 1)
    everything = static_results(sections)
    passed = passes(everything) == len(everything)
    return {"file": page.name, "file_size_kb": size, **sections, "summary": summary, "pass": passed}


def _read(page: Path) -> _Source:
    text = page.read_text(encoding="utf-8", errors="replace")
    try:
        outline = _scan({"text": text})
    except _TooSlow:
        outline = {"tags": [], "scripts": []}
    scripts = []
    for number, script in enumerate(outline["scripts"], 1):
        if not script["src"]:
            scripts.append(_Script(f"script {number}", script["type"], script["text"]))
        elif (file := _beside(page, unquote(script["src"].split("?")[0].split("#")[0]))) and (
            file.is_file() and len(text) + file.stat().st_size <= MAX_PAGE_BYTES
        ):
            scripts.append(_Script(script["src"], script["type"], file.read_text(encoding="utf-8", errors="replace")))
            text += f"\n{scripts[-1].text}"
    return _Source(page, text, outline["tags"], scripts)


def _beside(page: Path, name: str) -> Path | None:
    """The file of that name, if it exists under the page's folder."""
    if name.startswith(("/", "\\")) or not os.path.exists(page.parent / name):  # noqa: PTH110 (takes any name)
        return None
    path = (page.parent / name).resolve()
    return path if path.is_relative_to(page.parent.resolve()) else None


def _scan(job: Record) -> Any:
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("scanner.py"))]
    wall = SCAN_SECONDS if sys.platform == "win32" else 60 + 30 * SCAN_SECONDS
    try:
        request = json.dumps(job | {"seconds": SCAN_SECONDS}).encode()
        return json.loads(subprocess.run(command, input=request, capture_output=True, timeout=wall, check=True).stdout)
    except subprocess.SubprocessError:
        raise _TooSlow from None


def _run(check: StaticCheck, source: _Source) -> tuple[bool, Record]:
    if check.type == "min_size_kb":
        size = source.path.stat().st_size / 1024
        return size >= check.value, {"info": f"{size:.1f} KB"}
    if check.type == "tool_check":
        problem = _tool_problem(check, source)
        return not problem, {"info": problem or "ok"}
    job = {"type": check.type, "patterns": check.patterns, "text": source.text, "excuses": check.exclude_in or []}
    counts = dict(zip(check.patterns, _scan(job), strict=True))
    found = [pattern for pattern, count in counts.items() if count]
    if check.type == "regex_any":
        return bool(found), {"matched": found}
    if check.type == "regex_all":
        return len(found) == len(counts), {"matched": found, "missing": [p for p in counts if p not in found]}
    if check.type == "regex_none":
        return not found, {"bad_matches": found}
    enough = [f"{pattern[:60]}... (x{count})" for pattern, count in counts.items() if count >= check.min_count]
    return bool(enough), {"matched": enough}


def _tool_problem(check: StaticCheck, source: _Source) -> str:
    if check.tool == "html_structure":
        missing = [tag for tag in check.required_tags if tag.lower() not in source.tags]
        return f"missing tags: {', '.join(missing)}" if missing else ""
    if check.tool == "file_exists":
        missing = [name for name in check.paths if not _beside(source.path, name)]
        return f"missing files: {', '.join(missing)}" if missing else ""
    scripts = [script for script in source.scripts if not check.javascript_only or _JAVASCRIPT.fullmatch(script.type)]
    if not 0 < len(scripts) <= MAX_SCRIPTS:
        return f"the page has {len(scripts)} scripts of its own; it needs 1 to {MAX_SCRIPTS}"
    if check.tool == "script_not_empty":
        longest = max(len(script.text.strip()) for script in scripts)
        return f"the longest script has only {longest} characters" if longest < check.min_length else ""
    if check.tool == "eslint_undef":
        joined = "\n;\n".join(script.text for script in scripts)
        return _node_complaint(["--expose-internals", str(SCRIPTS / "undeclared.cjs")], joined, "page.js")
    for script in scripts:
        if error := _node_complaint(["--check"], script.text, "page.mjs" if script.type == "module" else "page.js"):
            return f"{script.label}{f' (type {script.type})' if script.type else ''}: {error}"
    return ""


def _node_complaint(options: list[str], code: str, file: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file).write_text(code, encoding="utf-8")
        try:
            ran = subprocess.run(
                [node(), *options, file], cwd=folder, env=BARE_ENVIRONMENT, capture_output=True, timeout=_NODE_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise _TooSlow from None
    lines = ran.stderr.decode(errors="replace").splitlines()
    errors = [line for line in lines if line.startswith(("SyntaxError", "ReferenceError", "RangeError"))]
    return (errors or [f"Node exited with {ran.returncode}"])[-1][:300] if ran.returncode else ""

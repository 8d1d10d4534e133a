"""Reads `checks.json`, with the older spellings that packs use."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, ValidationError, model_validator

from games import InputError
from games._common.errors import brief, unknown
from octathlon.gamedev.files import SECTIONS, Record, read_json

MAX_CHECKS = 1000
_TYPES = ("regex_any", "regex_all", "regex_none", "regex_proximity", "min_size_kb", "tool_check")
_TOOLS = ("html_structure", "node_syntax", "script_not_empty", "file_exists", "eslint_undef")
_ALIASES = {
    **dict.fromkeys(["regex", "static", "static_signal", "static_mixed", "static_all"], "regex_all"),
    "static_any": "regex_any",
}
_SECTION_ALIASES = {
    "anti_patterns": dict.fromkeys(
        ["regex", "anti_regex", "anti_pattern", "regex_absent", "regex_forbid"], "regex_none"
    ),
    "proximity_checks": dict.fromkeys(["regex", "proximity", "regex_near"], "regex_proximity"),
}
_TOOL_NAMES = {
    **dict.fromkeys(["html_structure", "html_has_script", "html_parse"], "html_structure"),
    **dict.fromkeys(["node_syntax", "javascript_syntax", "js_syntax", "syntax"], "node_syntax"),
    **dict.fromkeys(["file_exists", "required_file"], "file_exists"),
    "script_not_empty": "script_not_empty",
}
_SWITCHES = {
    ("requires_single_html_entry", "requires_html_entry"): ("tool-html-entry", "file_exists", "Deliver index.html."),
    ("requires_no_fatal_js", "requires_js_syntax"): ("tool-js-syntax", "node_syntax", "Make every script parse."),
}
_Words = Annotated[str, StringConstraints(pattern=r"\S")]


class StaticCheck(BaseModel):
    """Not a `Settings`: the format lets a check carry any other key."""

    section: str
    id: _Words
    level: Literal["P0", "P1", "P2"]
    name: _Words
    fix_hint: _Words
    type: str
    tool: str | None = None
    patterns: list[Annotated[str, StringConstraints(min_length=1)]] = []
    exclude_in: list[str] | None = None
    min_count: int = Field(default=1, ge=1)
    value: float = 0
    required_tags: list[str] = ["html", "script"]
    min_length: int = Field(default=100, ge=0)
    paths: list[str] = ["index.html"]
    javascript_only: bool = False
    """Whether the tools leave out a script whose `type` says that it holds data, such as a shader."""

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.type not in _TYPES:
            raise unknown("type", self.type, _TYPES)
        if self.type == "tool_check" and self.section != "tool_checks":
            raise InputError("a tool_check belongs in tool_checks. Move it.")
        if self.type == "tool_check" and self.tool not in _TOOLS:
            raise unknown("tool", self.tool, _TOOLS)
        if self.type == "min_size_kb" and not self.value > 0:
            raise InputError("value: needs a number above 0.")
        if self.type.startswith("regex") and not self.patterns:
            raise InputError("patterns: needs at least one.")
        for pattern in self.patterns:
            try:
                re.compile(pattern)
            except (re.error, RecursionError, OverflowError) as error:
                raise InputError(f"patterns: {brief(pattern)} is not a Python regular expression ({error}).") from None
        return self


def read_static_checks(path: Path) -> list[StaticCheck]:
    """The checks in the `checks.json` at `path`, each of which can run."""
    data = read_json(path)
    checks: dict[str, StaticCheck] = {}
    for section in SECTIONS:
        entries = data.get(section, [])
        if section == "tool_checks" and isinstance(entries, dict):
            entries = [
                {"id": name, "level": "P0", "type": tool, "fix_hint": hint}
                for keys, (name, tool, hint) in _SWITCHES.items()
                if any(entries.get(key) for key in keys)
            ]
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise InputError(f"{path}: {section}: should be a list of objects.")
        if len(checks) + len(entries) > MAX_CHECKS:
            raise InputError(f"{path}: holds over {MAX_CHECKS:,} checks.")
        for number, entry in enumerate(entries, 1):
            where = f"{path}: {section}, check {number}"
            if "status" in entry:
                raise InputError(f"{where}: `status` is a result, not a setting. Remove it.")
            try:
                check = StaticCheck.model_validate(_in_todays_spelling(entry, section, number))
            except ValidationError as error:
                first = error.errors()[0]
                blank = first["type"] == "string_pattern_mismatch"
                problem = "should not be blank." if blank else first["msg"].removeprefix("Value error, ")
                raise InputError(": ".join([where, *map(str, first["loc"][:1]), problem])) from None
            if checks.setdefault(check.id, check) is not check:
                raise InputError(f"{where}: the id {brief(check.id)} is used twice. Rename one.")
    if not checks:
        raise InputError(f"{path}: holds no checks. Add one under {', '.join(SECTIONS)}.")
    return list(checks.values())


def _in_todays_spelling(entry: Record, section: str, number: int) -> Record:
    check = {"id": f"{section}-{number}", "level": entry.get("priority", "P1")} | entry | {"section": section}
    check.setdefault("name", entry.get("description", check["id"]))
    kind = str(entry.get("type", ""))
    tool = _TOOL_NAMES.get(kind) or _TOOL_NAMES.get(str(entry.get("tool")))
    if section == "tool_checks" and kind != "min_size_kb" and tool:
        return check | {"type": "tool_check", "tool": tool}
    return check | {"type": (_ALIASES | _SECTION_ALIASES.get(section, {})).get(kind, kind)}

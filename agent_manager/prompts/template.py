"""Prompt templates: a `[system]` part and a `[user]` part, with `{{placeholders}}` filled in one pass."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from games._common.errors import InputError, unknown

MAX_TEMPLATE_LENGTH = 200_000
STABLE = ("title", "rules", "hints", "reply_format")
CHANGING = ("log", "view", "form")

_FOLDER = Path(__file__).with_name("templates")
_PLACEHOLDER = re.compile(r"\{\{ *([A-Za-z][\w -]{0,40}?) *\}\}")
_PLACEHOLDER_OR_BRACE = re.compile(rf"{_PLACEHOLDER.pattern}|[{{}}]")
_OTHER_SYNTAX = re.compile(rf"(?<!\{{)\{{({'|'.join(STABLE + CHANGING)})\}}(?!\}})", re.IGNORECASE)
_HEADING = re.compile(r"^[ \t]*\[(system|user)\][ \t]*$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Template:
    system: str | None
    """`None` keeps the game's own."""
    user: str


def tidy(text: str) -> str:
    """One text, and so one fingerprint, whichever editor saved it."""
    return "\n".join(line.rstrip() for line in text.removeprefix("\ufeff").splitlines()).strip() + "\n"


@functools.lru_cache(maxsize=64)
def parse(text: str) -> Template:
    if len(text) > MAX_TEMPLATE_LENGTH:
        raise InputError(f"is over the limit of {MAX_TEMPLATE_LENGTH:,} characters. Is this the right file?")
    before, *headed = _HEADING.split(tidy(text))
    parts = {name.lower(): body.strip() for name, body in zip(headed[::2], headed[1::2], strict=True)}
    if len(parts) < len(headed) // 2:
        raise InputError("has a [system] or [user] line twice. Keep one of each.")
    if parts and before.strip():
        raise InputError("has text above its first [system] or [user] line. Move it below one of them.")
    if parts and "user" not in parts:
        raise InputError("has no [user] part. Add a [user] line, with {{view}} and {{form}} below it.")
    template = Template(parts.get("system"), parts.get("user", before.strip()))
    _check_placeholders(template)
    return template


def _check_placeholders(template: Template) -> None:
    whole = f"{template.system or ''}\n{template.user}"
    if single := _OTHER_SYNTAX.search(whole):
        raise InputError(f"has {single[0]}, but a placeholder takes double braces. Write {{{single[0]}}}.")
    for name in placeholders(whole):
        if name not in STABLE + CHANGING:
            raise unknown("placeholder", name, STABLE + CHANGING)
    for name in placeholders(template.system or ""):
        if name in CHANGING:
            raise InputError(f"has {{{{{name}}}}} in the [system] part, which must not change. Move it below [user].")
    if "form" not in placeholders(template.user):
        raise InputError("has no {{form}}, so the model would not see its options. Add it.")


def placeholders(text: str) -> list[str]:
    return [_name(found) for found in _PLACEHOLDER.finditer(text)]


@functools.lru_cache(maxsize=64)
def shows_rules(system: str, user: str) -> bool:
    return "rules" in placeholders(f"{system}\n{user}")


def _name(placeholder: re.Match[str]) -> str:
    return re.sub("[ -]", "_", placeholder[1].lower())


def fill(text: str, values: Mapping[str, str]) -> str:
    """Values are never expanded in their turn, and a paragraph left empty is dropped."""
    paragraphs = [paragraph.format_map(values) for paragraph in _format_strings(text)]
    return "\n\n".join([paragraph.strip("\n") for paragraph in paragraphs if paragraph.strip()])


@functools.lru_cache(maxsize=64)
def _format_strings(text: str) -> list[str]:
    """Each paragraph as `str.format` takes it: placeholders in single braces, and every other brace doubled."""
    rewritten = _PLACEHOLDER_OR_BRACE.sub(lambda found: "{" + _name(found) + "}" if found[1] else found[0] * 2, text)
    return rewritten.split("\n\n")


@functools.cache
def _shipped(game: str) -> Template:
    files = {file.stem: file for file in _FOLDER.iterdir()}
    return parse(files.get(game, files["default"]).read_text(encoding="utf-8"))


def parts_for(game: str, override: str | None) -> tuple[str, str]:
    """The system and user text for a game, under a user's template if there is one."""
    shipped = _shipped(game)
    chosen = shipped if override is None else parse(override)
    return (shipped.system or "") if chosen.system is None else chosen.system, chosen.user

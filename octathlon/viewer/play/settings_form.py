"""A game's settings as the lobby shows them."""

import ast
import contextlib
import functools
import inspect
import itertools
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from games import Settings
from octathlon.viewer.overview import Json
from octathlon.viewer.play.forms import title_of

_PLAIN_TYPES = ("boolean", "integer", "number")


def settings_form(settings: type[Settings], given: Mapping[str, Any]) -> list[Json]:
    """Only switches, numbers, fixed choices and a field's `examples`, since free text might name a file."""
    defaults = settings.model_construct().__dict__ | dict(given)
    fields = []
    for name, schema in settings.model_json_schema().get("properties", {}).items():
        kinds, value = schema.get("anyOf", [schema]), defaults.get(name)
        options = [one for kind in kinds for one in kind.get("enum", [kind["const"]] if "const" in kind else [])]
        options = options or schema.get("examples", [])
        if len(options) == 1:
            continue
        if (value in options) if options else (schema.get("type") in _PLAIN_TYPES and value is not None):
            bounds = {
                "min": schema.get("minimum"),
                "max": schema.get("maximum"),
                "whole": schema.get("type") == "integer",
            }
            about = with_titles(schema.get("description") or _docstrings(settings).get(name, ""), settings)
            title = setting_title(settings, name)
            fields.append({"name": name, "title": title, "help": about, "value": value, "options": options, **bounds})
    return fields


def setting_title(settings: type[Settings], name: str) -> str:
    return settings.model_fields[name].title or title_of(name)


def with_titles(words: str, settings: type[Settings]) -> str:
    """With each setting's key as its title. A key that is also a plain word counts only where it is set apart."""

    def titled(found: re.Match[str]) -> str:
        name = found[0].strip("`")
        if name in settings.model_fields:
            return f"“{setting_title(settings, name)}”"
        return f"“{name}”" if "`" in found[0] else name

    return re.sub(r"`[^`]+`|\b[a-z]+(?:_[a-z]+)+\b|^[a-z]+(?=: )", titled, words)


@functools.cache
def _docstrings(settings: type[Settings]) -> dict[str, str]:
    """Those under the fields. Pydantic could read them, but then every command would pay for that as it starts."""
    found = {}
    for base in reversed([base for base in settings.__mro__ if issubclass(base, Settings)]):
        with contextlib.suppress(OSError, TypeError):  # A class from a notebook has no source.
            match ast.parse(textwrap.dedent(inspect.getsource(base))).body:
                case [ast.ClassDef(body=body)]:
                    for pair in itertools.pairwise(body):
                        match pair:
                            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(words))):
                                found[name] = " ".join(words.split())
    return found

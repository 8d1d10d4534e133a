"""Writes docs/api.md from the docstrings of the promised names: `python -m utils.api_page`."""

import argparse
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import griffe

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/api.md"
PROMISES = ROOT / "tests/promises/public_surface.txt"
PACKAGES = ("octathlon", "agent_manager", "agent_eval", "games")
OPENING = """<!-- `make docs` writes this page from the docstrings. -->

# Python API

These names keep working in every later release, and all others are internal. [From Python](python.md) is the guide.
"""

Member = griffe.Object | griffe.Alias


def page() -> str:
    loader = griffe.GriffeLoader(search_paths=[ROOT], allow_inspection=False)
    for package in PACKAGES:
        loader.load(package)
    promised = set(re.findall(r"^\w+(?:\.\w+)+", PROMISES.read_text(encoding="utf-8"), re.MULTILINE))
    parents = {path.rpartition(".")[0] for path in promised} - promised
    parts = [OPENING]
    for module in sorted(parents, key=lambda path: (PACKAGES.index(path.partition(".")[0]), path)):
        parts.append(f"## `{module}`\n")
        for member in _below(loader.modules_collection[module], promised):
            parts += _section(member, promised)
    return "\n".join(parts)


def _below(owner: Member, promised: set[str]) -> list[Member]:
    return [member for name, member in owner.all_members.items() if f"{owner.path}.{name}" in promised]


def _section(member: Member, promised: set[str]) -> Iterator[str]:
    yield f"### `{member.name}`\n"
    made_by = member.all_members.get("__init__") if member.is_class else member
    if made_by is not None and made_by.is_function and made_by.docstring:
        call = textwrap.fill(member.name + _signature(made_by), 100, subsequent_indent="    ")
        yield f"```text\n{call}\n```\n"
    for described in dict.fromkeys([member, made_by]):
        if described is not None and described.docstring:
            yield f"{_prose(described)}\n"
    if member.is_class and (members := _below(member, promised)):
        for one in members:
            yield f"- `{one.name}{_signature(one)}`\n"
            if one.docstring:
                yield f"{textwrap.indent(_prose(one), '  ')}\n"


def _signature(member: Member) -> str:
    """A function's arguments and result, or an attribute's type."""
    target = member.final_target if isinstance(member, griffe.Alias) else member
    if isinstance(target, griffe.Function):
        return re.sub(r"\((self|cls)(, )?", "(", target.signature(name="_")).removeprefix("_")
    return f": {target.annotation}" if isinstance(target, griffe.Attribute) and target.annotation else ""


def _prose(member: Member) -> str:
    """The docstring, with its section of arguments as a list."""
    text, _, arguments = member.docstring.value.partition("Args:\n") if member.docstring else ("", "", "")
    return text + re.sub(r"^(?=`\S+`:)", "- ", textwrap.dedent(arguments), flags=re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is out of date")
    if not parser.parse_args().check:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        raise SystemExit("docs/api.md is behind the docstrings. Run `make docs`.")


if __name__ == "__main__":
    main()
